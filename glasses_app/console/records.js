// All that the console has fetched. It is fetched only while it is looked at, and goes when the session changes.

import { watch, whenChanged } from "./dom.js";
import { Fetched } from "./fetched.js";

/** @import { Agent, Card } from "../types.js" */
/** @import { Session } from "./replies.js" */

export const CARDS_SHOWN = 50;

/** Emits `drop` when what was fetched may no longer be shown. */
export class Records extends EventTarget {
  /** @type {Fetched<Session>} the one in force */
  session = new Fetched();
  /** @type {Fetched<any>[]} */
  #followed = [];
  /** @type {number | undefined} */
  #lastSeq;
  #link;
  #display;

  /**
   * @param {import("../device/link.js").Link} link
   * @param {import("../device/display.js").Display} display
   */
  constructor(link, display) {
    super();
    this.#link = link;
    this.#display = display;
    /** @type {Fetched<{ cards: Card[] }>} oldest first */
    this.cards = this.follow(() => this.#cardsPath());
    /** @type {Fetched<{ agents: Agent[], unreachable: Record<string, string> }>} */
    this.fleet = this.follow(() => "/api/agents");
    /** @type {Fetched<Record<string, string>>} */
    this.health = this.follow(() => "/api/health");
    this.session.run(link, () => this.#sessionIsDue() && "/api/session");

    const dropOnChange = whenChanged(() => this.#drop());
    watch([this.session], () => dropOnChange([this.session.value?.session_id, this.session.value?.consent.retention]));
    const onChange = whenChanged(() => (display.state === "unpaired" ? this.session.drop() : this.refresh()));
    watch([display], () => onChange([display.state, display.frame?.seq]));
  }

  /**
   * @param {() => string | null | false} pathNow what to fetch, if anything is wanted now
   * @param {import("./fetched.js").Pace} [pace]
   * @returns {Fetched<any>}
   */
  follow(pathNow, pace = {}) {
    const fetched = new Fetched();
    fetched.run(this.#link, () => this.#display.state === "online" && !document.hidden && pathNow(), pace);
    this.#followed.push(fetched);
    return fetched;
  }

  refresh() {
    for (const fetched of [this.session, ...this.#followed]) fetched.refresh();
  }

  /**
   * A hidden page asks too, or it would come back showing what an assessment forbids. A phone in a pocket spares its
   * battery: it still gets frames, and each change of session brings a card.
   */
  #sessionIsDue() {
    const { state, frame } = this.#display;
    const newCard = frame?.seq !== this.#lastSeq;
    this.#lastSeq = frame?.seq;
    return state === "paused" || (state === "online" && (newCard || !document.hidden));
  }

  #drop() {
    for (const fetched of this.#followed) fetched.drop();
    this.#display.forgetIfPaused();
    this.dispatchEvent(new Event("drop"));
  }

  /**
   * The cards in view are fetched again too, so that those the bridge has erased go from here as well.
   * @returns {string}
   */
  #cardsPath() {
    const oldest = this.cards.value?.cards.at(-CARDS_SHOWN);
    return `/api/cards${oldest ? `?after=${oldest.seq - 1}` : ""}`;
  }
}
