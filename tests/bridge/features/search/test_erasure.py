"""Words that were to be deleted, or never stored, are in no file of the home folder."""

import pytest

from tests.support.waiting import wait_for

QUESTION = "how long do we keep the database backups"


def test_a_forgotten_fact_leaves_no_draft_list_or_quote_and_other_facts_stay(bridge):
    bridge.choose(bridge.ask("remember that the wiki is hosted in Tallinn"), "confirm")
    bridge.ask("remember that the staging cluster runs in Reykjavik")
    bridge.choose(bridge.ask("add near Keflavik"), "confirm")
    assert "Keflavik" in bridge.ask("what do you remember")["text"]
    assert "Reykjavik" in bridge.ask("where does the staging cluster run?")["text"]
    assert "Reykjavik" in bridge.ask("again")["text"]
    [fact] = [fact for fact in bridge.get("/api/facts").json()["facts"] if "Reykjavik" in fact["text"]]
    assert bridge.http.delete(f"{bridge.url}/api/facts/{fact['id']}").status_code == 204
    assert [word for word in (b"reykjavik", b"keflavik") if word in bridge.stored_bytes().lower()] == []
    assert any("Tallinn" in card["text"] for card in bridge.cards())


def test_a_deleted_files_quotes_go_and_the_question_stays(shop, start_bridge):
    note = shop / "notes/vault.md"
    note.write_text("# Vault\n\nThe vault backups are stored in Longyearbyen.\n")
    bridge = start_bridge(roots=[shop])
    session = bridge.session("start")["session_id"]
    card = bridge.ask("where are the vault backups stored?")
    assert b"Longyearbyen" in (bridge.home / "answers/answer.txt").read_bytes()
    note.unlink()
    wait_for(lambda: b"longyearbyen" not in bridge.stored_bytes().lower(), 60)
    assert bridge.get(f"/api/traces/{card['trace']}").json()["status"] == "invalidated"
    [asked] = bridge.get(f"/api/sessions/{session}").json()["questions"]
    assert (asked["text"], asked["sources"][0]["cite"]) == ("where are the vault backups stored?", "notes/vault.md")


def test_with_retention_off_what_was_said_is_shown_and_never_written(bridge):
    bridge.session("start", policy={"retain_transcript": False})
    bridge.hear("The merger with Zanzibar Holdings closes on Friday.")
    card = bridge.ask("what did they say about the merger")
    assert "Zanzibar" in card["text"]
    assert "Zanzibar" in bridge.frame()["body"]
    assert "Zanzibar" in bridge.ask("remember that")["text"]
    assert b"Zanzibar" not in bridge.stored_bytes()
    bridge.session("stop")
    assert not any("Zanzibar" in card["text"] for card in bridge.cards())


@pytest.mark.parametrize("deleted", ["before the reply", "after the reply"])
def test_a_question_handed_to_a_busy_agent_is_deleted_with_its_meeting(shop, yams, start_bridge, deleted):
    bridge = start_bridge(roots=[shop])
    yams.work()
    bridge.wait_for_state("yams", "working")
    session = bridge.session("start")["session_id"]
    bridge.hear(f"{QUESTION} for Zanzibar")
    bridge.gesture("tap")
    held = bridge.choose(bridge.ask("ask yams about that"), "confirm")
    bridge.session("stop")

    def delete():
        assert bridge.http.delete(f"{bridge.url}/api/sessions/{session}").status_code == 204

    if deleted == "before the reply":
        delete()
    yams.reply("Done.")
    assert "zanzibar" in bridge.card_of(held["turn"], lambda card: card["final"])["text"].lower()
    if deleted == "after the reply":
        delete()
    assert b"zanzibar" not in bridge.stored_bytes().lower()
    assert not any("zanzibar" in card["text"].lower() for card in bridge.cards())


def test_a_password_that_follows_its_label_in_a_later_turn_is_never_stored(bridge):
    bridge.session("start")
    bridge.hear("The admin password is:")
    bridge.hear("Hang on.")
    bridge.hear("It is Xk29fjq8LmZ0p3Qa")
    assert b"admin password" in bridge.stored_bytes()
    assert b"Xk29fjq8" not in bridge.stored_bytes()
