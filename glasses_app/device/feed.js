// The one loop that fetches frames: long poll, draw, acknowledge, and back off while the bridge is away.

import { backoffMs, sleep } from "./time.js";

// A link that dies in silence shows only when a poll runs out, so this bounds how long the lens can be wrong.
const WAIT_S = 10;
// A poll that outlasts its wait by this much is on a dead connection.
const GRACE_S = 4;
// One failed request is a hiccup, and not worth a word on the lens.
const FAILURES_UNTIL_LOST = 2;
// A resting loop is woken by events. This is in case one is lost.
const REST_MS = 5000;

export class FrameFeed {
  #link;
  #display;
  #round = new AbortController();
  #failures = 0;

  /**
   * @param {import("./link.js").Link} link
   * @param {import("./display.js").Display} display
   */
  constructor(link, display) {
    this.#link = link;
    this.#display = display;
  }

  /** Drop the open poll or pause and look again now: the connection may have died unnoticed. */
  wake() {
    this.#round.abort();
  }

  /** Another request got no answer, so the link counts as lost until a poll shows otherwise. */
  doubt() {
    if (this.#display.state === "online") this.#display.setState("lost");
    this.wake();
  }

  async run() {
    let woken = true;
    for (;;) {
      const { signal } = (this.#round = new AbortController());
      const startedAt = performance.now();
      try {
        await this.#step(signal, woken || this.#failures > 0 ? 0 : WAIT_S);
        this.#failures = 0;
      } catch {
        if (!signal.aborted) await this.#backOff(signal, performance.now() - startedAt);
      }
      woken = signal.aborted;
    }
  }

  /**
   * @param {AbortSignal} signal
   * @param {number} waitS 0 proves the link at once
   */
  async #step(signal, waitS) {
    const display = this.#display;
    if (!(await this.#link.isPaired())) {
      display.setState("unpaired");
      return sleep(REST_MS, signal);
    }
    if (!display.visible) {
      display.setState("paused");
      return sleep(REST_MS, signal);
    }
    // `after` tells the bridge that the wearer has seen a frame, so it only ever names one that was drawn in sight.
    const after = display.drawn && display.watched ? `after=${encodeURIComponent(display.drawn.rev)}&` : "";
    const wait = display.state === "online" ? waitS : 0;
    const timeoutMs = (wait + GRACE_S) * 1000;
    const frame = await this.#link.request(`/api/voice/frame?${after}wait=${wait}`, { signal, timeoutMs });
    display.setState("online", frame);
    // A poll with no `after` is answered at once.
    if (!(await display.paint()) || !display.watched) await sleep(REST_MS / 2, signal);
  }

  /**
   * @param {AbortSignal} signal
   * @param {number} spentMs on the try that failed, which counts towards the pause
   */
  async #backOff(signal, spentMs) {
    this.#failures += 1;
    this.#display.setState(this.#failures < FAILURES_UNTIL_LOST ? this.#display.state : "lost");
    await sleep(Math.max(0, backoffMs(this.#failures) - spentMs), signal);
  }
}
