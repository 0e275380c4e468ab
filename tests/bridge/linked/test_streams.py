"""The journal as a stream: resuming it, reading it as AG-UI, and what a session withholds from it."""

import json

from ag_ui.core import Event
from pydantic import TypeAdapter


def ends(session):
    return lambda event: (event["type"], event["sessionId"]) == ("session.ended", session["session_id"])


def test_a_stream_resumes_after_the_last_event_id(bridge):
    session = bridge.post("/api/session/start").json()
    bridge.post("/api/session/stop")
    whole = bridge.stream(ends(session), after=0)
    assert [int(event_id) for event_id, _ in whole] == [event["sequence"] for _, event in whole]
    assert bridge.stream(ends(session), {"Last-Event-ID": whole[-3][0]}, after=0) == whole[-2:]
    assert bridge.http.get(f"{bridge.url}/api/events", headers={"Last-Event-ID": "soon"}).status_code == 400


def test_the_stream_reads_as_ag_ui_runs(bridge):
    session = bridge.post("/api/session/start").json()
    bridge.choose(bridge.ask("search the web for jitter"), "confirm")
    bridge.post("/api/session/stop")
    last = ("RUN_FINISHED", session["session_id"])
    streamed = bridge.stream(lambda event: (event["type"], event.get("threadId")) == last, after=0, format="ag-ui")
    events = [TypeAdapter(Event).validate_python(event) for _, event in streamed]
    assert not any(event.model_extra for event in events)
    running = None
    for event in events:
        assert (running is None) is (event.type == "RUN_STARTED")
        running = {"RUN_STARTED": event, "RUN_FINISHED": None}.get(event.type.value, running)
    *_, said, _, call, arguments, _, result, _ = (event for event in events if event.type != "CUSTOM")
    assert (said.delta, call.tool_call_name) == ("search the web for jitter", "web_search")
    assert json.loads(arguments.delta)["risk"] == "leaves_machine"
    assert (result.tool_call_id, json.loads(result.content)["outcome"]) == (call.tool_call_id, "done")
    assert all(event_id is None for event_id, event in streamed if event["type"] == "TEXT_MESSAGE_START")


def test_an_assessment_withholds_earlier_replies_and_evidence_until_it_ends(bridge):
    bridge.ask("tell yams to mention rutabaga")
    bridge.ask("how many times is a payment retried?")
    session = bridge.post("/api/session/start", {"purpose": "formal_assessment"}).json()
    bridge.post("/api/transcript", {"speaker": "interviewer", "text": "Welcome to the assessment."})

    def replayed(form):
        return json.dumps(bridge.stream(lambda event: "Welcome to the" in json.dumps(event), after=0, format=form))

    for form in ("journal", "ag-ui"):
        during = replayed(form)
        assert "rutabaga" not in during and "MAX_PAYMENT_RETRIES" not in during and '"withheld": true' in during
    bridge.post("/api/session/stop")
    afterwards = json.dumps(bridge.stream(ends(session), after=0))
    assert "Got: mention rutabaga" in afterwards and "MAX_PAYMENT_RETRIES" in afterwards
