import json
import re
import select
import socket
import subprocess
import sys
import tomllib
from pathlib import Path

import requests

from bridge.cli.printing import print_reply
from tests.support.bridge import ROOT, TOKEN, RunningBridge
from tests.support.pulse import PrivatePulse
from tests.support.waiting import wait_for

G2HUD = [sys.executable, "-m", "bridge.cli"]


def test_lines_on_standard_input_are_a_conversation(yams, bridge):
    run = bridge.cli("ask", "--spoken", stdin="\ufeffcheck on yams\r\n\r\ntell it to lint\r\nconfirm\r\n")
    assert run.stdout.startswith("yams: finished. All 14 tests pass.\nSend to yams: lint\n")
    assert (run.returncode, run.stdout.splitlines()[-1]) == (0, "yams: Got: lint")
    assert bridge.cli("ask", "check on bob").returncode == 1
    assert json.loads(bridge.cli("explain", "yams", "--json").stdout)["why"]


def test_choose_takes_only_the_card_that_was_printed(yams, bridge):
    bridge.cli("ask", "tell jams to lint")
    bridge.ask("tell jams to deploy")
    assert "no longer stands" in bridge.cli("choose", "confirm").stderr
    bridge.cli("ask", "tell jams to lint")
    bridge.cli("choose", "confirm")
    assert yams.messages == ["lint"]
    assert bridge.cli("token").stdout == f"{TOKEN}\n"
    bridge.stop()
    assert "no bridge answers" in bridge.cli("ask", "status").stderr


def test_the_token_is_not_sent_to_whoever_took_a_killed_bridges_port(bridge):
    bridge.stop(kill=True)
    with socket.create_server(("127.0.0.1", bridge.port)) as stranger:
        assert "no bridge answers" in bridge.cli("ask", "status").stderr
        assert select.select([stranger], [], [], 0)[0] == []


def test_events_fails_when_the_bridge_ends_its_stream(bridge):
    command = [*G2HUD, "events", "--after", "0"]
    with subprocess.Popen(command, cwd=ROOT, env=bridge.env, stdout=subprocess.PIPE) as events:
        assert json.loads(events.stdout.readline())["type"] == "session.created"
        bridge.stop()
        assert events.wait(30) == 1


def test_escape_codes_in_a_file_do_not_reach_the_terminal(capsys):
    print_reply({}, "Loaded \x1b]0;title\x07pack", as_json=False)
    assert capsys.readouterr().out == "Loaded pack\n"


def test_setup_saves_the_answers_and_keeps_the_users_comments(tmux, bridge):
    config = bridge.home / "config.toml"
    config.write_text("# mine\n" + config.read_text())
    answers = ["desk", "https://desk.example.ts.net", "/no/such", str(tmux.home), "", "brain", "n", "y"]
    run = bridge.cli("setup", stdin="\n".join(answers) + "\n")
    saved = tomllib.loads(config.read_text())
    assert config.read_text().startswith("# mine\n")
    assert (saved["server"], saved["agents"]) == ({"origin": "https://desk.example.ts.net"}, {"brain": "brain"})
    assert saved["evidence"] == {"roots": [str(tmux.home)]}
    assert bridge.post("/api/pair", {"code": re.search(r"Code: (\S+)", run.stdout)[1]}).ok


def test_the_desk_microphone_speaks_a_command(yams, start_bridge):
    bridge = start_bridge(speech=True)
    with PrivatePulse() as pulse:
        options = {"cwd": ROOT, "env": bridge.env | pulse.env, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([*G2HUD, "listen"], **options) as listener:
            wait_for(lambda: bridge.frame()["listening"], 60)
            pulse.play(ROOT / "fixtures/speech/check-on-yams.wav")
            assert "All 14 tests pass" in listener.communicate(timeout=60)[0]


def test_a_recording_and_a_call_go_through_the_meeting_pipeline(shop, start_bridge):
    question = ROOT / "fixtures/speech/payment-question.wav"
    bridge = start_bridge(speech=True, roots=[shop])
    assert "MAX_PAYMENT_RETRIES = 3" in bridge.cli("replay", question).stdout
    assert bridge.get("/api/session").json()["purpose"] == "standing"

    def turns():
        return [(turn["kind"], turn["speaker_slot"]) for turn in bridge.get("/api/session/turns").json()["turns"]]

    after = bridge.card()["seq"]
    with PrivatePulse() as pulse:
        options = {"cwd": ROOT, "env": bridge.env | pulse.env, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([*G2HUD, "listen", "--far", "mic.monitor"], **options) as listener:
            try:
                wait_for(lambda: pulse.recorders() == 2, 60)
                pulse.play(question)
                bridge.card(lambda card: card["kind"] == "evidence", after)
                # The microphone heard the very same sound.
                wait_for(lambda: turns() == [("final", "far_side")], 60, turns)
            finally:
                listener.terminate()
            assert listener.communicate(timeout=60)[0].count("MAX_PAYMENT_RETRIES") == 1
    assert bridge.get("/api/session").json()["purpose"] == "standing"


def test_the_demo_runs_real_jobs_and_cleans_up(bridge):
    env = bridge.env | {"PYTHONUNBUFFERED": "1"}
    with subprocess.Popen(
        [*G2HUD, "demo", "--no-browser"], cwd=ROOT, env=env, stdout=subprocess.PIPE, text=True
    ) as demo:
        try:
            origin, code = re.search(r"(http\S+)/#pair=(\S+)", demo.stdout.readline()).groups()
            tmux_socket = demo.stdout.readline().split()[-2]
            credential = requests.post(f"{origin}/api/pair", json={"code": code}).json()
            headers = {
                "Authorization": f"Bearer {requests.post(f'{origin}/api/pair/token', json=credential).json()['token']}"
            }
            wait_for(lambda: "loss" in requests.get(f"{origin}/api/agents/yams/explain", headers=headers).text, 60)
        finally:
            demo.terminate()
    assert not Path(tmux_socket).exists()


def test_the_doctor_names_each_fault_with_its_fix(tmux, bridge):
    def checks():
        run = bridge.cli("doctor", "--json")
        return run.returncode, {check["name"]: check for check in map(json.loads, run.stdout.splitlines())}

    status, found = checks()
    assert (status, found["pairing"]["fix"]) == (1, "run `g2hud pair`")
    assert "no tmux server" in found["agents on this machine"]["detail"]
    tmux.window("shell")
    assert checks()[0] == 0


def test_fetch_also_wants_the_embedding_model_and_says_when_it_cannot_be_had(tmux, tmp_path):
    offline = RunningBridge(tmux, env={"G2HUD_MODELS": str(tmp_path), "HF_HUB_OFFLINE": "1"})
    result = offline.cli("fetch")
    assert (result.returncode, "could not download Xenova" in result.stderr) == (1, True)


def test_doctor_names_a_tmux_that_is_too_old(tmux, tmp_path):
    (tmp_path / "tmux").write_text("#!/bin/sh\necho tmux 3.0a")
    (tmp_path / "tmux").chmod(0o700)
    assert "tmux 3.0a is too old" in RunningBridge(tmux, env={"PATH": str(tmp_path)}).cli("doctor").stdout
