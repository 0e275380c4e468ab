"""The app's files, and its own tests, which run in Node.js."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from sanitize import width_px

REPOSITORY = Path(__file__).parents[2]
APP = REPOSITORY / "glasses_app"


def node(*arguments):
    result = subprocess.run(["node", *arguments], cwd=REPOSITORY, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.mark.parametrize("script", sorted(Path(__file__).parent.glob("*.test.js")), ids=lambda path: path.name)
def test_the_app_against_a_scripted_phone_and_bridge(script):
    assert re.search(r"^# pass [1-9]", node("--test", "--test-reporter=tap", script), re.MULTILINE)


@pytest.mark.parametrize("published", ["dist/index.js", "dist/index.d.ts", "LICENSE"])
def test_the_vendored_sdk_is_the_published_one(published):
    original = REPOSITORY / "node_modules/@evenrealities/even_hub_sdk" / published
    assert (APP / "vendor/even_hub_sdk" / original.name).read_bytes() == original.read_bytes()


def test_the_preview_measures_each_glyph_as_the_bridge_does():
    glyphs = [chr(code) for code in range(32, 127) if chr(code) != "`"]
    script = (
        f'import {{ widthOf }} from "./glasses_app/device/font.js"; console.log({json.dumps(glyphs)}.map(widthOf) + "")'
    )
    assert node("--input-type=module", "--eval", script).strip() == ",".join(str(width_px(each)) for each in glyphs)


def test_the_lock_file_names_no_host():
    assert "://" not in (REPOSITORY / "package-lock.json").read_text()
