"""Microphones and recordings, through the command line."""

import subprocess
import sys

from tests.support.bridge import ROOT
from tests.support.pulse import PrivatePulse
from tests.support.waiting import wait_for

G2HUD = [sys.executable, "-m", "bridge.cli"]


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
