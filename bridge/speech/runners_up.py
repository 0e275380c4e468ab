"""Chooses among the readings of a beam search when the likeliest one names no known agent."""

from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz.distance import Indel

from bridge.speech.transcript import Transcript
from bridge.speech.vocabulary import Vocabulary, letters

# In log-probability: about a fifth as likely. At 2.2, "stop james" was misheard as naming a live agent.
_NEARLY_AS_LIKELY = 1.5
_CLEARLY_AHEAD = 1.0
# A runner-up may correct a few letters. One that differs more took its name from the prompt, not from the sound.
_MIN_SIMILARITY = 0.8
# Above this confidence, too little probability is left for any runner-up to be nearly as likely.
_SURE_CONFIDENCE = -0.12


def may_hide_name(transcript: Transcript, vocabulary: Vocabulary) -> bool:
    """Whether the words seem meant for an agent but name none that is known, and may have been misheard."""
    if transcript.confidence >= _SURE_CONFIDENCE or not vocabulary.names:
        return False
    sense = vocabulary.sense(transcript.text)
    return sense.stranger or (sense.free and not vocabulary.misses_names(transcript.text))


def choose(readings: Sequence[Transcript], vocabulary: Vocabulary) -> Transcript:
    """The first reading, unless it is no usable command and a nearly as likely one clearly names a known agent."""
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
