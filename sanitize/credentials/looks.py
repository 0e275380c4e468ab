"""Grades how much a value looks like a credential, whatever stands around it."""

import re
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise

MASK = "[secret]"


class Look(IntEnum):
    """From least to most like a credential. The looser a value's tie to its label, the higher it must rank."""

    NOTHING = 0
    """A placeholder, a reference, a path or a message."""
    NAME = 1
    """A variable, a type or a word that often follows "password": `self.secret`, `required`."""
    WORD = 2
    """`swordfish`, `correct horse battery`."""
    MIXED = 3
    """`hunter2`, but also `release-2024`."""
    STRONG = 4
    """Made to pass a password policy: `Summer2024!`."""
    HASH = 5
    """Generated, but so are commits, digests and ids."""
    RANDOM = 6
    NEVER = 7
    """No value ranks this high."""


# Each letter, then those that often follow it. These 300 pairs make up 96% of the words in Python's own library.
_FOLLOWERS = """abcdfgiklmnprstuvwxy babceijlorsuy cacdehiklmorstuy dadeilorstu eabcdefgiklmnopqrstvwxy faefilorstu
gaeghilnorsu haeiort iabcdefglmnoprstvxz jeu kaeils lacdeilopstuy mabdeilmopsu nacdefgiklnopstuvy oabcdfgiklmnoprstuvw
padehiloprstuy qu rabcdefgiklmnoprstuvwy sacefghiklmopstuy tabcdefhilmnoprstuwy uabcdefgilmnoprst vaeio waehinors
xceipt yeinpst zei"""
_USUAL_PAIRS = frozenset(row[0] + follower for row in _FOLLOWERS.split() for follower in row[1:])
# Of neighbouring pairs of characters, about 0.7 are odd (unusual) in a generated value and under 0.2 in a name.
_ODD_SHARE = 0.33
# Of small letters alone, 0.55 are odd by chance and 0.04 in words.
_ODD_SHARE_OF_LETTERS = 0.2
# Only this much of a value is graded, which bounds the work for each label.
_SAMPLE_CHARS = 96

_PLACEHOLDER = re.compile(
    r"""\$\{ | \$\( | \{\{ | \{% | <% | [#]\{ | %\(\w+\) | <[\w ./|:-]*(?:>|$)
    | \{[\w.\[\]'"!:()]*\}? $ | \[[\w ]*\]?$
    | %\w+%$ | %\w$ | \$\d$ | \$env: | __\w+__$ | @\w+@$ | \W*$ | .*(?:\*{3}|\.{3}|…|[xX]{5}|\[secret\]) | [xX]{3,4}$
    | [a-z][a-z\d+]*:// | arn: | (?:sha\d+|md5): | \d{4}-\d\d-\d\d | v?\d+(?:\.\d+)+(?:[-+][a-z\d.]+)?$
    | \d{1,4}(?:[smhdk]|ms|min|px|[KMG]i?B?)$ | [\w.+-]+@[a-z\d-]+(?:\.[a-z\d-]+)*\.[a-z]{2,6}$
    | .*(?:\\[wsdbWS]|\(\?[:P=!<i]|\[\w?(?:a-z|A-Z|0-9)|\.\*|\[\^) | (?:[\w\[\]]*\|){3}
    | (?:[^\\]*+\\[^\w"'\\]){2} | [#][\da-fA-F]{6}$ | --[a-z] | -[a-zA-Z]$ | !(?:Ref|Sub|vault|secret)\b
    | (?i:your[_ -]
      | (?:none|null|nil|true|false|undefined|yes|no|on|off|n/a|[01]|password|secret|token|redacted|string\??)$
      | (?:utf|base|sha|md|aes|[her]s|oauth|argon|pbkdf|u?int|float|bytes|[uif])-?\d{1,3}(?:id)?$)""",
    re.X,
)
_VARIABLE = re.compile(r"\$[A-Za-z_]\w*(?:$|[/:.\[-])")
_PATH = re.compile(
    r"""@?(?:\.{1,2}/|~/|/[a-z_.][a-z\d_.-]*(?:/|$)|/Users/|[A-Z]:\\|\$[A-Z_]{3,}/)
    | [\w./@-]+\.(?:txt|pem|key|json|ya?ml|toml|env|py|[jt]sx?|go|rs|md|sh|cfg|conf|ini|log|csv|sql\w*|db|gz|zip|crt
      |p12|pfx|jks|gpg|enc|html|png|jpe?g|pdf|com|org|net|io)(?::\d+)*$""",
    re.X,
)
_HASH = re.compile(r"(?:0x)?(?:[\da-f]{12,}|[\dA-F]{12,})|(?i:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})")
_CODE = re.compile(r"[*&!@:]{0,2}[A-Za-z_]\w*(?:(?:[?!]?\.|::|->)[A-Za-z_]\w*)*(?:[(\[].*|<[A-Za-z&].*)?")
_CAMEL_CASE = re.compile(r"(?:[A-Z]?[a-z]{3,12}+|[._-]|(?<=[a-z]{3})(?:8|16|32|64|2)(?=[A-Z]))++")
_TYPE = re.compile(r"\([a-z]+|[A-Z]\w*[a-z](?:Key|Token|Secret|Password)[A-Za-z]*(?:\$\d)?")
SYLLABLE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
# The name and version under which a store keeps a secret, as in `db-password:latest`.
_STORED_UNDER = re.compile(r"[a-z]+(?:[-_][a-z]+)+:(?:[a-z]+|\d{1,3})")
_CHOSEN = re.compile(r"[A-Za-z]+\d+[A-Za-z\d]*|[A-Za-z_]+\d\d\w*")
_ABOUT_SECRETS = re.compile(r"(?i:pass(?:w|ph)|secret|token|key|credential)")
_STRONG = re.compile(
    r"""(?=.{8})(?=.*[A-Za-z]{2})
    (?: (?=.*\d).*[!@#$%^&*?] | (?=.*[A-Z]).*[a-z][_-]?\d{2,}$ | (?=.*[A-Z]).*[A-Za-z]\d[a-z]+[A-Z\d_-].*\d
      | (?=.*[A-Z]).*[a-z][!@#$%^&*] | .*[a-z]\d[a-z]+\d[a-z] | [A-Z][a-z]+(?:-\w+)*-\w*\d )""",
    re.X,
)
_ORDINARY_WORD = re.compile(
    r"""\w+(?:ed|ing|ly|ble|ive|al|ent|ect|ion|ory|ary|less|ure|id)|\w{1,4}|(?:password|secret|token|key)s?|bytes|wrong
    |empty|blank|short|strong|right|there|reset|known|unknown|hidden|given|shown|taken|stolen|written|unset|stale|again
    |below|above|public|private|plain|plaintext|bcrypt|input|ready|broken|chosen|forgotten|simple|unique|random|field
    |mismatch|error|value|default|boolean|number|object|await|first|today|later|change|login|manager|policy|prompt
    |integer|varchar|return|raise|break|continue|inherit|\w+(?:-\w+)*-\w+(?:ed|ing|ive|ty|ic)""",
    re.I | re.X,
)
FUNCTION_WORD = re.compile(
    r"\b(?:the|an?|is|are|was|be|to|of|for|in|on|or|and|not|no|if|with|must|your?|this|that|it|as|at|by|from)\b", re.I
)


def look_of(value: str, *, quoted: bool = False) -> Look:
    """Grade a value. An unquoted one may be code, such as a variable's name, and can rank lower."""
    return _look_of(value[:_SAMPLE_CHARS], quoted)


@lru_cache(maxsize=4096)
def _look_of(value: str, quoted: bool) -> Look:
    # These marks begin code and placeholders, but a password may begin with one too.
    if re.fullmatch(r"[<\[{!*&@:]\w+", value) and (rest := _look_of(value[1:], quoted)) >= Look.STRONG:
        return rest if rest is Look.STRONG else Look.RANDOM
    if _PLACEHOLDER.match(value) or _PATH.match(value):
        return Look.NOTHING
    if len(words := value.split()) > 1:
        return _look_of_phrase(value, words)
    if _HASH.fullmatch(value) and not value.isdigit():
        return Look.HASH
    if is_random(value):
        return Look.RANDOM
    if _VARIABLE.match(value) and (value.isupper() or not _CHOSEN.fullmatch(value[1:])):
        return Look.NOTHING
    if re.fullmatch(r"[\w.-]+(?:/[\w.:-]*)+", value) and not _STRONG.match(value):
        return Look.NOTHING
    if _STORED_UNDER.fullmatch(value) and _ABOUT_SECRETS.search(value):
        return Look.NOTHING
    return _look_of_word(value, quoted)


def _look_of_word(value: str, quoted: bool) -> Look:
    is_simple = value.isalpha() and value[1:].islower()
    if not quoted and _TYPE.fullmatch(value):
        return Look.NAME
    if value.isalpha() and len(value) >= 8 and len(value) < 2.6 * len(SYLLABLE.findall(value)):
        return Look.MIXED  # It is too short to show as random, but no name changes case so often.
    if _CODE.fullmatch(value) and not is_simple and not _CHOSEN.fullmatch(value):
        if value.isidentifier() and _ABOUT_SECRETS.search(value):
            return Look.NAME if value.islower() or value.isalpha() else Look.NOTHING
        if not quoted:
            return Look.NAME
    if _STRONG.match(value):
        return Look.STRONG
    if value.isdigit():
        return Look.WORD if len(value) >= 4 else Look.NOTHING
    if len(value) >= 6 and re.search(r"\d|.[!@#$%^*]", value):
        return Look.MIXED
    return Look.NAME if _ORDINARY_WORD.fullmatch(value) else Look.WORD


def _look_of_phrase(phrase: str, words: list[str]) -> Look:
    is_sentence = FUNCTION_WORD.search(phrase) and not phrase.islower()
    return Look.NOTHING if is_sentence or _ABOUT_SECRETS.search(phrase) or words[-1].endswith(":") else Look.WORD


def is_random(value: str) -> bool:
    """Whether neighbouring characters go together as seldom as by chance, unlike in words, names and dates."""
    if not value.islower() and _CAMEL_CASE.fullmatch(value):
        return False
    is_mixed = value.isalnum() and not value.islower() and not value.isupper()
    if is_mixed and len(value) >= 8 and len(SYLLABLE.findall(value[:_SAMPLE_CHARS])) >= max(5, len(value) / 2.1):
        return True
    odd = pairs = 0.0
    for first, second in pairwise(value[:_SAMPLE_CHARS]):
        if first in "_-./:=" or second in "_-./:=":
            continue
        pairs += 1
        if first.isalpha() and second.isalpha():
            if first.islower() and second.isupper():
                odd += 0.8
            elif first.isascii() and second.isascii() and (first + second).lower() not in _USUAL_PAIRS:
                odd += 1
            elif first.isupper() and second.islower():
                odd += 0.2
        elif first.isalnum() and second.isalnum():
            odd += 0.7 * (first.isdigit() != second.isdigit())
        elif first not in "()[]\"'," and second not in "()[]\"',":
            odd += 0.5
    if len(value) >= 12 and value.isalpha() and value.islower():
        return odd >= max(_ODD_SHARE_OF_LETTERS * pairs, 3)
    # A short name needs only one abbreviation to look odd, so it must be odd throughout.
    return pairs >= 7 and odd >= max(_ODD_SHARE * pairs, 3.8)
