// The glasses as a device: their page, microphone, storage and gestures, and their comings and goings.

import { sleep } from "../device/time.js";
import { DeviceConnectType, OsEventTypeList, waitForEvenAppBridge } from "../vendor/even_hub_sdk/index.js";
import { Debouncer, decode } from "./events.js";
import { Host } from "./host.js";
import { GlassesMicrophone } from "./microphone.js";
import { LensPage } from "./page.js";
import { Wearing } from "./wearing.js";

/** @import { Device, Gesture, Store } from "../types.js" */

// If the event of a cancelled exit dialog is lost, alerts wait no longer than this.
const EXIT_DIALOG_MS = 30_000;
// The menu's opening is the same event as the app's coming to the front, and no closing follows that one.
const MENU_OPEN_MS = 60_000;
// The menu opens with a tap and then a long press. The gap is not published: this allows 0.5 s, and 1 s for the press.
const MENU_GESTURE_MS = 1500;
const SEEM_OFF = "Glasses seem off. If not, pick anything in the menu.";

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
  tapSettlesMs = MENU_GESTURE_MS;
  /** @type {(gesture: Gesture, item?: string) => void} */
  onGesture = () => {};
  /** @type {(text: string) => void} */
  onNotice = () => {};
  #debouncer = new Debouncer();
  #wearing;
  /** @type {object | null} stands for the menu that is open */
  #menu = null;
  /** Until then, a long press is the second half of the gesture that opens the menu. */
  #menuGestureUntil = -Infinity;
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
    this.#wearing = new Wearing(host);
    this.#wearing.addEventListener("change", () => {
      // The hand that took them off may have touched them first.
      if (this.#wearing.off) this.onGesture("take_back");
      this.#updateWatched();
    });
    sdk.onEvenHubEvent((event) => this.#receive(event));
    sdk.onDeviceStatusChanged((status) => {
      this.#connectionIs(status.connectType);
      this.#wearing.report(status);
    });
    this.#wearing.ask();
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
    if (!decoded || !this.#debouncer.admits(decoded, performance.now(), this.surface.wroteAt)) return;
    const { signal, code } = decoded;
    if (signal === "closed") return this.#closed(code === OsEventTypeList.ABNORMAL_EXIT_EVENT);
    if (signal === "overlay") return this.#overlayToggled(code === OsEventTypeList.FOREGROUND_ENTER_EVENT);
    // The wearer was not looking at the page, so this gesture only brings it back.
    if (!this.surface.visible) return this.resume();
    this.#touched(signal, code);
  }

  /**
   * @param {Gesture} gesture
   * @param {number} code
   */
  #touched(gesture, code) {
    const nowMs = performance.now();
    if (gesture === "hold" && nowMs < this.#menuGestureUntil) return this.onGesture("take_back");
    if (gesture === "release") return this.onGesture(gesture);
    this.#menuGestureUntil = gesture === "tap" ? nowMs + MENU_GESTURE_MS : -Infinity;
    if (gesture === "menu") this.#wearing.overrule();
    // Hands that fold or carry the glasses touch them, and the ring works without them.
    if (this.#wearing.off) return this.onNotice(SEEM_OFF);
    // An open menu keeps the gestures to itself.
    this.#menuIs(null);
    this.onGesture(gesture, gesture === "menu" ? this.surface.menuItem(code) : undefined);
  }

  async #menuOpened() {
    const menu = {};
    this.#menuGestureUntil = performance.now() + MENU_GESTURE_MS;
    this.onGesture("take_back");
    this.#menuIs(menu);
    await sleep(MENU_OPEN_MS);
    if (this.#menu === menu) this.#menuIs(null);
  }

  /** @param {object | null} menu */
  #menuIs(menu) {
    this.#menu = menu;
    this.#updateWatched();
  }

  #updateWatched() {
    const watched = !this.#menu && !this.#wearing.off;
    if (watched === this.surface.watched) return;
    this.surface.watched = watched;
    this.dispatchEvent(new Event("change"));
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

  /**
   * The exit dialog sends one such event as it opens and another if it is cancelled, in either order.
   * @param {boolean} entered which the menu sends as it opens
   */
  #overlayToggled(entered) {
    if (this.#exitDialog?.announced === false) this.#exitDialog.announced = true;
    else if (!this.surface.visible) this.resume();
    else if (entered) this.#menuOpened();
    else this.#menuIs(null);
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
