"""What kind of amount a question asks for, and whether a line gives one."""

import re
from enum import StrEnum

from bridge.evidence.terms import terms, word_set


class Amount(StrEnum):
    DURATION = "duration"
    FREQUENCY = "frequency"
    MONEY = "money"
    NUMBER = "number"


# The noun must end its phrase: "what's the timeout policy" wants no number.
_WHAT_IS = r"\bwhat(?:'s| is| are| was)\b.{{0,60}}\b(?:{})s?\b(?=\W*$| (?:of|for|on|in|at|per|to|set|we|when|by|\())"
_ASKS = {
    Amount.MONEY: re.compile(
        r"\bhow much\b.{0,60}\b(?:cost|pay|paid|spend|charge)s?\b|" + _WHAT_IS.format("cost|price|fee|salary"), re.I
    ),
    Amount.FREQUENCY: re.compile(r"\bhow (?:often|frequently)\b|" + _WHAT_IS.format("interval"), re.I),
    Amount.DURATION: re.compile(
        r"\bhow (?:long(?! can\b.{0,40}\bbe\b)|soon|quickly)\b|"
        + _WHAT_IS.format("time ?out|ttl|delay|latency|duration"),
        re.I,
    ),
    Amount.NUMBER: re.compile(
        r"\bhow (?:many|much|long|big|large|old|fast)\b"
        r"|\bwh(?:at|ich) (?:port|version|percent\w*|(?:status|exit) code)\b"
        r"|\bwhat(?:'s| is| are| was)\b.{0,20}\b(?:max|maximum|min|minimum)\b|"
        + _WHAT_IS.format("limit|size|rate|port|threshold"),
        re.I,
    ),
}
# These words only say which amount is wanted, so an answer need not repeat them: "$9" answers "pay".
FRAMING_WORDS = word_set("""
    cost costs pay paid spend price times default often frequently soon quickly large old fast number amount limit
""")
# "How long does it stay around?" is answered by its TTL.
LIFETIME_TERMS = frozenset(terms("keep stay last valid retain around expire ttl retention lifetime age").split())

_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*"
_DATE = re.compile(rf"\b\d\d?:\d\d\b|\b\d{{4}}-\d\d(?:-\d\d)?\b|\b\d\d?(?:st|nd|rd|th)? {_MONTH}\b|\b{_MONTH} \d+\b")
_SPELLED = (
    r"two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|(?:twen|thir|for|fif|six|nine)ty|hundred"
)
_UNIT = r"(?:(?:milli)?second|sec|ms|minute|min|hour|hr|day|night|week|sprint|month|quarter|year)s?"
_SPAN = rf"(?:\d|\b(?:{_SPELLED}|one|an?(?! second \w)))[ -]?(?:\w+ )?{_UNIT}\b|\d ?[smhd]\b"
_GIVES = {
    Amount.MONEY: re.compile(r"[$€£¥₹] ?\d|\b(?:USD|EUR|GBP|CHF)\b|\b(?:dollars?|euros?|pounds?|cents?|free)\b", re.I),
    Amount.DURATION: re.compile(rf"{_SPAN}|\b(?:forever|indefinitely|until)\b", re.I),
    Amount.FREQUENCY: re.compile(
        rf"{_SPAN}|\b(?:every|each|per|once|twice|(?:hour|dai|night|week|month|quarter|year|annual)ly)\b", re.I
    ),
    # Not the digits of a name, such as HTTP/2, UTF-8 or RFC 9110, and not a bare zero, which mostly means "off".
    Amount.NUMBER: re.compile(
        rf"(?<![\w./#\[-])(?<!RFC )v?(?!0\b(?!\.\d))\d|\b(?:{_SPELLED}|twice|(?:only|just|most|least) one)\b", re.I
    ),
}
_NUMERIC_VALUE = re.compile(r"(?<![\w.%{-])(?<!\w\[)-?\.?\d|^\W*(?:none|null|nil|inf\w*)\W*$", re.I)
_NAMES_A_DURATION = re.compile(
    r"\b(?:s|ms|millis?|\w*sec(?:ond)?s?|min(?:ute)?s|hours?|days?|weeks?|time\w*|ttl|interval|delay|age|period|window"
    r"|expir\w+|duration|deadline|wait|every|retention|backoff|cron|schedule|alive|keepalive)\b"
)
_WHEN = re.compile(
    r"\d|\b(?:\w*day|\w+ly|tomorrow|tonight|noon|midnight|morning|evening|spring|summer|autumn|winter|next|last|every"
    rf"|each|when(?:ever)?|if|once|after|before|until|during|as soon as|on|at|(?-i:{_MONTH})|{_UNIT})\b",
    re.I,
)


def amount_asked(question: str) -> Amount | None:
    return next((amount for amount, pattern in _ASKS.items() if pattern.search(question)), None)


def states(sentence: str, amount: Amount) -> bool:
    """Whether the sentence gives such an amount. Dates and times of day answer "when", so they do not count."""
    return _GIVES[amount].search(_DATE.sub("", sentence)) is not None


def says_when(sentence: str) -> bool:
    """Whether it holds a time or a condition."""
    return _WHEN.search(sentence) is not None


def sets(name_words: list[str], value: str, amount: Amount) -> bool:
    """Whether a setting holds such an amount."""
    if _NUMERIC_VALUE.search(value) is None:
        return False
    if amount not in (Amount.DURATION, Amount.FREQUENCY):
        return True
    return _NAMES_A_DURATION.search(" ".join(name_words)) is not None or states(value, amount)
