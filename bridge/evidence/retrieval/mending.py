"""A question's words as Whisper heard them -> as the projects write them."""

from collections.abc import Iterator
from itertools import chain, pairwise

from bridge.evidence.detection import spoken
from bridge.evidence.indexing.index import Index
from bridge.evidence.indexing.lexicon import Lexicon
from bridge.evidence.terms import stem

# Shorter words sound like too many others.
_DISTINCTIVE_SOUND_CHARS = 9


def mended(heard: list[str], index: Index, lexicon: Lexicon) -> list[str]:
    return _mend(_split_compounds(_join_compounds(heard, index, lexicon), index), index, lexicon)


def _join_compounds(heard: list[str], index: Index, lexicon: Lexicon) -> list[str]:
    """Rejoin "blue print" and "item potency", where the projects write one word and never those two."""
    joined = heard[:1]
    for first, second in pairwise(heard):
        whole = None
        if joined[-1] == first and len(first) > 1 < len(second) and spoken.says_something(first):
            if index.occurs(f'"{stem(first + second)}"'):
                whole = first + second
            elif len(first + second) >= _DISTINCTIVE_SOUND_CHARS and not index.occurs(f'"{stem(second)}"'):
                alike = lexicon.homophones(stem(first + second)) if spoken.says_something(second) else []
                whole = next((term for term in alike if term != stem(first)), None)
        if whole and not index.occurs(f'"{stem(first)} {stem(second)}"'):
            # "Time out" may be `timeout`, but "listen on" is seldom `listenOn`, so both readings are kept.
            joined[-1:] = [whole] if spoken.says_something(second) else [first, second, whole]
        else:
            joined.append(second)
    return joined


def _split_compounds(heard: list[str], index: Index) -> list[str]:
    """Split a word such as "keepalive" if the projects write only "keep alive"."""
    split: list[str] = []
    for word in heard:
        is_unknown = spoken.says_something(word) and len(word) < 20 and not index.occurs(f'"{stem(word)}"')
        halves = ((word[:at], word[at:]) for at in range(3, len(word) - 2) if is_unknown)
        split += next((pair for pair in halves if index.occurs(f'"{stem(pair[0])} {stem(pair[1])}"')), (word,))
    return split


def _mend(heard: list[str], index: Index, lexicon: Lexicon) -> list[str]:
    """Replace an unknown word by one that sounds like it and is written near the question's other words."""
    topical = [word for word in heard if spoken.says_something(word) and word not in spoken.LIGHT_WORDS]
    known = [word for word in topical if index.occurs(f'"{stem(word)}"')]
    company = " OR ".join(f'"{stem(word)}"' for word in known)
    mended = {}
    for word in set(topical) - set(known):
        guesses = (
            guess
            for guess in lexicon.sounding_like(word)
            if len(topical) == 1 or (known and index.occurs(f'"{stem(guess)}" AND ({company})'))
        )
        mended[word] = next(chain(guesses, _in_phrases(word, heard, known, index, lexicon)), word)
    return [mended.get(word, word) for word in heard]


def _in_phrases(word: str, heard: list[str], known: list[str], index: Index, lexicon: Lexicon) -> Iterator[str]:
    """Similar words that make a phrase found in the index, even for an everyday word: "charge car" -> "charge card"."""
    at = heard.index(word)
    phrases = [f'"{stem(before)} {{}}"' for before in heard[max(at - 1, 0) : at] if before in known]
    phrases += [f'"{{}} {stem(after)}"' for after in heard[at + 1 : at + 2] if after in known]
    for guess in lexicon.one_sound_off(word) if phrases else ():
        if any(index.occurs(phrase.format(guess)) for phrase in phrases):
            yield guess
