"""A session's review as Markdown, its journal as JSON lines, and its manifest."""

import json
import re
from collections.abc import Sequence
from datetime import UTC, datetime

from bridge.features.meeting.review import REDACTION, Json
from bridge.features.meeting.transcript import clock
from bridge.sessions import Entry, Event
from sanitize import strip_escapes

_MARKUP = re.compile(r"[\\`*\[\]<>|#&~]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])|:(?=//)|(?<=www)\.", re.IGNORECASE)
"""With the marks by which a bare address would become a link."""


def as_jsonl(session_id: str, entries: Sequence[Entry]) -> str:
    head = {"type": "export", "format": "g2hud.journal.v1", "sessionId": session_id, "redaction": REDACTION}
    return "".join(json.dumps(entry) + "\n" for entry in (head, *entries))


def as_manifest(review: Json, entries: Sequence[Entry], *, remote_speech: bool) -> Json:
    session, actions = review["session"], review["actions"]
    heard_audio = any(entry["type"] == Event.AUDIO for entry in entries)
    provider, adapter = ("remote", "openai-api") if remote_speech else ("local", "faster-whisper")
    transcript = f"/api/sessions/{session['session_id']}/export?format=jsonl"
    return {
        "schemaVersion": "realtime-agent-session.v0",
        "sessionId": session["session_id"],
        "modes": ["audio", "text"] if heard_audio else ["text"],
        "transport": "http",
        "providerMetadata": {"provider": provider, "adapter": adapter},
        "hypergraphTraceIds": [entry["trace"] for entry in entries if entry["type"] == Event.TRACE_FINAL],
        "retention": review["retention"],
        "sensitivity": "confidential",
        "consent": {
            "recording": session["consent"]["microphone"],
            "transcription": session["consent"]["transcription"],
            "screenShare": False,
        },
        "purpose": session["purpose"],
        "policyDigest": session["policy_digest"],
        "practiceOnly": session["practice_only"],
        "proposals": [{key: each[key] for key in ("proposal", "tool", "risk", "trace")} for each in actions],
        "decisions": [{key: a[key] for key in ("decision", "proposal", "outcome")} for a in actions if a["decision"]],
        "redaction": {"status": "applied", "note": REDACTION},
        "transcriptRef": transcript if review["turns"] else None,
    }


def as_markdown(review: Json) -> str:
    session = review["session"]
    started = datetime.fromtimestamp(session["started_at"], UTC)
    retention = review["retention"]
    kept = f"Text is kept for {retention['days']:g} days." if retention["retained"] else "No text was kept."
    sections = {
        "Transcript": [
            f"{clock(t['at_s'])} **{_text(t['speaker_slot'])}**: {_text(t['text'])}" for t in review["turns"]
        ],
        "Questions": [_question(question) for question in review["questions"] if question["card"]],
        "Questions that got no card": [
            f"{_text(question['text'])} ({question['outcome']})"
            for question in review["questions"]
            if not question["card"]
        ],
        "Expected questions": [
            f"{_text(each['text'])}: {', '.join(asked['outcome'] for asked in each['asked']) or 'did not come up'}"
            for each in review["expected"]
        ],
        "Openings": [_text(opening["text"]) for opening in review["openings"]],
        "Decisions": [_text(decision["text"]) for decision in review["decisions"]],
        "Actions": [
            f"{_text(action['text'])} ({action['risk']}, {action['outcome']}) {_text(action['receipt'])}".rstrip()
            for action in review["actions"]
        ],
        "Rubric": [
            _text(each["title"]) + ("".join(f'\n  - "{_text(s["quote"])}"' for s in each["support"]) or ": not covered")
            for each in review["rubric"]
        ],
    }
    title = f"# {session['purpose'].replace('_', ' ').capitalize()}, {started:%Y-%m-%d %H:%M} UTC"
    about = f"Session `{session['session_id']}`, policy `{session['policy_digest']}`."
    parts = [title, about + " Practice only." * session["practice_only"], f"Redaction: {REDACTION} {kept}"]
    parts += [f"## {name}\n\n" + "\n".join(f"- {item}" for item in items) for name, items in sections.items() if items]
    return "\n\n".join(parts) + "\n"


def _question(question: Json) -> str:
    sources = (f"{_text(source['cite'])}:{source['line_start']} ({source['status']})" for source in question["sources"])
    return "\n  - ".join([_text(question["text"]), f"Card: {_text(question['card'][0])}", *sources])


def _text(text: str | None) -> str:
    """What people said must not become markup, a link or an image."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(strip_escapes(text or "").split()))
