// One stream of microphone audio to the bridge: in order, one request at a time, merging what piled up.

import { isRefusal, randomId } from "./link.js";
import { backoffMs, sleep, within } from "./time.js";

// An open microphone sends even silence, so this long with nothing means that it has died.
const STALL_MS = 5000;

/** @typedef {{ path: string, timeoutMs: number, retryForMs: number }} Route */

/** @type {Route} A repeated chunk is harmless, so it is tried for as long as the bridge waits for a missing one. */
export const COMMAND = { path: "/api/voice/audio", timeoutMs: 2500, retryForMs: 4000 };
/** @type {Route} A meeting does not wait for the past: a broken stream is replaced by a new one. */
export const MEETING = { path: "/api/session/audio", timeoutMs: 5000, retryForMs: 0 };

export class Upload {
  #link;
  #route;
  #id = randomId();
  #seq = 0;
  /** @type {Uint8Array[]} */
  #pending = [];
  /** @type {"X-End" | "X-Cancel" | null} */
  #closing = null;
  #wake = () => {};
  #onCancel = () => {};
  /** @type {Promise<void>} */
  cancelled = new Promise((resolve) => (this.#onCancel = resolve));

  /**
   * @param {import("./link.js").Link} link
   * @param {Route} route
   */
  constructor(link, route) {
    this.#link = link;
    this.#route = route;
  }

  /** @param {Uint8Array} pcm */
  push(pcm) {
    // Until the stream runs, what the microphone gives is the tail of the recording before.
    if (this.#seq === 0 || this.#closing) return;
    this.#pending.push(pcm);
    this.#wake();
  }

  /** Send what is left as the last chunk. */
  end() {
    this.#closing ??= "X-End";
    this.#wake();
  }

  /** Drop what is left, and have the bridge forget the rest. */
  cancel() {
    this.#closing = "X-Cancel";
    this.#pending = [];
    this.#wake();
    this.#onCancel();
  }

  /** Resolves when either side has ended the stream. The first chunk goes at once, to light the microphone sign. */
  async run() {
    for (;;) {
      const closing = this.#closing;
      const body = new Blob(/** @type {BlobPart[]} */ (this.#pending.splice(0)), { type: "application/octet-stream" });
      if (!(await this.#send(body, closing)) || closing) return;
      if (this.#pending.length === 0 && !this.#closing) await this.#moreSound();
    }
  }

  async #moreSound() {
    try {
      await within(STALL_MS, new Promise((resolve) => (this.#wake = () => resolve(null))));
    } catch {
      this.#abandon();
      throw new Error("The microphone went dead. Try again.");
    }
  }

  /** If this fails too, the bridge drops the stream for being silent. */
  #abandon() {
    this.#send(new Blob(), "X-Cancel").catch(() => {});
    return false;
  }

  /**
   * @param {Blob} body
   * @param {string | null} closing
   * @returns {Promise<boolean>} whether the stream goes on
   */
  async #send(body, closing) {
    const headers = { "X-Stream": this.#id, "X-Seq": String(this.#seq++), ...(closing && { [closing]: "1" }) };
    const { path, timeoutMs, retryForMs } = this.#route;
    const lastTryAt = performance.now() + retryForMs;
    for (let attempt = 1; ; attempt += 1) {
      try {
        return (await this.#link.request(path, { body, headers, timeoutMs })).listening;
      } catch (error) {
        if (isRefusal(error) || performance.now() + backoffMs(attempt) > lastTryAt) throw error;
      }
      await sleep(backoffMs(attempt));
      // Words that the wearer has taken back are not sent again.
      if (this.#closing === "X-Cancel" && closing !== "X-Cancel") return this.#abandon();
    }
  }
}
