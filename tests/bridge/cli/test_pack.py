import json
import os
import shlex
import shutil
import subprocess
import threading
from pathlib import Path

import pytest
from flask import Flask
from werkzeug.serving import make_server

from bridge.cli.pack import PACKER, SDK_VERSION, PackError, pack_app, upload_commands

REPOSITORY = Path(__file__).parents[3]
NODE = shutil.which("node")
ORIGIN = "https://laptop.example.ts.net"


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Puts a shell script on an otherwise empty PATH."""
    folder, path = tmp_path / "bin", os.environ["PATH"]
    folder.mkdir()
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.setenv("HOME", str(tmp_path))

    def install(name, script):
        (folder / name).write_text(f'#!/bin/sh\nPATH="{path}"\n{script}\n')
        (folder / name).chmod(0o755)

    return install


@pytest.fixture
def registry(monkeypatch):
    """Answers the packer's one question, so that the test stays on this machine."""
    app = Flask(__name__)
    app.get("/<path:_>")(lambda _: {"version": SDK_VERSION, "minAppVersion": "2.2.10"})
    server = make_server("127.0.0.1", 0, app)
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    monkeypatch.setenv("EVENHUB_NPM_REGISTRY", f"http://127.0.0.1:{server.server_port}")
    yield
    server.shutdown()
    server.server_close()


def test_the_official_packer_accepts_the_app_made_for_one_origin(program, registry, tmp_path, monkeypatch):
    node = subprocess.check_output([NODE, "-p", "process.versions.node"], text=True)
    if tuple(map(int, node.split("."))) < (20, 17):
        pytest.skip("the packer needs Node.js 20.17 or newer")
    staged = tmp_path / "staged"
    program("evenhub", f'cp -R . "{staged}" && exec "{REPOSITORY}/node_modules/.bin/evenhub" "$@"')
    monkeypatch.setenv("G2HUD_TOKEN", "owner-secret")

    package = pack_app("HTTPS://Laptop.example.ts.net:443/", tmp_path / "new folder/g2hud.ehpk")

    assert package.read_bytes().startswith(b"EHPK")
    manifest = json.loads((staged / "app.json").read_text())
    create = shlex.split(upload_commands(ORIGIN, package)[1])
    assert (create[2], create[-1]) == (str(package), manifest["package_id"])
    network, microphone = manifest["permissions"]
    assert network["whitelist"] == [ORIGIN]
    assert microphone["name"] == "g2-microphone"
    assert f'"{ORIGIN}"' in (staged / "app/origin.js").read_text()
    files = [path for path in staged.rglob("*") if path.is_file()]
    assert {path.suffix for path in files} == {".json", ".html", ".js", ".css", ".svg", ""}
    assert not any(b"owner-secret" in path.read_bytes() for path in files)


def test_without_the_packer_npx_fetches_the_version_that_the_tests_use(program, tmp_path):
    program("npx", 'echo "$@" > app.ehpk')
    assert pack_app(ORIGIN, tmp_path / "a.ehpk").read_text().startswith(f"--yes --package {PACKER} evenhub pack")
    pinned = json.loads((REPOSITORY / "package.json").read_text())["devDependencies"]
    name, _, version = PACKER.rpartition("@")
    assert (pinned[name], pinned["@evenrealities/even_hub_sdk"]) == (version, SDK_VERSION)


def test_without_node_the_error_says_to_install_it(program, tmp_path):
    assert shutil.which("npx") is None
    with pytest.raises(PackError, match=r"Install Node\.js"):
        pack_app(ORIGIN, tmp_path / "a.ehpk")


def test_a_failed_pack_says_why_and_leaves_the_old_package(program, tmp_path):
    program("evenhub", "echo half > app.ehpk; echo disk full >&2; exit 9")
    old = tmp_path / "a.ehpk"
    old.write_text("old")
    with pytest.raises(PackError, match="disk full"):
        pack_app(ORIGIN, old)
    assert old.read_text() == "old"


def test_an_output_that_cannot_be_written_is_named(program, tmp_path):
    program("evenhub", "echo packed > app.ehpk")
    with pytest.raises(PackError, match=f"Cannot write {tmp_path}"):
        pack_app(ORIGIN, tmp_path)


@pytest.mark.parametrize(
    "origin",
    [
        "",
        "laptop.example.ts.net",
        "ftp://laptop",
        "https://*.ts.net",
        "https://laptop/app",
        "https://laptop/#pair=K7QM-4TXD",
        "https://me:secret@laptop",
        "http://localhost:8799",
    ],
)
def test_an_origin_that_the_phone_could_not_use_is_refused(program, origin, tmp_path):
    with pytest.raises(PackError, match="the phone reaches the bridge"):
        pack_app(origin, tmp_path / "a.ehpk")
