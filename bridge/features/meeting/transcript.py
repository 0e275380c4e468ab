"""A session's final turns, read back from the journal with its corrections applied."""

from dataclasses import replace

from bridge.features.meeting.speakers import Said, Stability
from bridge.sessions import Event, Journal


def transcript_of(journal: Journal, session_id: str) -> list[Said]:
    turns: dict[str, Said] = {}
    for entry in journal.of_session(session_id, (Event.TRANSCRIPT_FINAL, Event.SPEAKER_CORRECTED)):
        # The wearer's commands are in the journal too, but they are no part of the conversation.
        if (turn_id := entry.get("said")) is None:
            continue
        if "text" in entry:
            turns[turn_id] = Said(turn_id, Stability.FINAL, entry["text"], entry["slot"], entry["at_s"])
        elif "echo_of" in entry:
            turns.pop(turn_id, None)
        elif turn_id in turns:
            turns[turn_id] = replace(turns[turn_id], slot=entry["slot"])
    return list(turns.values())


def clock(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes >= 60 else f"{minutes}:{rest:02}"
