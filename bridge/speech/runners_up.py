"""Chooses among the readings of a beam search, where the likeliest is about no agent that we know."""

from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz.distance import Indel

from bridge.speech.transcript import Transcript
from bridge.speech.vocabulary import Vocabulary, letters

# In log-probability: about a fifth as likely. At 2.2, "stop james" became a live agent's name.
_NEARLY_AS_LIKELY = 1.5
_CLEARLY_AHEAD = 1.0
# A runner-up may mend a few letters. One that differs more has its name from the prompt, not from the sound.
_MIN_SIMILARITY = 0.8
# A command this sure leaves a runner-up too little probability to come that near.
_SURE_CONFIDENCE = -0.12


def may_hide_name(transcript: Transcript, vocabulary: Vocabulary) -> bool:
    """Whether the words seem meant for an agent, yet reach none, and may have been misheard."""
    if transcript.confidence >= _SURE_CONFIDENCE or not vocabulary.names:
        return False
    sense = vocabulary.sense(transcript.text)
    return sense.stranger or (sense.free and not vocabulary.misses_names(transcript.text))


def choose(readings: Sequence[Transcript], vocabulary: Vocabulary) -> Transcript:
    """The first reading, unless it is lost on us and one nearly as likely is a command about one agent alone."""
    best, *others = readings
    sense = vocabulary.sense(best.text)
    if not (sense.stranger or sense.free):
        return best
    others.sort(key=lambda other: -other.likelihood)
    named = [(other, agents) for other in others if not other.loops and (agents := vocabulary.sense(other.text).agents)]
    if not named:
        return best
    rival, agents = named[0]
    is_contested = any(whom != agents and other.likelihood > rival.likelihood - _CLEARLY_AHEAD for other, whom in named)
    is_near = Indel.normalized_similarity(rival.text, best.text, processor=letters) >= _MIN_SIMILARITY
    is_likely = rival.likelihood >= best.likelihood - _NEARLY_AS_LIKELY
    return replace(rival, runner_up=True) if is_near and is_likely and not is_contested else best
