"""Scoring how much a sentence of a reply is news to its reader, rather than an account of the work done."""

import re

_SIGNS = [
    (weight, re.compile(pattern, re.IGNORECASE | re.VERBOSE))
    for weight, pattern in [
        # Something is absent or amiss.
        (2, r"\b(?:no|not|never|cannot|neither|only|without|\w+n't)\b"),
        (
            3,
            r"""\b(?:errors?|exceptions?|exit(?:s|ed)|miss(?:ing|es)|skip(?:ped|s)|wrong\w*|worse|slower|hang(?:s|ing)
            |leak\w*|los[te]|corrupt\w*|vulnerab\w+|expos\w+|insecure|unsafe|risk\w*|bugs?|flak\w+|stale|expired|invalid
            |incorrect\w*|mismatch\w*|refus\w+|throws?|times?\ out|left\ out|gave\ up|too\ \w+|blank|empty)\b""",
        ),
        # It goes against what was expected, or is left for later.
        (2, r"\b(?:but|though|although|except|instead|despite|still|yet|for\ now|until|anyway)\b"),
        # It gives a cause or a consequence.
        (2, r",\ (?:so|since|which)\b|\b(?:because|due\ to|means|introduced|caus\w+|explains?)\b"),
        # It judges.
        (
            3,
            r"\b(?:best|better|worst|wins|recommend\w*|suggest|should|i'd|go\ with|safest|simplest|fastest|cheapest)\b",
        ),
        # It reports a discovery, or asks.
        (4, r"\b(?:noticed|discovered|spotted|reali[sz]ed|i\ found|ended\ up|assum(?:ed|ing))\b|\?$"),
        (1, r"\byour?\b"),
        (1, r"\d"),
        # It tells of routine, or that all is as it was.
        (-2, r"^(?:first,?\ |then\ |next,?\ )?i(?:'ve|\ have)?\ (?:also\ |then\ )?(?!skip)\w+ed\b"),
        (-2, r"\b(?:docs?|documented|readme|changelog|runbook|comments?|lint\w*|saved|attached|logged)\b"),
        (-4, r"\b(?:unchanged|as\ before|fine|no\ (?:\w+\ )?(?:changes?|difference|errors?|issues?|problems?))\b"),
    ]
]
# The score at which a sentence counts as news: one strong sign and a weak one, or two fair ones.
NEWS = 4
# A sentence that scores less owes its score mostly to its position, and is not worth showing.
DETAIL = 2
_LEAD_WORDS = 9


def salience(sentence: str, *, opens_paragraph: bool, place: float) -> float:
    """Score a sentence. `place` runs from 0 to 1; later scores higher, as agents give results after their steps."""
    # Short lines get no bonus for opening a paragraph: they are usually list items, and so details.
    leads = opens_paragraph and len(sentence.split()) >= _LEAD_WORDS
    return sum(weight for weight, sign in _SIGNS if sign.search(sentence)) + (1 + 2 * place if leads else place)
