// The lens as the wearer sees it, with a button and a key for each gesture.

import { HEADER_HEIGHT, LENS_HEIGHT, LENS_WIDTH, LINE_HEIGHT, PADDING, widthOf } from "../device/font.js";
import { acts } from "./aim.js";
import { button, el, svg, watch, whenChanged } from "./dom.js";
import { faultLine } from "./faults.js";

/** @import { Choice, Gesture } from "../types.js" */

const BASELINE = 21;

/** @type {{ gesture: Gesture, label: string, key: string, cap: string }[]} */
const GESTURES = [
  { gesture: "tap", label: "Tap", key: "Enter", cap: "Enter" },
  { gesture: "swipe_up", label: "Swipe up", key: "ArrowUp", cap: "\u2191" },
  { gesture: "swipe_down", label: "Swipe down", key: "ArrowDown", cap: "\u2193" },
  { gesture: "double_tap", label: "Double tap", key: "Escape", cap: "Esc" },
];

const box = () => /** @type {HTMLTextAreaElement} */ (document.getElementById("line"));

/**
 * The font of the glasses is not ours to ship, so each line is stretched to the width that it has there.
 * @param {string} text
 * @param {number} top
 * @param {string} part
 */
function drawLines(text, top, part) {
  return text.split("\n").map((line, row) => {
    const y = top + PADDING + row * LINE_HEIGHT + BASELINE;
    const fit = { textLength: widthOf(line), lengthAdjust: "spacingAndGlyphs" };
    const element = svg("text", { class: part, x: PADDING, y, ...fit });
    element.textContent = line;
    return element;
  });
}

/**
 * @param {HTMLElement} root
 * @param {import("./page.js").App} app
 */
export function mountPreview(root, { aim, controls, dictation, display }) {
  const canvas = svg("svg", { viewBox: `0 0 ${LENS_WIDTH} ${LENS_HEIGHT}`, "aria-hidden": "true" });
  const spoken = el("p", { class: "unseen", role: "status" });
  const hint = button({ class: "hint", tabindex: "-1" }, tap, "The lens is clear. Tap to talk.");
  const label = "Lens. Enter taps, the arrow keys swipe, Escape double taps.";
  const lens = el("div", { id: "lens", role: "group", tabindex: "0", "aria-label": label }, canvas, hint, spoken);
  const gestures = GESTURES.map(({ gesture, label, cap }) => {
    const press = gesture === "tap" ? tap : () => controls.perform(gesture);
    return button({}, press, label, el("kbd", { "aria-hidden": "true" }, cap));
  });
  const tapButton = /** @type {HTMLButtonElement} */ (gestures[0]);
  const menu = el("div", { class: "menu", role: "group", "aria-label": "Glasses menu" });
  const pad = el("div", { class: "gestures", role: "group", "aria-label": "Gestures" }, ...gestures);
  const fault = faultLine();
  root.append(lens, fault, pad, menu);

  /** @param {MouseEvent} [click] */
  function mayTap(click) {
    const { frame } = display;
    if (!frame || !acts(frame.highlight) || frame.awaiting) return true;
    return !dictation.wanted && aim.allows(tapButton, click);
  }

  /** @param {MouseEvent} click */
  function tap(click) {
    // The second click of a double click is no wish to talk, and it shows that the first was none either.
    if (click.detail > 1) controls.perform("take_back");
    else if (mayTap(click)) controls.perform("tap");
    // The hint goes as the microphone opens, and would take the focus with it.
    if (click.currentTarget === hint) lens.focus();
  }

  pad.addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());
  // The first click has hidden the hint by the time of the second.
  lens.addEventListener("dblclick", () => controls.perform("take_back"));
  lens.addEventListener("focus", () => dictation.wanted && box().focus());
  // Only on the lens itself: a tap can approve a command, so a stray Enter elsewhere must not be one.
  lens.addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const gesture = GESTURES.find(({ key }) => key === event.key)?.gesture;
    if (gesture) event.preventDefault();
    if (!gesture || event.repeat) return;
    // With words unsent, an Enter is likelier meant for them than for the marked choice.
    if (gesture === "tap" && display.frame?.highlight && box().value.trim()) box().focus();
    else controls.perform(gesture);
  });

  const lockOnNewCard = whenChanged(() => aim.lock());
  watch([display], () => lockOnNewCard(display.frame?.seq));
  watch([display, aim, dictation], () => tapButton.setAttribute("aria-disabled", String(!mayTap())));

  const drawText = whenChanged((/** @type {[string, string]} */ [header, body]) => {
    canvas.replaceChildren(...drawLines(header, 0, "header"), ...drawLines(body, HEADER_HEIGHT, "body"));
    spoken.textContent = `${header}\n${body}`.trim();
    hint.hidden = Boolean(header || body);
  });
  const drawMenu = whenChanged((/** @type {Choice[]} */ items) =>
    menu.replaceChildren(...items.map(({ id, label }) => button({}, () => controls.perform("menu", id), label))),
  );
  const showFault = whenChanged((/** @type {string} */ text) => (fault.textContent = text));
  watch([display], () => {
    const { header, body, menu } = display.picture;
    drawText([header, body]);
    drawMenu(menu);
    // The header has room only for the start of a long notice.
    showFault(display.notice && display.notice.text !== header ? display.notice.text : "");
  });
}
