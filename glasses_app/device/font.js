// The lens and its one font, in pixels.

export const LENS_WIDTH = 576;
export const LENS_HEIGHT = 288;
export const LINE_HEIGHT = 27;
export const PADDING = 4;
export const HEADER_HEIGHT = LINE_HEIGHT + 2 * PADDING;
// The width that the bridge wraps at.
const LINE_WIDTH = 560;

const GLYPHS_BY_WIDTH = {
  4: "!':",
  5: ",.;il|",
  6: " \"I",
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
};

const WIDTHS = new Map(
  Object.entries(GLYPHS_BY_WIDTH).flatMap(([width, glyphs]) => [...glyphs].map((glyph) => [glyph, Number(width)])),
);

/** @param {string} line */
export const widthOf = (line) => [...line].reduce((sum, glyph) => sum + (WIDTHS.get(glyph) ?? 0), 0);

/**
 * The words of `text` that fit one line, less any character that the lens cannot draw.
 * @param {string} text
 */
export function fitLine(text) {
  const words = [...text].filter((glyph) => WIDTHS.has(glyph)).join("").split(" ");
  while (widthOf(words.join(" ")) > LINE_WIDTH) words.pop();
  return words.join(" ");
}
