"""Quoting what was said earlier in the running session. Notes, facts and packs are never quoted as said."""

from bridge.evidence.detection.claims import best_matches
from bridge.evidence.detection.spoken import sentences
from bridge.features.meeting.conversation import Conversation
from bridge.features.meeting.speakers import ROOM, Stability
from bridge.features.meeting.transcript import clock, transcript_of
from bridge.hud import Kind, wording
from bridge.sessions import Action, Journal, Refusal
from bridge.turns import Turn
from sanitize import CARD_CHARS, clip, plain

MOST_RECALLED = 4


def recall(turn: Turn, topic: str, journal: Journal, conversation: Conversation) -> None:
    turn.authorize(Action.REVIEW)
    if (session := turn.in_force).standing:
        raise Refusal("no meeting is running, so there is no transcript to search")
    said = transcript_of(journal, session.id) if session.retains else conversation.recent()
    said = [each for each in said if each.kind is Stability.FINAL]
    pages = [
        clip(plain(f'{_who(each.slot)} at {clock(each.at_s)}: "{_around(topic, each.text)}"'), CARD_CHARS)
        for each in (said[index] for index in best_matches(topic, [each.text for each in said], MOST_RECALLED))
    ]
    nothing = f"Nothing was heard about {clip(plain(topic), 120)} in this session."
    kind = Kind.EVIDENCE if pages else Kind.INSUFFICIENT
    turn.show(wording.card(kind, pages or nothing, sender="transcript", needs=Action.REVIEW))


def _who(slot: str) -> str:
    return "Said" if slot == ROOM else f"Said by {slot.replace('_', ' ')}"


def _around(topic: str, text: str) -> str:
    """A long turn, from the sentence that is on the topic."""
    parts = sentences(text)
    return " ".join(parts[next(iter(best_matches(topic, parts, 1)), 0) :]) if len(text) > 240 else text
