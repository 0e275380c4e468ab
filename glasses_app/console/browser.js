// A browser tab as a device. The preview is its lens.

import { BrowserMicrophone } from "./microphone.js";

/** @import { Device, Store, Surface } from "../types.js" */

// In order: most browsers also claim to be the ones further down.
const BROWSERS = { Edge: /Edg/, Opera: /OPR/, Firefox: /Firefox|FxiOS/, Chrome: /Chrome|CriOS/, Safari: /Safari/ };
const SYSTEMS = { iPhone: /iPhone/, iPad: /iPad/, Android: /Android/, Mac: /Mac/, Windows: /Windows/, Linux: /Linux/ };

/** @param {string} userAgent */
export function nameOf(userAgent) {
  /** @param {Record<string, RegExp>} marks */
  const find = (marks) => Object.entries(marks).find(([, mark]) => mark.test(userAgent))?.[0];
  return [find(BROWSERS) ?? "browser", find(SYSTEMS)].filter(Boolean).join(" on ");
}

/** @implements {Device} */
export class BrowserTab extends EventTarget {
  name = nameOf(navigator.userAgent);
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
