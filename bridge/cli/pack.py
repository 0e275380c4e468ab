"""Packs the glasses app, for one bridge's address, into an `.ehpk` with Even Realities' own command line."""

import hashlib
import json
import shlex
import shutil
import subprocess
import tempfile
from importlib import metadata, resources
from pathlib import Path

from pydantic import HttpUrl, ValidationError

# The packer is proprietary, so it is fetched or found, never shipped.
PACKER = "@evenrealities/evenhub-cli@0.2.0"
SDK_VERSION = "0.0.16"
# Long enough for npx to download the packer first.
TIMEOUT_S = 300
NOT_FOR_THE_PHONE = shutil.ignore_patterns("*.py", "__pycache__", "*.d.ts", ".*")


class PackError(Exception):
    """The app could not be packed. The message gives the cause and the remedy."""


def pack_app(origin: str, output: Path) -> Path:
    """Write a package that talks only to the bridge at `origin`, and return its path. It holds no secret."""
    origin = _checked_origin(origin)
    packer = _find_packer()
    output = output.expanduser().absolute()
    with tempfile.TemporaryDirectory(prefix="g2hud-pack-") as scratch:
        folder = Path(scratch)
        _stage(origin, folder)
        _run([*packer, "pack", "app.json", "app", "-o", "app.ehpk", "--sdk-ver", SDK_VERSION], folder)
        try:
            output.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(folder / "app.ehpk", output)
        except OSError as error:
            raise PackError(f"Cannot write {output}: {error.strerror}. Name another file.") from None
    return output


def upload_commands(origin: str, package: Path) -> list[str]:
    """What the user runs next, to put a package on their own beta channel."""
    evenhub = "evenhub" if shutil.which("evenhub") else f"npx --yes --package {PACKER} evenhub"
    manifest = _manifest(_checked_origin(origin))
    app = f"--package-id {manifest['package_id']}"
    return [
        f"{evenhub} login",
        f"{evenhub} create {shlex.quote(str(package))} --name g2hud --tagline 'Voice HUD for coding agents' {app}",
        f"{evenhub} promote {manifest['version']} --to beta {app}",
        f"{evenhub} testers add YOUR_EMAIL {app}",
    ]


def _checked_origin(text: str) -> str:
    """Validate and normalise the origin. The packer accepts any, so a mistake would show only on the phone."""
    remedy = "Give the address by which the phone reaches the bridge, such as https://laptop.example.ts.net."
    try:
        url = HttpUrl(text)
    except ValidationError:
        raise PackError(f"{text!r} is not an http or https address. {remedy}") from None
    if url.username or url.password or url.path != "/" or url.query or url.fragment or "*" in text:
        raise PackError(f"An origin has only a scheme, one host and a port. {remedy}")
    if url.host in ("localhost", "127.0.0.1", "0.0.0.0", "[::1]", "[::]"):
        raise PackError(f"On the phone, {url.host} is the phone itself. {remedy}")
    return str(url).rstrip("/#?")


def _find_packer() -> list[str]:
    if evenhub := shutil.which("evenhub"):
        return [evenhub]
    if npx := shutil.which("npx"):
        return [npx, "--yes", "--package", PACKER, "evenhub"]
    raise PackError("Packing needs Node.js 20.17 or newer, and neither evenhub nor npx is on PATH. Install Node.js.")


def _stage(origin: str, folder: Path) -> None:
    with resources.as_file(resources.files("glasses_app")) as source:
        shutil.copytree(source, folder / "app", ignore=NOT_FOR_THE_PHONE)
    (folder / "app/origin.js").write_text(f"export const BRIDGE_ORIGIN = {json.dumps(origin)};\n")
    (folder / "app.json").write_text(json.dumps(_manifest(origin), indent=2))


def _manifest(origin: str) -> dict[str, object]:
    return {
        # Each user uploads a build of their own, and Even Hub gives an id to one account only.
        "package_id": f"app.g2hud.b{hashlib.sha256(origin.encode()).hexdigest()[:12]}",
        "edition": "202601",
        "name": "g2hud",
        "version": metadata.version("g2hud"),
        "min_sdk_version": SDK_VERSION,
        "entrypoint": "index.html",
        "permissions": [
            {"name": "network", "desc": "Talks to the g2hud bridge on your own computer.", "whitelist": [origin]},
            {"name": "g2-microphone", "desc": "Hears your commands, and a meeting once you start one."},
        ],
        "supported_languages": ["en"],
    }


def _run(command: list[str], folder: Path) -> None:
    remedy = f"It needs Node.js 20.17 or newer. Install the packer with `npm install -g {PACKER}` and try again."
    try:
        result = subprocess.run(
            command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=TIMEOUT_S
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise PackError(f"The packer did not run: {error}. {remedy}") from None
    if result.returncode != 0 or not (folder / "app.ehpk").exists():
        # Keep only the end: a crash report begins by quoting a line of the packer's minified source.
        raise PackError(f"The packer failed: {(result.stderr + result.stdout).strip()[-600:]}\n{remedy}")
