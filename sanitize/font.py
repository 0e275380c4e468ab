"""How wide the glasses draw each character."""

# The text box is 568 px inside its padding; the spare 8 px keep the firmware from wrapping a line again.
LINE_PX = 560

# Each width is the glyph's largest advance before any other, so kerning only makes a line narrower.
_GLYPHS_BY_PX = {
    4: "!':",
    5: ",.;il|",
    6: ' "I',
    7: "()[",
    8: "*/\\]jrt",
    9: "1J_{}",
    10: "+-<=>L^fkz",
    11: "EFbceghnopqs",
    12: "0235689?BCDGKOPQRSTUaduvxy",
    13: "$47HNZ",
    14: "%AVXY",
    15: "#",
    16: "&Wmw~",
    17: "@M",
}
_PX_BY_GLYPH = {ord(glyph): px for px, glyphs in _GLYPHS_BY_PX.items() for glyph in glyphs}
_PX_BY_BYTE = bytes(_PX_BY_GLYPH.get(byte, max(_GLYPHS_BY_PX)) for byte in range(256))


def advances_px(text: str) -> bytes:
    return text.encode("ascii", "replace").translate(_PX_BY_BYTE)


def width_px(text: str) -> int:
    return sum(advances_px(text))
