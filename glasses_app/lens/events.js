// Turns the SDK's events into gestures and signals, and drops the echoes that the hardware adds.

/** @typedef {import("../types.js").Gesture | "overlay" | "closed"} Signal */

/** @type {Record<number, Signal>} */
const SIGNALS = {
  0: "tap",
  1: "swipe_up",
  2: "swipe_down",
  3: "double_tap",
  // Named foreground enter and exit, but the menu and the exit dialog send them too, in either order.
  4: "overlay",
  5: "overlay",
  6: "closed",
  7: "closed",
  9: "hold",
  10: "release",
};

// The hardware can repeat an event 50-100 ms later, and one swipe can arrive as a burst.
const ECHO_MS = 600;
const SWIPE_BURST_MS = 300;

/**
 * @param {import("../vendor/even_hub_sdk/index.js").EvenHubEvent} event
 * @returns {{ signal: Signal, code: number } | null} for the menu, `code` is the item's number
 */
export function decode({ sysEvent, textEvent, menuItemClickEvent, jsonData = {} }) {
  if (menuItemClickEvent) return { signal: "menu", code: menuItemClickEvent.itemID ?? 0 };
  const envelope = textEvent ?? sysEvent;
  if (!envelope || sysEvent?.imuData) return null;
  // A tap has no type, as 0 is left out. The SDK also leaves out a type that it does not know, and that is no tap.
  const typed = Object.entries(jsonData).some(([key, value]) => /^event_?type$/i.test(key) && value);
  const code = envelope.eventType ?? (typed ? -1 : 0);
  const signal = SIGNALS[code];
  return signal ? { signal, code } : null;
}

export class Debouncer {
  /** @type {Map<string, number>} */
  #lastAt = new Map();

  /**
   * @param {{ signal: Signal, code: number }} event
   * @param {number} nowMs
   */
  admits({ signal, code }, nowMs) {
    const key = `${signal} ${code}`;
    const quietMs = signal.startsWith("swipe") ? SWIPE_BURST_MS : ECHO_MS;
    if (nowMs - (this.#lastAt.get(key) ?? -Infinity) < quietMs) return false;
    this.#lastAt.set(key, nowMs);
    return true;
  }
}
