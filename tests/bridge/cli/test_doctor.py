"""`g2hud doctor`."""

import json

from tests.support.bridge import RunningBridge


def test_the_doctor_names_each_fault_with_its_fix(tmux, bridge):
    def checks():
        run = bridge.cli("doctor", "--json")
        return run.returncode, {check["name"]: check for check in map(json.loads, run.stdout.splitlines())}

    status, found = checks()
    assert (status, found["pairing"]["fix"]) == (1, "run `g2hud pair`")
    assert "no tmux server" in found["agents on this machine"]["detail"]
    tmux.window("shell")
    assert checks()[0] == 0


def test_doctor_names_a_tmux_that_is_too_old(tmux, tmp_path):
    (tmp_path / "tmux").write_text("#!/bin/sh\necho tmux 3.0a")
    (tmp_path / "tmux").chmod(0o700)
    assert "tmux 3.0a is too old" in RunningBridge(tmux, env={"PATH": str(tmp_path)}).cli("doctor").stdout


def test_doctor_names_a_document_that_is_not_searched_and_why(tmp_path, start_bridge):
    (tmp_path / "plan.pdf").write_text("%PDF-1.4 nothing")
    for number in range(21):
        (tmp_path / f"a{number}.dat").write_bytes(bytes(range(256)))
    report = start_bridge(roots=[tmp_path]).cli("doctor").stdout
    first, *_, last = [line for line in report.splitlines() if "not searched" in line]
    assert "plan.pdf: it is damaged" in first and last.endswith("2 more")
