// The card that waits for a choice, with all of its pages in view and a button for each choice.

import { sleep } from "../device/time.js";
import { button, el, watch, whenChanged } from "./dom.js";
import { attempt, faultLine } from "./faults.js";
import { riskLamp } from "./words.js";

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
    // The panel, not a button of it: a second Enter must not confirm what has not been read.
    if (card && document.activeElement?.matches("button[data-proposes]")) root.focus();
  });
  watch([display, records.cards], () => {
    const { frame, state } = display;
    const waiting = state === "online" && frame?.choices.length;
    render((waiting && records.cards.value?.cards.find(({ seq }) => seq === frame.seq)) || null);
  });
}

/**
 * @param {import("../types.js").Card} card
 * @param {import("../device/link.js").Link} link
 */
function partsOf({ seq, agent, all_pages, choices, proposal }, link) {
  const fault = faultLine();
  const buttons = el("fieldset", { class: "row", disabled: "", "aria-label": "Choices" });
  const enableSoon = () => sleep(SETTLE_MS).then(() => (buttons.disabled = false));

  /** @param {string} choice */
  async function choose(choice) {
    document.getElementById("lens")?.focus({ preventScroll: true });
    buttons.disabled = true;
    await attempt(fault, () => link.request("/api/voice/choose", { json: { seq, choice } }));
    // A choice that asks for more words leaves the card standing.
    enableSoon();
  }

  for (const { id, label } of choices) {
    buttons.append(button({ class: GOES_AHEAD.includes(id) ? "primary" : "" }, () => choose(id), label));
  }
  enableSoon();
  const title = el("h2", {}, "Waiting for you", agent && el("span", { class: "subject" }, agent));
  const head = el("div", { class: "row spread" }, title, proposal && riskLamp(proposal.risk));
  return [head, ...all_pages.map((page) => el("pre", {}, page)), buttons, fault];
}
