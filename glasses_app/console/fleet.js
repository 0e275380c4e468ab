// The agents and their states. A click checks on one.

import { button, el, lamp, panel, watch, whenChanged } from "./dom.js";
import { attempt, faultLine, faultOf } from "./faults.js";
import { spaced } from "./words.js";

/** @type {Record<string, string>} */
const TONES = { idle: "good", working: "busy", needs_approval: "wanted", needs_answer: "wanted", error: "bad" };

/** @param {import("./page.js").App} app */
export function fleetPanel({ link, records }) {
  const list = el("ul", { class: "fleet" });
  const fault = faultLine();

  /** @param {string} label */
  function check(label) {
    document.getElementById("lens")?.scrollIntoView({ block: "nearest" });
    attempt(fault, () => link.ask(`check on ${label}`));
  }

  /** @param {import("../types.js").Agent} agent */
  function row({ label, cli, state, summary }) {
    const stateWords = spaced(state);
    const parts = [
      el("span", { class: "name" }, label, " ", el("small", {}, cli)),
      lamp(TONES[state] ?? "", stateWords),
      summary !== stateWords && el("span", { class: "summary" }, summary),
    ];
    return el("li", {}, button({ "data-agent": label, title: `Check on ${label}` }, () => check(label), ...parts));
  }

  const render = whenChanged((/** @type {typeof records.fleet.value} */ fleet) => {
    const focused = document.activeElement?.getAttribute("data-agent");
    const notes = Object.entries(fleet?.unreachable ?? {}).map(([host, why]) => `${host || "This machine"}: ${why}`);
    if (fleet?.agents.length === 0) notes.push("No agents yet. Start one in tmux, and it appears here.");
    list.replaceChildren(...(fleet?.agents ?? []).map(row), ...notes.map((note) => el("li", { class: "note" }, note)));
    const rows = [...list.querySelectorAll("button")];
    rows.find(({ dataset }) => dataset.agent === focused)?.focus({ preventScroll: true });
  });
  watch([records.fleet], () => render(records.fleet.value));
  return panel("Fleet", list, faultOf(records.fleet), fault);
}
