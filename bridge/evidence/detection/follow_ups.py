"""Questions that lean on the one before, and turns that hold two questions.

A follow-up is written with what it leans on in brackets: "Where is that tested (payment retry)".
"""

import re
from collections.abc import Sequence

from bridge.evidence.detection import spoken
from bridge.evidence.terms import stem, words

CARRIED_WORDS = 6

_POINTER = re.compile(
    r"\b(?:it|its|they|them|their)\b|(?<!is )(?<!are )\bthere\b"
    r"|\b(?:that|this|those|these)\b(?= \w+ed\b| (?:one|set|for|in|do|work|happen|live|mean|come)\b|(?: \w+)?\W*$)"
    r"|(?:(?<=^is )|(?<=^are )|(?<=^does )|(?<=^was ))(?:that|those)\b",
    re.IGNORECASE,
)
# "And for writes?" keeps the earlier question, and changes only what it is about.
_ELLIPSIS = re.compile(
    r"(?:what|how) about\b\s*|(?=(?:for|in|on|with|the|over|under|at)\b(?! (?:which|what))[^,]*$)", re.I
)
_BARE = re.compile(r"(?:wh(?:o|en|ere|y)|how(?: long| many| much| often)?|since when|by whom)\W*", re.IGNORECASE)
_CARRIED = re.compile(r"(.*\S) \(([^()]*)\)\W*", re.DOTALL)
_SECOND_QUESTION = re.compile(r"(?<=\?)\s+|,? and (?:also )?(?=(?:wh|how|is |are |do |does |did |can ))", re.IGNORECASE)


def following(said: str, earlier: str, topic: Sequence[str]) -> str:
    """`said`, with the earlier question or its topic added if it leans on them."""
    asked = spoken.without_openers(said)
    if earlier and _ELLIPSIS.match(asked) and (asked != said or "about" in words(asked)[:2]):
        return f"{said.rstrip('?.')} ({earlier.replace('(', '').replace(')', '').rstrip('?.')})"
    own = set(map(stem, spoken.topic_words(asked)))
    carried = [word for word in topic if stem(word) not in own]
    is_continued = len(own) <= 1 if said.lower().startswith("and ") else _BARE.fullmatch(asked)
    return f"{said.rstrip('?.')} ({' '.join(carried)})" if carried and (is_continued or _points_back(asked)) else said


def after(earlier: str, said: str) -> str:
    """As `following`, where `earlier` is the question before, which may itself have been a follow-up."""
    topic = spoken.topic_words(spoken.tidy(split(earlier)[1] or earlier))[-CARRIED_WORDS:]
    completed = following(spoken.tidy(said), leaned_on(earlier), topic)
    return completed if split(completed)[1] else said


def leaned_on(earlier: str) -> str:
    """The question that "and for writes?" repeats: the one before, or the one which that in turn repeated."""
    said, carried = split(earlier)
    said = spoken.without_openers(spoken.tidy(said))
    return carried if carried and _ELLIPSIS.match(said) else standalone(said, carried)


def split(question: str) -> tuple[str, str]:
    """What was said, and what was carried over from the question before."""
    found = _CARRIED.fullmatch(question)
    return (found[1], found[2]) if found else (question, "")


def standalone(said: str, carried: str) -> str:
    """One question that needs no other, as near as words can be moved to make it so."""
    if not carried:
        return said
    if ellipsis := _ELLIPSIS.match(said):
        return f"{carried}, {said[ellipsis.end() :]}?"
    said = said.rstrip("?")
    rewritten, count = _POINTER.subn(lambda _: carried, said, count=1)
    return f"{rewritten if count else f'{said} for {carried}'}?"


def questions_in(turn: str) -> list[str]:
    """The turn's two questions if it holds two, the second as a follow-up of the first. Otherwise the turn itself."""
    asked = [
        each
        for each in _SECOND_QUESTION.split(turn)
        if (tidied := spoken.tidy(each)) and spoken.question_start(tidied) is not None
        if not spoken.is_small_talk(tidied) and len(words(tidied)) > 2
    ][-2:]
    if len(asked) < 2 or not spoken.topic_words(asked[0]) or split(turn)[1]:
        return [turn]
    return [asked[0], after(asked[0], asked[1])]


def without_it(question: str) -> str | None:
    """The follow-up as it was said, if its "it" may as well be the whole project: "what port does it listen on"."""
    said, carried = split(question)
    return said if carried and re.search(r"\b(?:does|is|can|will) it \w", said, re.IGNORECASE) else None


def _points_back(said: str) -> bool:
    pointer = _POINTER.search(said)
    if pointer is None:
        return False
    before, word = spoken.topic_words(said[: pointer.start()]), pointer[0].lower()
    # In "how does it handle cookies", "it" is the whole project and the topic is still to come.
    after_verb = " ".join(said[pointer.end() :].split()[1:])
    if word in ("it", "they") and spoken.topic_words(after_verb):
        return False
    # In "how long does the worker keep its lock", the sentence itself says what "it" is.
    return len(before) <= (0 if word in ("its", "their") else 2 if word in ("that", "those") else 1)
