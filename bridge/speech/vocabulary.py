"""The words that Whisper is told to expect, and the prompt that tells it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

_VERBS = "Check on, tell, ask, send to, pause, stop, approve."
# A prompt costs about 1 ms a token on every decode. This holds some fifteen names.
_MAX_LIST_CHARS = 160
_MAX_ENTRY_CHARS = 40


@dataclass(frozen=True)
class Vocabulary:
    """Give the most relevant first: only the head of a long list is used."""

    names: tuple[str, ...] = ()
    """The live agents' names, for commands."""
    terms: tuple[str, ...] = ()
    """The indexed projects' own words, for meetings."""


def build_prompt(vocabulary: Vocabulary, language: str) -> str:
    names = _listed(re.sub(r"[_-]", " ", name) for name in vocabulary.names)
    # English words in the prompt would pull another language towards English.
    if names and language == "en":
        names = f"Agents: {names} {_VERBS}"
    return f"{_listed(vocabulary.terms)} {names}".strip()


def _listed(entries: Iterable[str]) -> str:
    kept: list[str] = []
    for entry in entries:
        # A window's name can hold anything, even the text of one of Whisper's control tokens.
        words = " ".join(re.findall(r"\w+(?:[.'-]\w+)*", entry[:_MAX_ENTRY_CHARS]))
        if len(", ".join([*kept, words])) > _MAX_LIST_CHARS:
            break
        if words and words not in kept:
            kept.append(words)
    return f"{', '.join(kept)}." if kept else ""
