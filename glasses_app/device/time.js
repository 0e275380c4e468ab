// Waiting. No timer is ever cancelled: the SDK's timer ids collide with the browser's, so the wrong one could be.

/**
 * Resolves after `ms`, or as soon as `signal` aborts.
 * @param {number} ms
 * @param {AbortSignal} [signal]
 * @returns {Promise<void>}
 */
export function sleep(ms, signal) {
  return new Promise((resolve) => {
    if (signal?.aborted) resolve();
    signal?.addEventListener("abort", () => resolve(), { once: true });
    setTimeout(resolve, ms);
  });
}

/**
 * @template T
 * @param {number} ms
 * @param {Promise<T>} work
 * @returns {Promise<T>}
 */
export function within(ms, work) {
  return new Promise((resolve, reject) => {
    work.then(resolve, reject);
    setTimeout(() => reject(new Error(`no answer in ${ms / 1000} s`)), ms);
  });
}

/**
 * The pause before the next try. It stops growing at 4 s, since the wearer is waiting for the link to return.
 * @param {number} failures in a row, from 1
 */
export function backoffMs(failures) {
  return Math.min(250 * 2 ** (failures - 1), 4000);
}

/** Runs jobs one at a time, in order. A failure reaches its own caller and does not stop the rest. */
export class Queue {
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();

  /**
   * @template T
   * @param {() => Promise<T>} job
   */
  add(job) {
    const done = this.#last.then(job);
    this.#last = done.catch(() => {});
    return done;
  }
}
