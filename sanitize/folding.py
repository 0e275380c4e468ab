"""Folds any script and symbol to the ASCII that the glasses draw."""

import re
import unicodedata
from functools import lru_cache

from unidecode import unidecode

from sanitize.currencies import spell_currencies

# Symbols that carry meaning, or that Unidecode spells in a way that misleads.
_SPELLINGS = {
    "✓✔✅☑🗸": " ok ",
    "✗✘❌✖❎✕": " failed ",
    "⚠": " warning ",
    "⛔🚫🛑": " blocked ",
    "☒": "[x]",
    "☐": "[ ]",
    "→⇒⟶➜➔➡↦": "->",
    "←⇐⟵⬅": "<-",
    "↔⇔": "<->",
    "↑⬆": " up ",
    "↓⬇": " down ",
    "—―": " - ",
    "•·‣◦∙⋅": "-",
    "×": "x",
    "≈∼": "~",
    "≠": "!=",
    "≤": "<=",
    "≥": ">=",
    "−": "-",
    "±": "+/-",
    "∞": "inf",
    "°": " deg ",
    "µμ": "u",
    "²": "^2",
    "³": "^3",
    "⁻": "^-",
    "❯›": ">",
    "`": "'",
    "\t": " ",
    "\r\v\f\x85\u2028\u2029": "\n",
}
_SPELLING = {symbol: spelling for symbols, spelling in _SPELLINGS.items() for symbol in symbols}

_UNDRAWABLE = re.compile(r"[^\n -_a-~]")
# Controls, zero-width characters, accents and lone surrogates.
_INVISIBLE_CATEGORIES = {"Cc", "Cf", "Mn", "Me", "Cs"}
# "✗ failed" says it once.
_REDUNDANT_MARK = re.compile(r"[✓✔✅✗✘❌✖⚠](?=\ufe0f? {0,3}(?:ok|pass|fail|error|warn|success|done))", re.I)


def fold(text: str) -> str:
    """`text` in drawable characters and newlines. Emoji and box drawing become spaces."""
    if not text.isascii():
        text = spell_currencies(_REDUNDANT_MARK.sub("", text))
    return _UNDRAWABLE.sub(_fold_match, text.replace("\r\n", "\n"))


def _fold_match(match: re.Match[str]) -> str:
    folded = _fold_character(match[0])
    return folded.rstrip(" ") if match.string.startswith((".", ",", ":", ")"), match.end()) else folded


@lru_cache(maxsize=4096)
def _fold_character(character: str) -> str:
    if character in _SPELLING:
        return _SPELLING[character]
    category = unicodedata.category(character)
    if category in _INVISIBLE_CATEGORIES:
        return ""
    # Braille cells are spinners, not letters, and fall under "So" with the emoji and the boxes.
    if category in {"So", "Co", "Cn"}:
        return " "
    return _UNDRAWABLE.sub("", unidecode(character).replace("`", "'"))
