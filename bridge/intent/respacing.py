"""Takes apart a name and the word that Whisper ran into it: "Telepayments", "what stocks up to"."""

from collections.abc import Iterable, Iterator

from bridge.intent import mishearings
from bridge.intent.matching import Step
from bridge.intent.slicing import IMPERATIVES
from bridge.intent.words import Utterance, word_set

_AFTER_NAME = word_set("agent doing getting going coming working done finished status")
_LATEST_WORD = 8
_LONGEST_WORD = 30
_SHORTEST_NAME = 3
_LONGEST_VERB = 6


def respaced(utterance: Utterance, steps: Iterable[Step]) -> Iterator[str]:
    """The text with one more space: after a word that some phrase expected there, or before one that follows names."""
    expected: dict[int, set[str]] = {}
    for step in steps:
        expected.setdefault(step.at, set()).update(step.node.words)
    for at, word in enumerate(utterance.words[:_LATEST_WORD]):
        # A transliterated word has other letters than the text.
        if len(word.text) > _LONGEST_WORD or word.text != utterance.written(at, at + 1).lower():
            continue
        for cut in range(1, len(word.text)):
            head, tail = word.text[:cut], word.text[cut:]
            if _leads_name(head, tail, expected.get(at, set())) or _follows_name(tail, utterance, at):
                yield f"{utterance.text[: word.start + cut]} {utterance.text[word.start + cut :]}"


def _leads_name(head: str, tail: str, expected: set[str]) -> bool:
    if len(tail) < _SHORTEST_NAME or len(head) > _LONGEST_VERB:
        return False
    return head in expected or any(mishearings.meant_by(head, expected))


def _follows_name(tail: str, utterance: Utterance, at: int) -> bool:
    # In "docsbuild, hello" and "docsbuild to push" the whole word is a name.
    goes_on = utterance.word(at + 1) not in ("", "to") and not utterance.follows_pause(at + 1)
    return tail in _AFTER_NAME or (goes_on and len(tail) > _SHORTEST_NAME and tail in IMPERATIVES)
