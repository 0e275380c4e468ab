// The microphone of the glasses.

import { sleep } from "../device/time.js";
import { AudioInputSource } from "../vendor/even_hub_sdk/index.js";

// Three more chunks arrive after closing. They end this recording and must stay out of the next.
const DRAIN_MS = 500;

export class GlassesMicrophone {
  worksUnseen = false;
  #host;
  /** @type {((pcm: Uint8Array) => void) | null} */
  #sink = null;
  #closingStray = false;

  /** @param {import("./host.js").Host} host */
  constructor(host) {
    this.#host = host;
  }

  /** @param {(pcm: Uint8Array) => void} sink */
  async open(sink) {
    this.#sink = sink;
    if (await this.#control(true)) return;
    this.#sink = null;
    throw new Error("No microphone. Exit g2hud and open it again.");
  }

  async close() {
    await this.#control(false);
    await sleep(DRAIN_MS);
    this.#sink = null;
  }

  /** @param {Uint8Array} pcm */
  hear(pcm) {
    if (this.#sink) return this.#sink(pcm);
    // Nobody is listening: a reload or a failed close left the microphone open, or a late call opened it.
    if (this.#closingStray) return;
    this.#closingStray = true;
    this.#control(false).then(() => sleep(DRAIN_MS)).then(() => (this.#closingStray = false));
  }

  /** @param {boolean} open */
  #control(open) {
    return this.#host.call((sdk) => sdk.audioControl(open, AudioInputSource.Glasses)).catch(() => false);
  }
}
