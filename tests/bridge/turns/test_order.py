"""Orders of events that a real bridge meets only by chance, forced on one in this process."""

import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from bridge.evidence import traces
from bridge.features.meeting import MeetingFeature
from bridge.hud import wording
from bridge.sessions import OWNER, Action
from bridge.turns import Turn, choices, dispatch, voice
from bridge.turns.decisions import LIFETIME_S, Offer
from tests.bridge.speech.scripted import CHECK, ScriptedWhisper
from tests.support.waiting import wait_for


@pytest.fixture
def whisper():
    return ScriptedWhisper()


@pytest.fixture
def bridge(in_process, whisper):
    return in_process(transcriber=whisper)


def begin(bridge):
    return bridge.parts.engine.begin(OWNER)


@contextmanager
def queue_held(bridge):
    released = threading.Event()
    begin(bridge).enqueue(lambda: released.wait(60))
    try:
        yield
    finally:
        released.set()


@contextmanager
def held(monkeypatch, owner, name):
    """Each call of that function waits for the end of the block. Yields an event that is set by the first."""
    entered, released, original = threading.Event(), threading.Event(), getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *a, **k: (entered.set(), released.wait(60), original(*a, **k))[-1])
    try:
        yield entered
    finally:
        released.set()


def say(bridge, whisper, text):
    """Speak through a source that does not number its audio."""
    whisper.text = text
    bridge.parts.voice.feed(begin(bridge), text, CHECK[:9600])
    return bridge.parts.voice.feed(begin(bridge), text, CHECK[9600:], end=True)[1]


def test_spoken_words_become_a_proposal_and_a_tap_sends_them(yams, bridge, whisper):
    bridge.wait_for_state("yams", "idle")
    proposal = bridge.card_of(say(bridge, whisper, "Tell yams to fix the login test."))
    assert proposal["text"] == "Send to yams: fix the login test."
    wait_for(lambda: bridge.frame()["seq"] == proposal["seq"])
    assert bridge.gesture("tap")["kind"] == "proposal"
    bridge.advance(1)
    assert bridge.gesture("tap")["kind"] != "proposal"
    assert bridge.card_of(proposal["turn"], after=proposal["seq"])["kind"] == "reply"


def test_work_that_went_aside_never_lands_on_a_later_commands_card(bridge):
    slow, found = begin(bridge), threading.Event()
    slow.enqueue(lambda: slow.aside(lambda: found.wait(60) and slow.show(wording.notice("slow"))))
    bridge.ask("quiet")
    found.set()
    bridge.card_of(slow.id)
    assert bridge.frame()["body"].startswith("quiet")
    bridge.advance(4)
    wait_for(lambda: bridge.frame()["body"] == "slow")


def test_no_old_card_flashes_up_between_a_spoken_command_and_its_card(yams, bridge, whisper, monkeypatch):
    monkeypatch.setattr(voice, "TMUX_WAIT_S", 60)
    bridge.wait_for_state("yams", "idle")
    bridge.ask("help")
    with held(monkeypatch, bridge.parts.kit.fleet, "look") as looking:
        say(bridge, whisper, "tell me when yams is done")
        assert looking.wait(60)
        assert bridge.frame()["seq"] == 0
    wait_for(lambda: "not running now" in bridge.frame()["body"])


@pytest.mark.parametrize("stream_id", ["quiet", None], ids=["by its stream", "by a double tap"])
def test_a_command_that_is_cancelled_while_it_waits_to_run_never_runs(bridge, whisper, monkeypatch, stream_id):
    queued, conclude = threading.Event(), bridge.parts.voice.conclude
    monkeypatch.setattr(bridge.parts.voice, "conclude", lambda *a: (conclude(*a), queued.set()))
    with queue_held(bridge):
        turn = say(bridge, whisper, "quiet")
        assert queued.wait(60)
        bridge.parts.voice.cancel(begin(bridge), stream_id)
    assert bridge.card_of(turn)["text"] == "cancelled"
    assert bridge.cards() == []


def test_a_cancellation_that_crosses_its_proposal_withdraws_it(bridge):
    turn, done = begin(bridge), []
    turn.propose(Offer("send", "Send to yams: lint", done.append, Action.AGENTS))
    turn.cancel()
    assert bridge.frame()["body"] == "cancelled: nothing was done"
    turn.propose(Offer("send", "Send to brain: lint", done.append, Action.AGENTS), confirmed=True)
    assert done == []


def test_a_confirmed_action_waits_its_turn_on_the_queue(bridge, monkeypatch):
    monkeypatch.setattr(choices, "OUTCOME_WITHIN_S", 0)
    threads = []
    begin(bridge).propose(
        Offer("send", "Send", lambda _: threads.append(threading.current_thread().name), Action.AGENTS)
    )
    choice = {"seq": bridge.frame()["seq"], "choice": "confirm"}
    with queue_held(bridge):
        assert [bridge.post("/api/voice/choose", choice).status_code for _ in range(2)] == [202, 409]
        assert threads == []
    bridge.settle()
    assert threads == ["queue_0"]


def test_a_confirmed_action_that_is_still_queued_when_its_session_ends_never_runs(bridge, monkeypatch):
    monkeypatch.setattr(choices, "OUTCOME_WITHIN_S", 0)
    done = []
    begin(bridge).propose(Offer("send", "Send", done.append, Action.AGENTS))
    with queue_held(bridge):
        turn = bridge.post("/api/voice/choose", {"seq": bridge.frame()["seq"], "choice": "confirm"}).json()["turn"]
        bridge.session("start")
    bridge.settle()
    assert (done, "nothing was done" in bridge.card_of(turn)["text"]) == ([], True)


def test_a_proposal_expires_on_the_bridges_clock(bridge):
    bridge.ask("remember that the lease ends in June")
    bridge.advance(LIFETIME_S - 1)
    assert bridge.frame()["kind"] == "proposal"
    bridge.advance(1)
    assert bridge.frame()["body"] == "expired: nothing was done"


def test_a_proposal_that_is_pushed_aside_says_so_and_one_that_is_amended_does_not(bridge):
    first = bridge.ask("remember that the lease ends")
    assert bridge.ask("add in June")["text"] == "Remember: the lease ends in June"
    assert "dropped" not in bridge.frame()["header"]
    assert bridge.card_of(first["turn"])["text"] == "dropped: nothing was done"
    bridge.ask("help")
    assert "last proposal dropped" in bridge.frame()["header"]
    journal = bridge.parts.kit.journal
    wait_for(lambda: [e["outcome"] for e in journal.since(0) if e["type"] == "tool.blocked"] == ["dropped"] * 2)


def hung(bridge, monkeypatch):
    """Tmux does not list its panes for the length of the block."""
    return held(monkeypatch, bridge.parts.kit.fleet, "refresh")


def test_a_hung_tmux_holds_up_no_command_and_is_named_as_the_doubt(yams, bridge, monkeypatch):
    bridge.wait_for_state("yams", "idle")
    with hung(bridge, monkeypatch):
        assert bridge.ask("tell newcomer to lint")["text"] == "no agent named newcomer; tmux is slow to answer"
        assert bridge.ask("quiet")["text"].startswith("quiet")


def test_words_for_the_brain_need_a_tap_while_tmux_hangs(yams, in_process, monkeypatch):
    bridge = in_process(config='[agents]\nbrain = "yams"')
    bridge.wait_for_state("yams", "idle")
    with hung(bridge, monkeypatch):
        assert bridge.ask("write a haiku about autumn leaves")["kind"] == "proposal"


def test_words_are_read_against_the_card_that_they_followed_even_if_tmux_hangs(yams, bridge, monkeypatch):
    bridge.wait_for_state("yams", "idle")
    monkeypatch.setattr(Turn.promptly, "__defaults__", (60,))
    with hung(bridge, monkeypatch):
        said = ("tell jams to lint", "add and do not push", "cancel", "remember that the lease ends in June")
        _, amended, _, _ = [bridge.begin(text) for text in said]
        bridge.settle()
    assert [card["text"] for card in bridge.cards() if card["turn"] == amended] == [
        'Send to yams (heard "jams"): lint and do not push',
        "cancelled: nothing was done",
    ]
    assert bridge.frame()["body"].startswith("Remember: the lease")


def test_a_double_tap_cancels_spoken_words_that_wait_for_tmux(bridge, whisper, monkeypatch):
    monkeypatch.setattr(dispatch, "LAST_LOOK_S", 60)
    with hung(bridge, monkeypatch) as asked:
        turn = say(bridge, whisper, "write a haiku about autumn leaves")
        assert asked.wait(60)
        assert bridge.gesture("double_tap")["action"] is None
    assert bridge.card_of(turn)["text"] == "cancelled"


def test_a_slow_check_of_a_quote_holds_up_no_other_card(in_process, shop, monkeypatch):
    bridge = in_process(roots=[shop])
    quoted = bridge.post("/api/search", {"query": "how long do we keep the database backups"}).json()
    assert quoted["sources"]
    with ThreadPoolExecutor() as pool, held(monkeypatch, traces, "still_holds") as hashing:
        reading = pool.submit(bridge.cards)
        assert hashing.wait(60)
        assert bridge.ask("help")["sender"] == "help"
        assert not reading.done()


def test_a_quote_whose_file_changed_while_it_waited_is_never_shown(in_process, shop):
    bridge = in_process(roots=[shop])
    bridge.session("start")
    proposal = bridge.ask("remember that the lease ends in June")
    assert bridge.hear("How long do we keep the database backups?") == []
    assert "1 waiting" in bridge.frame()["header"]
    with (shop / "notes/runbook.md").open("a") as file:
        file.write("More.\n")
    bridge.choose(proposal, "cancel")
    wait_for(lambda: "waiting" not in bridge.frame()["header"])
    assert not {"evidence", "insufficient"} & {card["kind"] for card in bridge.cards()}


@pytest.mark.parametrize("step", ["pause", "start", "assess"])
def test_words_still_being_looked_up_when_the_session_changes_get_no_card(in_process, shop, monkeypatch, step):
    bridge = in_process(roots=[shop], config="[actions]\noffer = true")
    first = bridge.session("start")["session_id"]
    with held(monkeypatch, bridge.parts.kit.library, "search") as searching:
        for text in ("How long do we keep the database backups?", "We decided to ship on Friday."):
            bridge.post("/api/transcript", {"speaker": "Ana", "text": text})
        assert searching.wait(60)
        bridge.post("/api/transcript", {"speaker": "Ana", "text": "How many times is a payment retried?"})
        bridge.session("start", purpose="formal_assessment") if step == "assess" else bridge.session(step)
    bridge.parts.feature(MeetingFeature).conversation.settle()
    bridge.advance(20)
    assert {card["kind"] for card in bridge.cards()} == {"notice"}
    bridge.session("stop")
    questions = bridge.get(f"/api/sessions/{first}").json()["questions"]
    assert [each["outcome"] for each in questions] == ["superseded"] * 2


def test_a_failure_inside_a_handler_is_a_card_and_the_queue_goes_on(bridge, caplog):
    turn = begin(bridge)
    turn.enqueue(lambda: 1 / 0)
    assert "see its log" in bridge.card_of(turn.id)["text"]
    assert bridge.ask("help")["sender"] == "help"
    assert [record.levelno for record in caplog.records] == [logging.ERROR]
    caplog.clear()


def test_a_held_message_is_refused_with_the_reason_once_an_assessment_has_begun(yams, bridge):
    yams.work()
    bridge.wait_for_state("yams", "working")
    held_card = bridge.ask("tell yams to lint")
    bridge.session("start", purpose="formal_assessment")
    yams.reply("Done.")
    wait_for(lambda: any(entry["type"] == "tool.blocked" for entry in bridge.parts.kit.journal.since(0)), 60)
    bridge.session("stop")
    refused = bridge.card_of(held_card["turn"], lambda card: card["final"])["text"]
    assert (refused, yams.messages) == ("not sent to yams: this formal assessment session may not reach agents", [])
