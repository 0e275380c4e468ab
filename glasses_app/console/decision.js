// The card that waits for a choice, with all of its pages in view and a button for each choice.

import { reasonOf } from "../device/link.js";
import { sleep } from "../device/time.js";
import { button, el, faultLine, watch, whenChanged } from "./dom.js";

// As on the glasses: a click that was aimed at the card before must not land on this one.
const SETTLE_MS = 600;
const GOES_AHEAD = ["confirm", "approve"];

/**
 * @param {HTMLElement} root
 * @param {import("./page.js").App} app
 */
export function mountDecision(root, { link, display, records }) {
  const render = whenChanged((/** @type {import("../types.js").Card | null} */ card) => {
    if (root.contains(document.activeElement)) document.getElementById("lens")?.focus({ preventScroll: true });
    root.hidden = !card;
    root.replaceChildren(...(card ? partsOf(card, link) : []));
  });
  watch([display, records], () => {
    const { frame, state } = display;
    const waiting = state === "online" && frame?.choices.length;
    render((waiting && records.cards.find(({ seq }) => seq === frame.seq)) || null);
  });
}

/**
 * @param {import("../types.js").Card} card
 * @param {import("../device/link.js").Link} link
 */
function partsOf({ seq, agent, all_pages, choices }, link) {
  const fault = faultLine();
  const buttons = el("fieldset", { class: "row", disabled: "", "aria-label": "Choices" });
  const enableSoon = () => sleep(SETTLE_MS).then(() => (buttons.disabled = false));

  /** @param {string} choice */
  async function choose(choice) {
    document.getElementById("lens")?.focus({ preventScroll: true });
    buttons.disabled = true;
    fault.textContent = "";
    await link
      .request("/api/voice/choose", { json: { seq, choice } })
      .catch((error) => (fault.textContent = reasonOf(error)));
    // A choice that asks for more words leaves the card standing.
    enableSoon();
  }

  for (const { id, label } of choices) {
    buttons.append(button({ class: GOES_AHEAD.includes(id) ? "primary" : "" }, () => choose(id), label));
  }
  enableSoon();
  const title = el("h2", {}, "Waiting for you", agent && el("span", { class: "subject" }, agent));
  return [title, ...all_pages.map((page) => el("pre", {}, page)), buttons, fault];
}
