import json

from tests.support.bridge import ROOT
from tests.support.waiting import wait_for

MEETING = """Ana: We decided to use <b>marmalade</b> tins from https://tins.example, and the password is hunter2secret.
Ben: How do we roll back a bad release?
Ana: Which telescope found the moons of Neptune?
"""


def test_a_replayed_meeting_is_reviewed_exported_and_deleted(tmux, shop, start_bridge):
    bridge = start_bridge(roots=[shop])
    assert "expected questions" in bridge.cli("brief", ROOT / "fixtures/packs/prep.json").stdout
    (tmux.root / "talk.txt").write_bytes(b"\xef\xbb\xbf" + MEETING.replace("\n", "\r\n").encode())
    assert "make rollback" in bridge.cli("replay", tmux.root / "talk.txt").stdout
    session_id = json.loads(bridge.cli("sessions", "--json").stdout)["session_id"]

    review = bridge.get(f"/api/sessions/{session_id}").json()
    answered, dark = review["questions"]
    assert answered["heard_in"] == [review["turns"][1]["id"]]
    assert (answered["sources"][0]["status"], dark["card"], dark["outcome"]) == ("current", None, "insufficient")
    assert [each["heard_in"] for each in review["decisions"]] == [[review["turns"][0]["id"]]]
    assert sum(bool(each["asked"]) for each in review["expected"]) == 1

    markdown, journal, manifest = (
        bridge.cli("sessions", "export", "--format", name).stdout for name in ("markdown", "jsonl", "manifest")
    )
    assert "\\<b\\>marmalade" in markdown and "https\\://tins" in markdown
    assert all("Secrets were masked" in text and "hunter2" not in text for text in (markdown, journal, manifest))
    assert json.loads(manifest)["hypergraphTraceIds"] == [answered["trace"], dark["trace"]]
    assert {json.loads(line)["sessionId"] for line in journal.splitlines()} == {session_id}

    assert b"marmalade" in bridge.stored_bytes()
    assert bridge.cli("sessions", "delete", session_id).returncode == 0
    assert b"marmalade" not in bridge.stored_bytes()
    assert bridge.get(f"/api/sessions/{session_id}").status_code == 404


def test_a_question_that_the_wearer_tapped_for_is_listed_once(shop, start_bridge):
    bridge = start_bridge(roots=[shop])
    session_id = bridge.session("start")["session_id"]
    bridge.hear("Which telescope found the moons of Neptune?")
    bridge.gesture("tap")
    card = bridge.card(lambda card: card["kind"] == "insufficient")
    [question] = bridge.get(f"/api/sessions/{session_id}").json()["questions"]
    assert question["card"] == card["all_pages"]


def test_revoking_retention_erases_at_once_and_keeps_nothing_more(bridge):
    bridge.session("start")
    bridge.hear("The marmalade budget is gone.")
    bridge.ask("what did they say about marmalade")
    assert bridge.session("consent", retention=False)["state"] == "paused"
    assert b"marmalade" not in bridge.stored_bytes()
    bridge.session("resume")
    bridge.hear("The marmalade budget is back.")
    assert "is back" in bridge.ask("what did they say about marmalade")["text"]
    bridge.session("stop")
    assert b"marmalade" not in bridge.stored_bytes()


def test_text_is_swept_when_its_retention_ends(start_bridge):
    bridge = start_bridge(config="[sessions]\nkeep_days = 0.000001")
    session = bridge.session("start")
    bridge.hear("The marmalade budget is gone.")
    bridge.session("stop")
    bridge.restart()
    wait_for(lambda: b"marmalade" not in bridge.stored_bytes())
    assert bridge.get(f"/api/sessions/{session['session_id']}").json()["turns"] == []
