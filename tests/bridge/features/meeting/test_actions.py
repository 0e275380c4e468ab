from tests.support.waiting import wait_for

QUESTION = "how long do we keep the database backups"


def test_a_fact_is_remembered_on_confirmation_found_later_and_really_forgotten(bridge):
    proposal = bridge.ask("remember that the staging cluster runs in Reykjavik")
    assert (proposal["proposal"]["risk"], bridge.get("/api/facts").json()["facts"]) == ("writes", [])
    assert "Reykjavik" in bridge.choose(proposal, "confirm")["text"]
    found = bridge.ask("where does the staging cluster run?")
    assert (found["kind"], "Reykjavik" in found["text"]) == ("evidence", True)
    assert "Reykjavik" in bridge.cli("facts").stdout

    bridge.session("start")
    assert bridge.ask("what did they say about the staging cluster")["kind"] == "insufficient"
    bridge.hear("The staging cluster is too slow.")
    assert "too slow" in bridge.ask("what did they say about the staging cluster")["text"]

    bridge.choose(bridge.ask("forget the fact about the staging cluster"), "confirm")
    assert bridge.post("/api/search", {"query": "where does the staging cluster run"}).json()["kind"] == "insufficient"
    assert b"Reykjavik" not in bridge.stored_bytes()


def test_what_was_heard_can_be_checked_opened_and_handed_over(tmux, shop, yams, start_bridge):
    bridge = start_bridge(roots=[shop], config='[actions]\neditor = "tail -n +{line} -f {path}"')
    bridge.session("start")
    bridge.hear("Database backups are kept for ninety days.")
    checked = bridge.choose(bridge.ask("fact check that"), "confirm")
    assert checked["text"].startswith("90 is not in the closest source")
    assert "35 days" in checked["text"]

    [card] = bridge.hear(QUESTION)
    assert "Opened notes/runbook.md" in bridge.choose(bridge.ask("open that file"), "confirm")["text"]
    wait_for(lambda: "35 days" in tmux.capture(bridge.agent("runbook.md")["pane"]))

    proposal = bridge.ask("ask yams about that")
    assert (proposal["kind"], proposal["trace"], yams.messages) == ("proposal", card["trace"], [])
    reply = bridge.choose(proposal, "confirm")
    assert QUESTION in yams.messages[0].lower()
    assert "runbook.md" in yams.messages[0]
    assert bridge.card(lambda shown: shown["kind"] == "reply")["text"] == reply["text"]


def test_a_heard_decision_is_offered_only_where_that_is_turned_on(start_bridge):
    decision = "Okay, we decided to ship the new checkout on Friday."
    unset, offering = start_bridge(), start_bridge(config="[actions]\noffer = true")
    for bridge in (unset, offering):
        bridge.session("start")
        bridge.gesture("double_tap")
    assert unset.hear(decision) == []
    [offer] = offering.hear(decision)
    assert (offer["text"], offering.frame()["highlight"]) == (f"Remember: {decision}", "later")
    offering.session("pause")
    assert offering.post("/api/voice/choose", {"seq": offer["seq"], "choice": "confirm"}).status_code == 409
