"""Follow-ups, two questions in a turn and the project under discussion, through the bridge."""

import pytest

from tests.bridge.evidence.conftest import write
from tests.support.bridge import ROOT


@pytest.fixture
def projects(tmp_path):
    settings = "REQUEST_TIMEOUT_SECONDS = {}\nMAX_UPLOAD_MB = {}\n"
    return [
        write(tmp_path / name, {"settings.py": settings.format(*values)})
        for name, *values in (("billing", 5, 20), ("atlas", 9, 75))
    ]


def search(bridge, query, **options):
    return bridge.post("/api/search", {"query": query}, **options).json()


def test_a_follow_up_leans_on_the_wearer_s_last_question_for_a_while(in_process):
    bridge = in_process(roots=[ROOT / "fixtures/shop"])
    bridge.wait_until_ready()
    assert "RETRIES = 3" in bridge.ask("how many times do we retry a failed payment")["text"]
    assert search(bridge, "where is that tested", headers=bridge.bearer("agent"))["kind"] == "insufficient"
    assert "test_payment_is_retried" in bridge.ask("and where is that tested")["text"]
    bridge.advance(200)
    assert bridge.ask("and where is that tested")["kind"] == "insufficient"


def test_page_one_answers_both_questions_or_says_which_it_cannot(in_process):
    bridge = in_process(roots=[ROOT / "fixtures/shop"])
    bridge.wait_until_ready()
    card = search(bridge, "What is the refund window and how long do we keep backups?")
    assert "REFUND_WINDOW_DAYS = 30" in card["text"] and "35 days" in card["text"]
    assert (card["pages"], len(card["sources"])) == (3, 2)
    card = search(bridge, "How long do we keep backups? Who runs the Kafka cluster?")
    assert "35 days" in card["text"] and "No evidence for: Who runs the Kafka cluster?" in card["text"]


def test_the_project_under_discussion_is_remembered_until_another_is_named_or_the_session_ends(in_process, projects):
    bridge = in_process(roots=projects)
    bridge.wait_until_ready()
    assert "= 9" in search(bridge, "what is the request timeout in atlas")["text"]
    assert "= 75" in search(bridge, "what is the maximum upload size")["text"]
    assert "= 5" in search(bridge, "what is the request timeout in billing")["text"]
    assert "= 20" in search(bridge, "what is the maximum upload size")["text"]
    bridge.session("start", purpose="meeting")
    assert search(bridge, "what is the maximum upload size")["text"].startswith("Which do you mean")


def test_a_secret_in_one_question_is_not_carried_into_the_next(in_process):
    bridge = in_process(roots=[ROOT / "fixtures/shop"])
    bridge.wait_until_ready()
    search(bridge, "is the admin login password=plumtree7742vx")
    assert "admin login" in search(bridge, "who changed that")["text"]
    assert b"plumtree" not in bridge.stored_bytes()
