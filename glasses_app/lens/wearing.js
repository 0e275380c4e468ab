// Whether the glasses are on a face, going by their reports. Glasses that report nothing count as worn.

import { DeviceModel } from "../vendor/even_hub_sdk/index.js";

/** Emits `change` when `off` does. */
export class Wearing extends EventTarget {
  #host;
  /** The ring reports too, and only its serial number tells the two apart. */
  #serial = "";
  /** The SDK turns a missing `isWearing` into false, so false means nothing until the glasses have once said true. */
  #sensed = false;
  #reportedOff = false;
  #off = false;

  /** @param {import("./host.js").Host} host */
  constructor(host) {
    super();
    this.#host = host;
  }

  get off() {
    return this.#off;
  }

  /** Read the status from before the app started. */
  async ask() {
    const info = await this.#host.call((sdk) => sdk.getDeviceInfo()).catch(() => null);
    if (!info?.sn || info.model === DeviceModel.Ring1 || this.#serial) return;
    this.#serial = info.sn;
    this.#take(info.status);
  }

  /** @param {import("../vendor/even_hub_sdk/index.js").DeviceStatus} status */
  async report(status) {
    if (!this.#serial) await this.ask();
    if (this.#serial && status.sn === this.#serial) this.#take(status);
  }

  /** The wearer has shown that the reports are wrong. They count again once they change. */
  overrule() {
    this.#setOff(false);
  }

  /** @param {import("../vendor/even_hub_sdk/index.js").DeviceStatus} status */
  #take({ isWearing, isInCase }) {
    this.#sensed ||= Boolean(isWearing);
    const off = Boolean(isInCase) || (this.#sensed && !isWearing);
    if (off !== this.#reportedOff) this.#setOff(off);
    this.#reportedOff = off;
  }

  /** @param {boolean} off */
  #setOff(off) {
    if (off === this.#off) return;
    this.#off = off;
    this.dispatchEvent(new Event("change"));
  }
}
