// The card that waits for a choice, with all of its pages in view and a button for each choice.

import { acts } from "./aim.js";
import { button, el, row, watch, whenChanged } from "./dom.js";
import { attempt, faultLine } from "./faults.js";
import { riskLamp } from "./words.js";

const GOES_AHEAD = ["confirm", "approve"];

/**
 * @param {HTMLElement} root
 * @param {import("./page.js").App} app
 */
export function mountDecision(root, app) {
  const { aim, dictation, display, records } = app;
  let refresh = () => {};
  const render = whenChanged((/** @type {import("../types.js").Card | null} */ card) => {
    const focused = document.activeElement;
    const hadFocus = root.contains(focused);
    const choices = card && choicesOf(card, app);
    root.hidden = !card;
    root.replaceChildren(...(card && choices ? partsOf(card, choices) : []));
    // The panel, not a button of it: a second Enter must not confirm what has not been read.
    if (card && (hadFocus || focused?.matches("button[data-proposes]"))) root.focus({ preventScroll: hadFocus });
    choices?.avoidMouse();
    refresh = choices?.refresh ?? (() => {});
    aim.lock();
  });
  watch([display, records.cards], () => {
    const { frame, state } = display;
    const waiting = state === "online" && frame?.choices.length;
    render((waiting && records.cards.value?.cards.find(({ seq }) => seq === frame.seq)) || null);
  });
  watch([aim, dictation], () => refresh());
}

/**
 * @param {import("../types.js").Card} card
 * @param {ReturnType<typeof choicesOf>} choices
 */
function partsOf({ agent, all_pages, proposal }, { wayOn, buttons, fault }) {
  const title = el("h2", {}, "Waiting for you", agent && el("span", { class: "subject" }, agent));
  const head = el("header", {}, row(title, proposal && riskLamp(proposal.risk)), wayOn);
  return [head, ...all_pages.map((page) => el("pre", {}, page)), buttons, fault];
}

/**
 * @param {import("../types.js").Card} card
 * @param {import("./page.js").App} app
 */
function choicesOf({ seq, choices }, { aim, dictation, display }) {
  const fault = faultLine();
  let sending = false;
  const entries = choices.map(({ id, label }) => {
    const control = button({ class: GOES_AHEAD.includes(id) ? "primary" : "" }, (click) => choose(id, click), label);
    /** @param {MouseEvent} [click] */
    const isOpen = (click) => !sending && !dictation.wanted && (acts(id) ? aim.allows(control, click) : aim.settled);
    return { id, control, isOpen };
  });
  const controls = entries.map(({ control }) => control);
  const buttons = el("div", { class: "row", role: "group", "aria-label": "Choices" }, ...controls);
  const wayOn = button({ class: "small" }, () => (dictation.wanted ? dictation.giveUp() : aim.unlock()));

  /**
   * @param {string} choice
   * @param {MouseEvent} click
   */
  async function choose(choice, click) {
    if (click.detail > 1 || !entries.find(({ id }) => id === choice)?.isOpen(click)) return;
    // At once, since words may follow. A phone would raise its keyboard, so there the box waits to be asked for.
    if (!aim.byTouch) document.getElementById("line")?.focus({ preventScroll: true });
    sending = true;
    refresh();
    await attempt(fault, () => dictation.choose(seq, choice));
    // An outage takes this panel away, and its message with it.
    if (fault.classList.contains("unanswered")) display.notify(`No answer: "${choice}" may not have counted.`);
    // A choice that asks for more words leaves the card standing.
    sending = false;
    refresh();
  }

  const offer = whenChanged((/** @type {string} */ label) => {
    wayOn.textContent = label;
    // It keeps its room, so that nothing moves as it comes and goes.
    wayOn.style.visibility = label ? "" : "hidden";
  });

  function refresh() {
    for (const { control, isOpen } of entries) control.setAttribute("aria-disabled", String(!isOpen()));
    const locked = aim.settled && !sending && entries.some(({ isOpen }) => !isOpen());
    offer(dictation.wanted ? "Go back" : locked ? "Unlock" : "");
  }

  function avoidMouse() {
    if (controls.some((control) => aim.overlapPx(control))) buttons.style.marginTop = `${aim.overlapPx(buttons)}px`;
  }

  return { wayOn, buttons, fault, refresh, avoidMouse };
}
