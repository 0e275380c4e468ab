// The glasses as a device: their page, microphone, storage and gestures, and their comings and goings.

import { sleep } from "../device/time.js";
import { DeviceConnectType, OsEventTypeList, waitForEvenAppBridge } from "../vendor/even_hub_sdk/index.js";
import { Debouncer, decode } from "./events.js";
import { Host } from "./host.js";
import { GlassesMicrophone } from "./microphone.js";
import { LensPage } from "./page.js";

/** @import { Device, Gesture, Store } from "../types.js" */

// If the event of a cancelled exit dialog is lost, alerts wait no longer than this.
const EXIT_DIALOG_MS = 30_000;

export async function connectGlasses() {
  silenceSdk();
  // On Android the host's object can appear before its method does.
  while (!window.flutter_inappwebview?.callHandler) await sleep(50);
  const glasses = new Glasses(await waitForEvenAppBridge());
  document.addEventListener("visibilitychange", () => document.hidden || glasses.resume());
  return glasses;
}

/** The SDK logs every event, the samples of the wearer's speech included, and has no setting for it. */
function silenceSdk() {
  const output = globalThis.console;
  const log = output.log.bind(output);
  output.log = (...parts) => String(parts[0]).startsWith("[EvenAppBridge]") || log(...parts);
}

/** @implements {Device} */
export class Glasses extends EventTarget {
  name = "glasses";
  /** @type {(gesture: Gesture, item?: string) => void} */
  onGesture = () => {};
  #debouncer = new Debouncer();
  #connected = true;
  /** @type {{ announced: boolean } | null} */
  #exitDialog = null;

  /** @param {import("./host.js").Sdk} sdk */
  constructor(sdk) {
    super();
    const host = new Host(sdk);
    host.onLate = () => this.surface.visible && this.resume();
    this.surface = new LensPage(host);
    this.surface.onExitDialog = (open) => this.#exitDialogIs(open);
    this.microphone = new GlassesMicrophone(host);
    /** @type {Store} */
    this.store = {
      get: (key) => host.call((sdk) => sdk.getLocalStorage(key)),
      async set(key, value) {
        const saved = await host.call((sdk) => sdk.setLocalStorage(key, value));
        if (!saved) throw new Error("The Even app did not save the pairing. Pair again after the next launch.");
      },
    };
    sdk.onEvenHubEvent((event) => this.#receive(event));
    sdk.onDeviceStatusChanged(({ connectType }) => this.#connectionIs(connectType));
  }

  /** Build the page again, as it may have been lost. */
  resume() {
    this.#exitDialog = null;
    this.surface.invalidate();
    this.#setVisible(true);
  }

  /** @param {import("../vendor/even_hub_sdk/index.js").EvenHubEvent} event */
  #receive(event) {
    if (event.audioEvent) return this.microphone.hear(event.audioEvent.audioPcm);
    const decoded = decode(event);
    if (!decoded || !this.#debouncer.admits(decoded, performance.now())) return;
    const { signal, code } = decoded;
    if (signal === "closed") return this.#closed(code === OsEventTypeList.ABNORMAL_EXIT_EVENT);
    if (signal === "overlay") return this.#overlayToggled();
    // The wearer was not looking at the page, so this gesture only brings it back.
    if (!this.surface.visible) return this.resume();
    this.onGesture(signal, signal === "menu" ? this.surface.menuItem(code) : undefined);
  }

  /** @param {boolean} open */
  async #exitDialogIs(open) {
    if (!open) return this.resume();
    const dialog = (this.#exitDialog = { announced: false });
    this.#setVisible(false);
    await sleep(EXIT_DIALOG_MS);
    if (this.#exitDialog === dialog) this.resume();
  }

  /** @param {boolean} abnormally as when the glasses go out of range */
  #closed(abnormally) {
    this.#exitDialog = null;
    if (abnormally) this.#connected = false;
    this.#setVisible(false);
  }

  /** The exit dialog sends one such event as it opens, and another if it is cancelled. */
  #overlayToggled() {
    if (this.#exitDialog?.announced === false) this.#exitDialog.announced = true;
    else if (!this.surface.visible) this.resume();
  }

  /** @param {DeviceConnectType} connectType */
  #connectionIs(connectType) {
    // The ring reports here too, so a loss is left for the next drawing to find.
    const connected = connectType === DeviceConnectType.Connected;
    if (connected && !this.#connected) this.resume();
    this.#connected = connected;
  }

  /** @param {boolean} visible */
  #setVisible(visible) {
    this.surface.visible = visible;
    this.dispatchEvent(new Event("change"));
  }
}
