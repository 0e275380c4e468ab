// A session's whole transcript under a strip of its time, and the jump from a claim to its turn.

import { el, note, panel, svg } from "../dom.js";
import { clock, spaced } from "../words.js";

/** @import { Claim, Review, Turn } from "../replies.js" */

// The browser lays out only the groups in view, which keeps a day's transcript quick and still searchable.
const TURNS_A_GROUP = 50;
const BARS = 100;
const STRIP_HEIGHT = 32;
const MARK_HEIGHT = 7;

export class Timeline {
  #review;
  /** @type {Map<string, number>} */
  #places;
  #questions;
  #entries;
  #scroller = el("div", { class: "turns", tabindex: "0", role: "group", "aria-label": "Turns, oldest first" });
  #slider = el("input", { type: "range", value: "0", "aria-label": "Time" });
  /** @type {HTMLElement | undefined} */
  #marked;
  /** @type {HTMLElement | undefined} */
  #cameFrom;

  /** @param {Review} review */
  constructor(review) {
    const { turns } = (this.#review = review);
    this.#places = new Map(turns.map(({ id }, place) => [id, place]));
    this.#questions = new Map(review.questions.map((question) => [question.trace, question]));
    this.#entries = turns.map(entryOf);
    for (let first = 0; first < turns.length; first += TURNS_A_GROUP) {
      this.#scroller.append(el("ol", {}, ...this.#entries.slice(first, first + TURNS_A_GROUP)));
    }
    const endS = Math.ceil(turns.at(-1)?.at_s ?? 0) || 1;
    this.#slider.max = String(endS);
    this.#slider.addEventListener("input", () => this.#mark(this.#placeAt(this.#slider.valueAsNumber)));
    this.#scroller.addEventListener("keydown", ({ key }) => key === "Escape" && this.#cameFrom?.focus());
    const scale = el("div", { class: "row spread" }, note("0:00"), note(clock(endS)));
    const strip = el("div", { class: "strip" }, this.#picture(endS), this.#slider, scale);
    this.panel = panel("Transcript", ...(turns.length ? [strip, this.#scroller] : [note("There is no transcript.")]));
    this.panel.classList.add("transcript");
  }

  /**
   * The turn that a claim was heard in, or else the last before it was made.
   * @param {Claim} claim
   * @returns {Turn | undefined}
   */
  turnOf({ heard_in, trace, timestamp }) {
    const { session, turns } = this.#review;
    const asked = trace && !heard_in?.length ? this.#questions.get(trace) : undefined;
    const named = (asked?.heard_in ?? heard_in ?? []).map((id) => this.#places.get(id));
    const timed = () => (timestamp ? this.#placeAt(Date.parse(timestamp) / 1000 - session.started_at) : -1);
    return turns[named.find((place) => place !== undefined) ?? timed()];
  }

  /**
   * @param {Turn} turn
   * @param {HTMLElement} from where Escape goes back to
   */
  jump(turn, from) {
    this.#cameFrom = from;
    this.#slider.valueAsNumber = turn.at_s;
    this.panel.scrollIntoView({ block: "nearest" });
    this.#mark(this.#places.get(turn.id) ?? 0);
    this.#marked?.focus({ preventScroll: true });
  }

  /**
   * The last turn that had ended by then, or else the first.
   * @param {number} seconds
   */
  #placeAt(seconds) {
    const { turns } = this.#review;
    let [first, last] = [0, turns.length - 1];
    while (first < last) {
      const middle = Math.ceil((first + last) / 2);
      if ((turns[middle]?.at_s ?? 0) > seconds) last = middle - 1;
      else first = middle;
    }
    return first;
  }

  /** @param {number} place */
  #mark(place) {
    this.#marked?.removeAttribute("aria-current");
    const marked = (this.#marked = this.#entries[place]);
    if (!marked) return;
    marked.tabIndex = -1;
    marked.setAttribute("aria-current", "true");
    this.#slider.setAttribute("aria-valuetext", clock(this.#slider.valueAsNumber));
    // Its group and their neighbours take their true height now, or the turn would slide away as they came into view.
    const group = marked.parentElement;
    for (const near of [group?.previousElementSibling, group, group?.nextElementSibling]) near?.classList.add("near");
    const [view, turn] = [this.#scroller.getBoundingClientRect(), marked.getBoundingClientRect()];
    this.#scroller.scrollTop += turn.top - view.top - view.height / 3;
  }

  /**
   * How much was said when, under a mark for each question, opening and decision.
   * @param {number} endS
   */
  #picture(endS) {
    const { turns, questions, openings, decisions } = this.#review;
    /** @param {Turn} turn */
    const barOf = ({ at_s }) => Math.min(Math.floor((at_s / endS) * BARS), BARS - 1);
    const said = Array(BARS).fill(0);
    for (const turn of turns) said[barOf(turn)] += turn.text.length;
    const scale = (STRIP_HEIGHT - MARK_HEIGHT - 2) / Math.max(...said, 1);
    const strip = svg("svg", { viewBox: `0 0 ${BARS} ${STRIP_HEIGHT}`, preserveAspectRatio: "none" });
    strip.setAttribute("aria-hidden", "true");
    for (const [x, amount] of said.entries()) {
      strip.append(svg("rect", { x, y: STRIP_HEIGHT - amount * scale, width: 0.8, height: amount * scale }));
    }
    for (const [tone, claims] of Object.entries({ wanted: openings, busy: decisions, good: questions })) {
      const bars = new Set(claims.flatMap((claim) => this.turnOf(claim) ?? []).map(barOf));
      for (const x of bars) strip.append(svg("rect", { x, width: 0.8, height: MARK_HEIGHT, "data-tone": tone }));
    }
    return strip;
  }
}

/** @param {Turn} turn */
function entryOf({ at_s, speaker_slot, text }) {
  const parts = [el("time", {}, clock(at_s)), el("b", {}, spaced(speaker_slot)), el("p", {}, text)];
  return el("li", { "data-slot": speaker_slot }, ...parts);
}
