from tests.support.fake_agent import FakeAgent
from tests.support.waiting import wait_for


def test_a_crash_alerts_once_also_across_a_restart(tmux, yams, bridge):
    pane = tmux.window("trainer")
    tmux.run("send-keys", "-t", pane, "python3 -c 'raise MemoryError(\"CUDA out of memory\")'", "Enter")
    alert = bridge.card(lambda card: card["kind"] == "alert")
    assert "out of memory" in alert["text"]
    bridge.restart()
    yams.reply("Should I drop the legacy coupons?")
    question = bridge.card(lambda card: "legacy coupons" in card["text"])
    assert [card["seq"] for card in bridge.cards() if card["kind"] == "alert"] == [alert["seq"], question["seq"]]
    assert bridge.ask("yes, drop them", spoken=True)["text"] == "Send to yams: yes, drop them"


def test_an_open_dialog_is_raised_again_after_a_restart(yams, bridge):
    yams.ask_permission("make deploy")
    before = bridge.card(lambda card: card["kind"] == "dialog")
    bridge.restart(kill=True)
    bridge.choose(bridge.card(lambda card: card["kind"] == "dialog", before["seq"]), "approve")
    assert yams.answers == ["approve"]


def test_only_a_watched_turn_is_reported_and_watches_survive_a_restart(tmux, yams, bridge):
    other = FakeAgent(tmux, "shop")
    for name, agent in (("yams", yams), ("shop", other)):
        agent.work()
        bridge.wait_for_state(name, "working")
    turn = bridge.begin("tell me when yams is done")
    assert bridge.card_of(turn, bool)["text"] == "watching yams until it is done"
    bridge.stop()
    other.reply("Nobody asked.")
    yams.reply("Migrated 4000 rows.")
    bridge.start()
    assert bridge.card_of(turn)["text"] == "yams: Migrated 4000 rows."
    assert not any("Nobody asked" in card["text"] for card in bridge.cards())


def test_a_repeating_check_runs_until_stopped(yams, bridge):
    assert bridge.ask("check on yams every 2 seconds")["text"] == "watching yams every 2 seconds"
    bridge.restart()
    assert "All 14 tests pass" in bridge.card(lambda card: card["kind"] == "status")["text"]
    assert bridge.ask("stop watching")["text"] == "stopped watching yams"
    assert bridge.ask("stop watching")["text"] == "nothing was being watched"


def test_stop_watching_it_ends_only_the_watch_on_the_agent_in_view(tmux, yams, bridge):
    FakeAgent(tmux, "shop")
    for name in ("yams", "shop"):
        bridge.ask(f"check on {name} every hour")
    assert bridge.ask("stop watching it")["text"] == "stopped watching shop"
    assert bridge.ask("stop watching")["text"] == "stopped watching yams"


def test_a_turn_that_makes_no_progress_is_reported_once(yams, start_bridge):
    bridge = start_bridge(config="[agents]\nstall_after_s = 1")
    turn = bridge.begin("tell yams to think slowly")
    bridge.card(lambda card: "stalled" in card["text"])
    yams.reply("Done.")
    bridge.card_of(turn)
    assert sum("stalled" in card["text"] for card in bridge.cards()) == 1


def test_a_meeting_that_keeps_nothing_still_gives_back_the_alerts_it_held(yams, bridge):
    bridge.session("start", policy={"retain_transcript": False})
    assert "stop meeting" in bridge.ask("start meeting", spoken=True)["text"]
    yams.ask_permission("make deploy")
    wait_for(lambda: "1 waiting" in bridge.frame()["header"])
    bridge.session("stop")
    bridge.card(lambda card: "make deploy" in card["text"])


def test_a_scripts_card_waits_out_quiet(bridge):
    bridge.ask("quiet")
    assert bridge.cli("show", "build", "passed").returncode == 0
    assert "1 waiting" in bridge.frame()["header"]
    bridge.ask("alerts on")
    wait_for(lambda: bridge.frame()["body"] == "build passed")
