// What a review says about its session, a panel for each kind. A click on a claim goes to its turn.

import { button, el, lamp, note, panel, row } from "../dom.js";
import { sourceOf } from "../source.js";
import { clock, riskLamp, spaced } from "../words.js";

/** @import { Child } from "../dom.js" */
/** @import { Claim, Question, Review } from "../replies.js" */

const NOT_KEPT = "(text not kept)";
/** @type {Record<string, [tone: string, words: string]>} */
const OUTCOMES = {
  supported: ["good", "evidence found"],
  insufficient: ["wanted", "no evidence"],
  ambiguous: ["wanted", "could mean several things"],
  superseded: ["", "overtaken"],
  confirmed: ["good", "confirmed"],
};

/** @param {string} outcome */
const outcomeLamp = (outcome) => lamp(...(OUTCOMES[outcome] ?? ["", spaced(outcome)]));

/** @param {...Child} children */
const item = (...children) => el("li", {}, ...children);

/**
 * @param {Review} review
 * @param {import("./timeline.js").Timeline} timeline
 */
export function claimPanels({ questions, expected, openings, decisions, actions, rubric }, timeline) {
  /**
   * @param {Claim} claim
   * @param {Child} content
   */
  function jump(claim, content) {
    const turn = timeline.turnOf(claim);
    const words = el("span", { class: "pages" }, content || NOT_KEPT);
    if (!turn) return el("p", { class: "claim" }, words);
    const link = button({ class: "claim" }, () => timeline.jump(turn, link), el("time", {}, clock(turn.at_s)), words);
    return link;
  }

  /** @param {Question} question */
  function answered(question) {
    const { text, card, sources, outcome } = question;
    const kind = sources[0]?.status === "invalidated" ? "invalidated" : outcome === "supported" ? "evidence" : outcome;
    const answer = el("p", { class: "pages answer", "data-kind": kind }, card?.[0]);
    return item(jump(question, text), answer, ...sources.map((source) => sourceOf(source)));
  }

  /** @type {[title: string, tone: string, items: HTMLElement[]][]} The tones are those of the timeline's marks. */
  const sections = [
    ["Questions", "good", questions.filter(({ card }) => card).map(answered)],
    [
      "Questions with no card",
      "good",
      questions.filter(({ card }) => !card).map((each) => item(jump(each, each.text), outcomeLamp(each.outcome))),
    ],
    ["Decisions", "busy", decisions.map((each) => item(jump(each, each.text)))],
    ["Openings", "wanted", openings.map((each) => item(jump(each, each.text)))],
    [
      "Actions",
      "",
      actions.map((each) =>
        item(
          jump(each, each.text ?? spaced(each.tool)),
          row(outcomeLamp(each.outcome), riskLamp(each.risk)),
          each.receipt && note(el("b", {}, "Receipt: "), each.receipt),
        ),
      ),
    ],
    [
      "Expected questions",
      "",
      expected.map(({ text, asked }) =>
        item(
          el("p", {}, text),
          ...asked.map((each) => jump(each, outcomeLamp(each.outcome))),
          asked.length === 0 && lamp("", "did not come up"),
        ),
      ),
    ],
    [
      "Rubric coverage",
      "",
      rubric.map(({ title, support }) =>
        item(
          el("p", {}, title),
          ...support.map(({ said, quote }) => jump({ heard_in: [said] }, el("q", {}, quote))),
          support.length === 0 && lamp("", "not covered"),
        ),
      ),
    ],
  ];
  const filled = sections.filter(([, , items]) => items.length > 0);
  if (filled.length === 0) return [panel("Questions", note("No questions, decisions or actions are on record."))];
  return filled.map(([title, tone, items]) =>
    panel(title, el("ul", { class: "claims", "data-tone": tone }, ...items)),
  );
}
