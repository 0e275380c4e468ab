"""The short query that a web search sends."""

from bridge.evidence.detection.spoken import REQUEST, says_something, tidy, without_openers
from sanitize import MASK, redact

# A query, not a passage of what was said. Brave itself takes 50 words and 400 characters.
_MOST_WORDS = 12
_LONGEST_WORD = 30
_CHANGES_MEANING = frozenset({"not", "no", "without"})


def typed_query(text: str) -> str:
    """The wearer's own words, less any secret, and less the marks that SearXNG reads as its own commands."""
    cleaned = (word.lstrip("!:<").rstrip("?,.") for word in redact(text).split() if MASK not in word)
    return " ".join([word for word in cleaned if 0 < len(word) <= _LONGEST_WORD][:_MOST_WORDS])


def derived_query(question: str) -> str:
    """Only the words that say what a question is about."""
    spoken = REQUEST.sub(" ", without_openers(tidy(redact(question)))).split()
    bare = ((word, word.lower().strip("?!,.").partition("'")[0]) for word in spoken)
    return typed_query(" ".join(word for word, key in bare if says_something(key) or key in _CHANGES_MEANING))
