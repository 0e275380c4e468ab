"""Cuts drawable text into lines and pages that fit the lens."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, islice

from sanitize.font import LINE_PX, advances_px, width_px

CARD_CHARS = 300
_ELLIPSIS = "..."

# A sentence end earlier than this share of the room would waste most of a page.
_MIN_FILL = 0.3

_SENTENCE_END = re.compile(r"""(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!^\d)(?<!^\d\d)[.!?]["')\]]?(?= )|(?=\n)""", re.M)
_NUMBER = re.compile(r"-?\d+(?:(?:[.,:]|e[-+]?)\d+)*%?")
_JOINT = re.compile(r"[/_=&,;:.-]")
_VISIBLE = re.compile(r"\S")


def wrap(text: str) -> list[str]:
    """The lines that `text` takes on the lens. Its own newlines are kept."""
    return [text[start:end] for start, end in _line_spans(text)]


def paginate(text: str, lines: int = 9) -> list[str]:
    """One or more pages of at most `CARD_CHARS` characters and `lines` lines. Only space between them is dropped."""
    if lines < 1:
        raise ValueError(f"a page needs at least one line, not {lines}")
    text = text.rstrip()
    pages = []
    start = 0
    while visible := _VISIBLE.search(text, start):
        window = text[visible.start() : visible.start() + 2 * CARD_CHARS]
        *_, (_, room) = islice(_line_spans(window), lines)
        end = _cut_at_sentence(window, min(room, CARD_CHARS))
        pages.append(window[:end].rstrip())
        start = visible.start() + end
    return pages or [""]


def clip(text: str, limit: int) -> str:
    """`text` if it has at most `limit` characters, otherwise its beginning and "..."."""
    if len(text) <= limit:
        return text
    if limit <= len(_ELLIPSIS):
        return _ELLIPSIS[: max(limit, 0)]
    return _trail_off(text, _cut_at_sentence(text, limit - len(_ELLIPSIS)))


def fit_line(text: str, px: int = LINE_PX) -> str:
    """`text` on one line no wider than `px`, ending in "..." if it had to be cut."""
    line = text.replace("\n", " ")
    if width_px(line) <= px:
        return line
    room_px = px - width_px(_ELLIPSIS)
    if room_px < 0:
        return ""
    room = bisect_right(list(accumulate(advances_px(line[:px]))), room_px)
    return _trail_off(line, _cut_at_word(line, room))


def _trail_off(text: str, cut: int) -> str:
    number = _NUMBER.match(text)
    if number and cut < number.end():  # Half a number would be read as a smaller one.
        return _ELLIPSIS
    return text[:cut].rstrip(" \n.,;:") + _ELLIPSIS


def _line_spans(text: str) -> Iterator[tuple[int, int]]:
    offset = 0
    for paragraph in text.split("\n"):
        edges_px = [0, *accumulate(advances_px(paragraph))]
        start = 0
        while True:
            room = bisect_right(edges_px, edges_px[start] + LINE_PX) - 1 - start
            end = start + _cut_at_word(paragraph[start : start + 2 * room + 1], room)
            yield offset + start, offset + start + len(paragraph[start:end].rstrip())
            if not (visible := _VISIBLE.search(paragraph, end)):
                break
            start = visible.start()
        offset += len(paragraph) + 1


def _cut_at_sentence(text: str, room: int) -> int:
    if len(text) <= room:
        return len(text)
    ends = [end.end() for end in _SENTENCE_END.finditer(text, 0, room + 1) if room * _MIN_FILL <= end.end() <= room]
    return ends[-1] if ends else _cut_at_word(text, room)


def _cut_at_word(text: str, room: int) -> int:
    if len(text) <= room:
        return len(text)
    space = max(text.rfind(" ", 0, room + 1), text.rfind("\n", 0, room + 1))
    return space if space > 0 else _cut_inside_word(text, room)


def _cut_inside_word(word: str, room: int) -> int:
    """Cuts after a joint such as a slash if there is one, and inside a number only if it alone fills the room."""
    in_number = {at for number in _NUMBER.finditer(word, 0, 2 * room) for at in range(number.start() + 1, number.end())}
    after_joints = [joint.end() for joint in _JOINT.finditer(word, room // 2, room)]
    return next((at for at in (*reversed(after_joints), *range(room, 0, -1)) if at not in in_number), room)
