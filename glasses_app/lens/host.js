// Calls into the Even app: one at a time, since overlap can drop the link to the glasses, and each with a timeout.

import { Queue, within } from "../device/time.js";

/** @typedef {import("../vendor/even_hub_sdk/index.js").EvenAppBridge} Sdk */

// A refused create takes about 2 s. A hung call takes about 30.
const CALL_TIMEOUT_MS = 5000;

export class Host {
  /** Called when a call that was given up on ends after all, and so may have undone a later one. */
  onLate = () => {};
  #sdk;
  #calls = new Queue();

  /** @param {Sdk} sdk */
  constructor(sdk) {
    this.#sdk = sdk;
  }

  /**
   * @template T
   * @param {(sdk: Sdk) => Promise<T>} method
   */
  call(method) {
    return this.#calls.add(async () => {
      const answer = method(this.#sdk);
      try {
        return await within(CALL_TIMEOUT_MS, answer);
      } catch (error) {
        answer.then(() => this.onLate(), () => {});
        throw error;
      }
    });
  }
}
