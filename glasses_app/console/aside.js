// Says that dialogs were put off or pushed aside by another card, and brings one back.

import { showsSpeech } from "./dictation.js";
import { button, note, watch, whenChanged } from "./dom.js";
import { counted } from "./words.js";

/**
 * @param {HTMLElement} root
 * @param {import("./page.js").App} app
 */
export function mountAside(root, { display, controls }) {
  const hint = note();
  const show = button({ class: "small" }, bringBack, "Bring back");
  root.append(hint, show);

  async function bringBack() {
    // On a card, a swipe might only turn its page.
    if (display.frame?.seq) await controls.perform("double_tap");
    if (!display.frame?.seq) await controls.perform("swipe_down");
  }

  const render = whenChanged((/** @type {number} */ count) => {
    root.hidden = count === 0;
    hint.textContent = `${counted(count, "dialog")} put aside. A swipe on a clear lens brings one back.`;
  });
  watch([display], () => {
    const { frame, state } = display;
    render((state === "online" && frame?.put_off) || 0);
    show.hidden = !frame || frame.choices.length > 0 || showsSpeech(frame);
  });
}
