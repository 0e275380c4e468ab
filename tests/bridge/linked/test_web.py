"""Web search, through a running bridge."""

import json

RESULT = {"title": "Backoff", "url": "https://example.org/backoff", "content": "Wait longer each time."}


def test_a_typed_search_leaves_only_after_its_query_is_confirmed(bridge):
    bridge.services.results = [RESULT]
    proposal = json.loads(bridge.cli("web", "exponential", "backoff", "--json").stdout)
    assert proposal["kind"] == "proposal" and proposal["text"].endswith(": exponential backoff")
    assert bridge.event("tool.proposed", proposal["turn"])["risk"] == "leaves_machine"
    assert bridge.services.searches == []
    card = bridge.choose(proposal, "confirm")
    assert bridge.services.searches == ["exponential backoff"]
    assert card["text"] == "External: Backoff Wait longer each time. example.org/backoff"
    assert card["kind"] != "evidence" and card["sources"] == []


def test_that_means_the_gist_of_the_question_just_heard(bridge):
    bridge.post("/api/session/start", {"purpose": "meeting"})
    for text in ("Our margins are confidential.", "Um, so what is the boiling point of nitrogen?"):
        bridge.post("/api/transcript?settle=1", {"speaker": "interviewer", "text": text})
    card = bridge.choose(bridge.ask("search the web for that", spoken=True), "confirm")
    assert bridge.services.searches == ["boiling point nitrogen"]
    assert card["kind"] == "insufficient"


def test_a_question_from_an_earlier_session_is_not_searched_for(bridge):
    bridge.ask("what is the boiling point of nitrogen?")
    bridge.post("/api/session/start", {"purpose": "meeting"})
    assert bridge.ask("search the web for that")["text"].startswith("nothing to search for")


def test_a_session_without_external_search_ends_the_proposal_and_refuses_another(bridge):
    proposal = bridge.ask("search the web for backoff")
    bridge.post("/api/session/start", {"purpose": "rehearsal"})
    assert bridge.post("/api/voice/choose", {"seq": proposal["seq"], "choice": "confirm"}).status_code == 409
    assert bridge.post("/api/web", {"query": "backoff"}).status_code == 403
    assert bridge.ask("search the web for backoff")["kind"] == "error"
    assert bridge.services.searches == []
