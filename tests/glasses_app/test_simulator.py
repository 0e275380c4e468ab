"""The app in the official simulator, against the real bridge."""

import time
from contextlib import contextmanager
from pathlib import Path

from sanitize import width_px
from tests.glasses_app.relay import Relay
from tests.glasses_app.wire import Wire
from tests.support.bridge import RunningBridge
from tests.support.fake_agent import FakeAgent
from tests.support.model_server import ModelServer, Reply
from tests.support.real_clis import start_cli
from tests.support.simulator import Simulator, needs_simulator
from tests.support.waiting import wait_for

pytestmark = needs_simulator

SPEECH = Path(__file__).parents[2] / "fixtures/speech"
PATIENCE_S = 60
# Longer than the app takes a repeated gesture for an echo, and than a last page must be read.
PAUSE_S = 0.8


class Wearer:
    def __init__(self, simulator, relay=None, wire=None):
        self.simulator = simulator
        self.relay = relay
        self.wire = wire

    def does(self, *actions):
        for action in actions:
            time.sleep(PAUSE_S)
            self.simulator.input(action)

    def picks(self, item):
        place = [each["id"] for each in self.relay.drawn["menu"]].index(item)
        self.does("context_menu", *["down"] * place, "click")

    def says(self, clip):
        self.does("click")
        self.sees(listening=True)
        self.plays(clip)

    def plays(self, clip):
        wait_for(self.simulator.pulse.recorders, PATIENCE_S, "the microphone to open")
        self.simulator.pulse.play(SPEECH / clip)

    def sees(self, words="", **fields):
        """Wait for a frame that the app has acknowledged and whose lines are lit on the lens."""

        def shown():
            frame = self.relay.drawn
            fits = frame and words in " ".join(frame["body"].split()) and fields.items() <= frame.items()
            return fits and self.has_lit(frame["header"], frame["body"]) and frame

        return wait_for(
            shown, PATIENCE_S, lambda: f"{words} {fields}: {self.relay.drawn}, {self.simulator.line_widths()}"
        )

    def has_lit(self, header, body):
        """Each line reaches as far as its text should. The bridge's widths allow for the worst kerning."""
        widths = [width_px(line.rstrip()) for line in [header, *body.split("\n"), *[""] * 9]]
        return all(0.85 * px - 6 <= lit <= px for lit, px in zip(self.simulator.line_widths(), widths, strict=False))


@contextmanager
def wearing(bridge):
    with (
        Relay(bridge) as relay,
        Wire(relay.port) as wire,
        Simulator(f"{wire.url}/#pair={bridge.pairing_code()}") as simulator,
    ):
        wearer = Wearer(simulator, relay, wire)
        wearer.sees()
        yield wearer


def test_spoken_commands_check_on_a_real_claude_code_and_instruct_it(tmux, bridge):
    with ModelServer() as model:
        model.on("status", Reply("The towel finetune is at step 15400 with loss 0.41."))
        model.on("login test", Reply("Fixed the login test. The cookie had expired."))
        pane = start_cli(tmux, model, "claude", "yams", arguments=["status"])
        wait_for(lambda: "15400" in tmux.capture(pane), PATIENCE_S)
        with wearing(bridge) as wearer:
            wearer.says("check-on-yams.wav")
            assert "yams" in wearer.sees("step 15400", kind="status")["header"]
            wait_for(lambda: not wearer.simulator.pulse.recorders(), PATIENCE_S, "the microphone to close")

            wearer.says("tell-yams.wav")
            wearer.sees("login test", kind="proposal", highlight="confirm")
            assert model.messages == ["status"]
            wearer.does("click")
            wearer.sees("The cookie had expired", kind="reply")
            assert [text.strip(" .").lower() for text in model.messages] == ["status", "fix the login test"]
            assert not any("audioPcm" in entry for entry in wearer.simulator.console())


def test_a_meeting_from_the_menu_answers_a_spoken_question_until_it_is_stopped(bridge):
    with wearing(bridge) as wearer:
        wearer.picks("meeting")
        wearer.sees(meeting=True)
        wearer.plays("payment-question.wav")
        card = wearer.sees("MAX_PAYMENT_RETRIES = 3", kind="evidence")
        assert "shop/payments.py:" in card["body"]
        assert "listening" in card["header"]

        wearer.picks("stop")
        wearer.sees("meeting stopped", meeting=False)
        wait_for(lambda: not wearer.simulator.pulse.recorders(), PATIENCE_S, "the microphone to close")


def test_a_long_command_is_paged_through_and_then_approved(bridge, yams):
    with wearing(bridge) as wearer:
        yams.ask_permission("rm -rf " + " ".join(f"build/stage-{number}" for number in range(22)))
        wearer.sees("rm -rf build/stage-0", kind="dialog", page=1, pages=2, highlight="later")
        wearer.does("down")
        wearer.sees("build/stage-21", page=2)
        wearer.does("down")
        wearer.sees(highlight="approve")
        assert yams.answers == []
        wearer.does("click")
        assert wait_for(lambda: yams.answers, PATIENCE_S) == ["approve"]


def test_the_app_outlives_a_restart_of_the_bridge_then_uses_its_menu_and_exits(tmux, yams):
    with RunningBridge(tmux) as bridge, wearing(bridge) as wearer:
        before = wearer.sees(body="")
        wearer.wire.reset()
        bridge.restart()
        wait_for(lambda: wearer.has_lit("link lost", ""), PATIENCE_S, "the lens to say so")
        wearer.wire.mend()
        wait_for(lambda: wearer.relay.drawn["rev"] != before["rev"], PATIENCE_S, "a frame of the new bridge")
        wearer.sees(header="", body="")

        wearer.picks("fleet")
        fleet = wearer.sees("yams", kind="status")

        wearer.wire.reset()
        wait_for(lambda: wearer.has_lit(f"link lost | {fleet['header']}", fleet["body"]), PATIENCE_S, "a lost link")
        wearer.does("double_click")
        wait_for(lambda: not any(wearer.simulator.line_widths()), PATIENCE_S, "the page to close")


def test_a_tap_held_up_by_a_silent_network_does_not_act_late_and_a_dialog_from_the_outage_comes(tmux, bridge, yams):
    beets = FakeAgent(tmux, "beets")
    bridge.wait_for_state("beets", "idle")
    with wearing(bridge) as wearer:
        bridge.ask("tell yams to lint", spoken=True)
        proposal = wearer.sees(kind="proposal", highlight="confirm")
        wearer.wire.silence()
        wearer.does("click")
        beets.ask_permission("make clean")
        told = "No answer: that gesture may not have counted."
        wait_for(lambda: wearer.has_lit(told, proposal["body"]), PATIENCE_S, "the lens to say so")
        wearer.wire.mend()
        assert wait_for(lambda: wearer.relay.gesture_statuses, PATIENCE_S) == [408]
        wearer.sees(kind="proposal", header=f"{proposal['header']} | 1 waiting")
        assert yams.messages == []

        wearer.does("click")
        assert wait_for(lambda: yams.messages, PATIENCE_S) == ["lint"]
        wearer.sees("make clean", kind="dialog")


def test_a_first_run_with_a_wrong_code_shows_how_to_pair(bridge):
    with Simulator(f"{bridge.url}/#pair=AAAA-AAAA") as simulator:
        how = "On your computer, run:\n    g2hud pair\n"
        how += "Then type its code into g2hud on your phone.\n\nDouble tap to exit."
        wait_for(lambda: Wearer(simulator).has_lit("g2hud: not paired", how), PATIENCE_S, simulator.line_widths)
