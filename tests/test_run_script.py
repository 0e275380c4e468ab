"""Which Python `run.sh` builds its environment from, on stand-ins that install nothing."""

import shutil
import subprocess
import sys

import pytest

from tests.support.bridge import ROOT

PYTHON = """#!/bin/sh
exec {real} -IS - "$0" "$@" <<'END'
import importlib.util, pathlib, platform, shutil, sys, sysconfig
_, me, *arguments = sys.argv
if "-c" in arguments:
    code, *sys.argv[1:] = arguments[arguments.index("-c") + 1 :]
    sysconfig.get_config_vars()
    sys.version_info, platform.mac_ver, platform.machine = (3, {minor}), lambda: ({macos!r},), lambda: {machine!r}
    importlib.util.find_spec = lambda name: not pathlib.Path(me).with_name(name + ".lost").exists()
    sys.modules["ensurepip"] = sys
    exec(code)
elif "venv" in arguments:
    (folder := pathlib.Path(arguments[-1], "bin")).mkdir(parents=True)
    shutil.copy(me, folder / "python")
else:
    pathlib.Path(me).with_name("g2hud").write_text("#!/bin/sh\\necho 3.{minor}")
    pathlib.Path(me).with_name("g2hud").chmod(0o700)
END
"""


class Machine:
    def __init__(self, folder):
        self.folder, self.programs = folder, folder / "programs"
        self.programs.mkdir()
        for name in ("run.sh", "pyproject.toml", "requirements.lock"):
            shutil.copy(ROOT / name, folder)
        for name in ("bash", "cat", "cksum", "dirname", "id", "rm"):
            (self.programs / name).symlink_to(shutil.which(name))

    def install(self, name, minor, macos="", machine="x86_64"):
        path = self.programs / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(PYTHON.format(real=sys.executable, minor=minor, macos=macos, machine=machine))
        path.chmod(0o700)

    def run(self):
        command = [self.folder / "run.sh", "token"]
        return subprocess.run(command, env={"PATH": str(self.programs)}, capture_output=True, text=True, input="")


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


@pytest.mark.parametrize(
    ("minor", "macos", "processor", "taken"),
    [
        (15, "", "x86_64", 12),
        (9, "15.1", "arm64", 12),
        (14, "", "aarch64", 14),
        (14, "14.0", "arm64", 14),
        (14, "13.7", "arm64", 12),
        (14, "15.1", "x86_64", 12),
    ],
)
def test_the_default_python_is_taken_only_if_it_has_wheels(machine, minor, macos, processor, taken):
    machine.install("python3", minor, macos, processor)
    machine.install("python3.12", 12, macos, processor)
    assert machine.run().stdout == f"3.{taken}\n"


def test_a_broken_environment_is_made_again_and_a_sound_one_is_kept(machine):
    machine.install("python3", 12)
    machine.install("../.venv/bin/python", 15)
    assert machine.run().stdout == "3.12\n"
    machine.install("python3", 13)
    kept = machine.run()
    assert (kept.stdout, kept.stderr) == ("3.12\n", "")
    (machine.folder / ".venv/bin/onnxruntime.lost").touch()
    assert machine.run().stdout == "3.13\n"


def test_a_python_is_fetched_if_none_is_supported_and_a_failure_leaves_nothing_behind(machine):
    machine.install("python3", 15)
    failed = machine.run()
    assert (failed.returncode, "needs Python 3.11 to 3.13" in failed.stderr) == (1, True)
    assert not (machine.folder / ".venv").exists()
    # This stand-in makes an environment of its own version, as uv does of the one that it downloads.
    machine.install("uv", 13)
    assert machine.run().stdout == "3.13\n"
