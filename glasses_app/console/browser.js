// A browser tab as a device. The preview is its lens.

import { BrowserMicrophone } from "./microphone.js";

/** @import { Device, Store, Surface } from "../types.js" */

/** @implements {Device} */
export class BrowserTab extends EventTarget {
  name = "browser";
  microphone = new BrowserMicrophone();
  tapSettlesMs = 0;
  onGesture = () => {};
  onNotice = () => {};

  /** @type {Surface} */
  surface = {
    get visible() {
      return !document.hidden;
    },
    watched: true,
    // The preview has drawn by the time this is called, and a tab has nothing to exit from.
    async draw() {},
    async exit() {},
  };

  /** @type {Store} */
  store = {
    get: async (key) => localStorage.getItem(key) ?? "",
    set: async (key, value) => localStorage.setItem(key, value),
  };

  constructor() {
    super();
    document.addEventListener("visibilitychange", () => this.dispatchEvent(new Event("change")));
  }
}
