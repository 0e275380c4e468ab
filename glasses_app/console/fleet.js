// The agents and their states. A click checks on one.

import { randomId, reasonOf } from "../device/link.js";
import { button, el, faultLine, watch, whenChanged } from "./dom.js";

/** @type {Record<string, string>} */
const TONES = { idle: "good", working: "busy", needs_approval: "wanted", needs_answer: "wanted", error: "bad" };

/** @param {import("./page.js").App} app */
export function fleetPanel({ link, records }) {
  const list = el("ul", { class: "fleet" });
  const fault = faultLine();

  /** @param {string} label */
  async function check(label) {
    document.getElementById("lens")?.scrollIntoView({ block: "nearest" });
    fault.textContent = "";
    await link
      .request("/api/voice/ask", { json: { text: `check on ${label}`, request_id: randomId() } })
      .catch((error) => (fault.textContent = reasonOf(error)));
  }

  /** @param {import("../types.js").Agent} agent */
  function row({ label, cli, state, summary }) {
    const stateWords = state.replaceAll("_", " ");
    const parts = [
      el("span", { class: "name" }, label, " ", el("small", {}, cli)),
      el("span", { class: "lamp", "data-tone": TONES[state] ?? "" }, stateWords),
      summary !== stateWords && el("span", { class: "summary" }, summary),
    ];
    return el("li", {}, button({ "data-agent": label, title: `Check on ${label}` }, () => check(label), ...parts));
  }

  const render = whenChanged((/** @type {typeof records.fleet} */ fleet) => {
    const focused = document.activeElement?.getAttribute("data-agent");
    const notes = Object.entries(fleet?.unreachable ?? {}).map(([host, reason]) => `${host}: ${reason}`);
    if (fleet?.agents.length === 0) notes.push("No agents yet. Start one in tmux, and it appears here.");
    list.replaceChildren(...(fleet?.agents ?? []).map(row), ...notes.map((note) => el("li", { class: "note" }, note)));
    const rows = [...list.querySelectorAll("button")];
    rows.find(({ dataset }) => dataset.agent === focused)?.focus({ preventScroll: true });
  });
  const showFault = whenChanged((/** @type {string} */ text) => (fault.textContent = text));
  watch([records], () => {
    render(records.fleet);
    showFault(records.fault);
  });
  return el("section", { class: "panel", "aria-label": "Fleet" }, el("h2", {}, "Fleet"), list, fault);
}
