"""Taking the markup out of Markdown, reStructuredText and doc comments, while every line keeps its number."""

import html
import re

_WITHDRAWN = re.compile(r"<!--.*?-->|<(del|s|strike)>.{0,500}?</\1>|(?<!~)~~(?=[^\s~])[^~]{1,500}~~(?!~)", re.DOTALL)
_CODE_SPAN = re.compile(r"(?:(?::[\w-]{1,20}){1,2}:)?(?<!`)(``?)~?([^`]{1,300}?)(?:\s<[^<>`]+>)?\1(?!`)_{0,2}")
# Each of these is replaced by its first group.
_WRAPPED = (
    re.compile(r"()!\[[^\[\]]*\](?:\([^()]*\)|\[[^\[\]]*\])"),
    re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]]+)\]\]"),
    re.compile(r"\[([^\[\]]*)\](?:\((?:[^()]|\([^()]*\))*\)|\[[\w -]*\])"),
    re.compile(r"\{@\w+ #?([^{}]*)\}"),
    re.compile(r"<(https?://[^<>]+)>"),
    re.compile(r"(?<![\w*])\*{1,3}(?=[^\s*])([^*]{1,300}?)(?<=\S)\*{1,3}(?![\w*])"),
    re.compile(r"(?<!\w)_{1,2}(?=[^\W_]+[ :])([^_]{1,300}?)_{1,2}(?!\w)"),
    re.compile(r"(?<!\S)_([A-Za-z]+)_(?!\w)"),
    re.compile(r"\\([*_<>\[\]#|`-])"),
    re.compile(r"()\[!\w+\]|\{[#:][^{}]*\}|\\(?=\n|$)|(?<!\S):[a-z_]+:(?= )"),
)
_TAG = re.compile(
    r"</?(?:a|b|i|p|br|hr|em|strong|code|tt|sup|sub|kbd|span|div|img|ul|ol|li|h\d|details|summary|table|t[rdh])\b[^<>]*>"
)
_MARKED = re.compile(r"[`*\[<{\\&]|(?<!\w)[_:]")
# Stand-ins for the characters of a code span, so that no rule takes them for markup.
_PLAIN, _HIDDEN = "*_<[\\&", "\ufdd0\ufdd1\ufdd2\ufdd3\ufdd4\ufdd5"
_HIDE, _SHOW = str.maketrans(_PLAIN, _HIDDEN), str.maketrans(_HIDDEN, _PLAIN)


def without_withdrawn(text: str) -> str:
    """Blank what is commented out or struck out."""
    return _WITHDRAWN.sub(lambda found: "\n" * found[0].count("\n"), text)


def from_roff(text: str) -> str:
    """A man page as plain text, in which each option heads its own section."""
    text = re.sub(r"\\(?:f[BIRP]|&|(?=-))", "", text)
    text = re.sub(
        r"^\.(?:TP.*\n(?:\.[BIR]+ )?|S[HS] )", lambda found: "\n" * found[0].count("\n") + "# ", text, flags=re.M
    )
    return re.sub(r"^\.(?:[BIR]+ |.*)", "", text, flags=re.MULTILINE)


def unmarked(text: str) -> str:
    """The words of a paragraph, as its reader sees them. Its line breaks are kept."""
    if not _MARKED.search(text):
        return text
    text = _CODE_SPAN.sub(lambda span: span[2].translate(_HIDE) + _breaks_lost(span, span[2]), text)
    for pattern in _WRAPPED:
        text = pattern.sub(lambda found: (found[1] or "") + _breaks_lost(found, found[1] or ""), text)
    text = _TAG.sub(lambda tag: " " + _breaks_lost(tag, ""), text)
    return "\n".join(html.unescape(line).replace("\n", " ") for line in text.split("\n")).translate(_SHOW)


def _breaks_lost(found: re.Match[str], kept: str) -> str:
    return "\n" * (found[0].count("\n") - kept.count("\n"))
