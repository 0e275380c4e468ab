// The recent cards, newest first, each with all of its pages.

import { el, panel, watch, whenChanged } from "./dom.js";
import { faultOf } from "./faults.js";
import { CARDS_SHOWN } from "./records.js";

/** @import { Card } from "../types.js" */

const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });

/** @param {Card} card */
function entry({ kind, agent, at, all_pages, sources }) {
  const time = new Date(at * 1000);
  const heading = el(
    "p",
    { class: "byline" },
    el("span", { class: "kind" }, kind),
    agent && el("b", {}, agent),
    el("time", { datetime: time.toISOString() }, CLOCK.format(time)),
  );
  // Each page cites its source already, so the whole path is only a tooltip.
  const title = sources.map(({ path, line_start }) => `${path}:${line_start}`).join("\n");
  return el("li", { "data-kind": kind, title }, heading, ...all_pages.map((page) => el("p", {}, page)));
}

/** @param {import("./page.js").App} app */
export function historyPanel({ records }) {
  const list = el("ol", { class: "history", tabindex: "0", "aria-label": "Cards, newest first" });
  const render = whenChanged((/** @type {Card[]} */ cards) => {
    list.replaceChildren(...cards.map(entry).reverse());
    if (cards.length === 0) list.append(el("li", { class: "note" }, "No cards yet. Ask something."));
  });
  watch([records.cards], () => render(records.cards.value?.cards.slice(-CARDS_SHOWN) ?? []));
  return panel("History", list, faultOf(records.cards));
}
