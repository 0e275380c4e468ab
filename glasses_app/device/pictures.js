// The bridge's frame plus what only this device knows: that it is not paired, has no link, or has a fault.

import { fitLine } from "./font.js";

/** @import { Frame, LinkState, Picture } from "../types.js" */

const HOW_TO_PAIR = [
  "On your computer, run:",
  "    g2hud pair",
  "Then type its code into g2hud on your phone.",
  "",
  "Double tap to exit.",
].join("\n");

const NO_BRIDGE = [
  "The bridge does not answer. On your computer, run:",
  "    g2hud serve",
  "and check that the phone is on its network or VPN.",
  "",
  "Double tap to exit.",
].join("\n");

/**
 * @param {LinkState} state
 * @param {Frame | null} frame
 * @param {boolean} talking
 * @returns {Picture}
 */
function withLinkState(state, frame, talking) {
  if (state === "unpaired") return { header: "g2hud: not paired", body: HOW_TO_PAIR, menu: [] };
  if (!frame && state === "lost") return { header: "g2hud: link lost", body: NO_BRIDGE, menu: [] };
  if (!frame) return { header: "g2hud: connecting", body: "", menu: [] };
  const { header, body, menu } = frame;
  if (state !== "lost") return { header, body, menu };
  // A command waits out a short outage, so the wearer should go on talking.
  if (talking) return { header: "link lost | mic on", body: frame.listening ? body : "", menu };
  // Otherwise the microphone closes with the link, so its sign and captions would be untrue.
  if (frame.listening || frame.meeting) return { header: "link lost", body: frame.listening ? "" : body, menu };
  return { header: fitLine(header ? `link lost | ${header}` : "link lost"), body, menu };
}

/**
 * @param {LinkState} state
 * @param {Frame | null} frame
 * @param {boolean} talking whether a command is being recorded
 * @param {string} [notice] takes the header's place
 * @returns {Picture}
 */
export function compose(state, frame, talking, notice) {
  const picture = withLinkState(state, frame, talking);
  return notice ? { ...picture, header: fitLine(notice) } : picture;
}
