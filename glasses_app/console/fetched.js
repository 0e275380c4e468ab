// One reply of the bridge, kept fresh for as long as it is wanted.

import { isRefusal } from "../device/link.js";
import { sleep } from "../device/time.js";

const REFRESH_MS = 3000;

/** @typedef {{ everyMs?: number, timeoutMs?: number }} Pace */

/**
 * Emits `change` after each reply, and when it is dropped.
 * @template T
 */
export class Fetched extends EventTarget {
  /** @type {T | null} */
  value = null;
  /** @type {unknown} why the last request failed, or null */
  error = null;
  #round = new AbortController();
  #drops = 0;

  /**
   * @param {import("../device/link.js").Link} link
   * @param {() => string | null | false} pathNow what to fetch, if anything is wanted now
   * @param {Pace} [pace]
   */
  async run(link, pathNow, { everyMs = REFRESH_MS, timeoutMs } = {}) {
    for (;;) {
      await sleep(everyMs, this.#round.signal);
      this.#round = new AbortController();
      const path = pathNow();
      if (path) await this.#take(link.request(path, { timeoutMs }));
    }
  }

  refresh() {
    this.#round.abort();
  }

  /** Forget the reply, and any that is on its way, and ask anew. */
  drop() {
    this.#drops += 1;
    this.#set(null, null);
    this.refresh();
  }

  /** @param {Promise<T>} reply */
  async #take(reply) {
    const drops = this.#drops;
    const [value, error] = await reply.then(
      (value) => /** @type {const} */ ([value, null]),
      // What the bridge now refuses goes. Through a network fault, the last reply is the best there is.
      (error) => /** @type {const} */ ([isRefusal(error) ? null : this.value, error]),
    );
    if (drops === this.#drops) this.#set(value, error);
  }

  /**
   * @param {T | null} value
   * @param {unknown} error
   */
  #set(value, error) {
    this.value = value;
    this.error = error;
    this.dispatchEvent(new Event("change"));
  }
}
