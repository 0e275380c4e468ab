// The newest evidence card, with its sources as the files are now, and how it was found.

import { el, note, panel, watch, whenChanged } from "../dom.js";
import { faultOf } from "../faults.js";
import { sourceOf } from "../source.js";

/** @import { Card } from "../../types.js" */
/** @import { Trace } from "../replies.js" */

export const EVIDENCE_KINDS = ["evidence", "insufficient", "opening"];

/**
 * @param {import("../page.js").App} app
 * @param {() => boolean} inView
 */
export function evidencePanel({ records }, inView) {
  /** @type {Card | undefined} */
  let card;
  /** @type {import("../fetched.js").Fetched<Trace>} */
  const trace = records.follow(() => inView() && !!card?.trace && `/api/traces/${encodeURIComponent(card.trace)}`);
  const content = el("div", { class: "stack" });
  const empty = note();

  const render = whenChanged((/** @type {[Card | undefined, Trace | null]} */ [card, trace]) =>
    content.replaceChildren(...(card ? partsOf(card, trace) : [empty])),
  );
  const retrace = whenChanged(() => trace.drop());
  watch([trace], () => render([card, trace.value]));
  watch([records.cards], () => {
    card = (records.cards.value?.cards ?? []).filter(({ kind }) => EVIDENCE_KINDS.includes(kind)).at(-1);
    retrace(card?.seq);
    render([card, trace.value]);
  });
  watch([records.session], () => {
    const answers = records.session.value?.capabilities.candidate_answer_generation ?? true;
    empty.textContent = answers ? "A question's answer appears here." : "This session answers no questions.";
  });
  return panel("Evidence", content, faultOf(trace));
}

/**
 * @param {Card} card
 * @param {Trace | null} trace
 */
function partsOf({ kind, all_pages, sources }, trace) {
  const stale = trace?.passages[0]?.status === "invalidated";
  // The further pages of a card with sources are those sources.
  const pages = (sources.length ? all_pages.slice(0, 1) : all_pages).map((page) =>
    el("p", { class: "pages answer", "data-kind": stale ? "invalidated" : kind }, page),
  );
  if (!trace) return pages;
  const quoted = trace.passages.map((source, index) => sourceOf(source, index === 0));
  return [el("h3", {}, trace.question), ...pages, ...quoted, stepsOf(trace)];
}

/** @param {Trace} trace */
function stepsOf({ trace, terms, candidates, checks, commit }) {
  /**
   * @param {string} title
   * @param {string[]} lines
   */
  const step = (title, lines) =>
    lines.length > 0 && note(el("b", {}, title), ...lines.map((line) => el("cite", {}, line)));
  /** @param {string} path */
  const tail = (path) => path.split("/").slice(-2).join("/");
  const found = candidates.map(({ path, line_start, lanes }) => `${tail(path)}:${line_start}, by ${lanes.join(", ")}`);
  return el(
    "details",
    {},
    el("summary", {}, "Trace"),
    step("Looked for", [terms.join(", ")]),
    step("Candidates", found),
    step("Checks", checks.map(({ path, verdict }) => `${tail(path)}: ${verdict}`)),
    step("Commit", commit ? [commit] : []),
    step("Id", [trace]),
  );
}
