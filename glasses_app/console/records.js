// What the console shows beside the lens: the fleet, recent cards and health. Fetched only while it is looked at.

import { reasonOf } from "../device/link.js";
import { sleep } from "../device/time.js";

/** @import { Agent, Card } from "../types.js" */

const REFRESH_MS = 3000;
const CARDS_KEPT = 50;

/** Emits `change` after each reply. */
export class Records extends EventTarget {
  /** @type {{ agents: Agent[], unreachable: Record<string, string> } | null} */
  fleet = null;
  /** @type {Card[]} oldest first */
  cards = [];
  /** @type {Record<string, string>} */
  health = {};
  /** Why the last refresh failed, or "". */
  fault = "";
  #link;
  #display;
  #round = new AbortController();

  /**
   * @param {import("../device/link.js").Link} link
   * @param {import("../device/display.js").Display} display
   */
  constructor(link, display) {
    super();
    this.#link = link;
    this.#display = display;
  }

  async run() {
    let last = "";
    this.#display.addEventListener("change", () => {
      const now = `${this.#display.state} ${this.#display.frame?.seq}`;
      if (now !== last) this.#round.abort();
      last = now;
    });
    for (;;) {
      const { signal } = (this.#round = new AbortController());
      if (this.#display.state === "unpaired") this.cards = [];
      if (this.#display.state === "online" && !document.hidden) await this.#refresh();
      await sleep(REFRESH_MS, signal);
    }
  }

  async #refresh() {
    // The cards in view are fetched again too, so that those the bridge has erased or withholds go from here as well.
    const oldest = this.cards.at(-CARDS_KEPT);
    /** @type {Record<string, (reply: any) => void>} */
    const takers = {
      [`/api/cards${oldest ? `?after=${oldest.seq - 1}` : ""}`]: ({ cards }) => (this.cards = cards.slice(-CARDS_KEPT)),
      "/api/agents": (fleet) => (this.fleet = fleet),
      "/api/health": (health) => (this.health = health),
    };
    const results = await Promise.allSettled(
      Object.entries(takers).map(async ([path, take]) => {
        take(await this.#link.request(path));
        this.dispatchEvent(new Event("change"));
      }),
    );
    const failure = results.find((result) => result.status === "rejected");
    this.fault = failure ? reasonOf(failure.reason) : "";
    this.dispatchEvent(new Event("change"));
  }
}
