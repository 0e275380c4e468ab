// Turns the SDK's events into gestures and signals, and drops the echoes and swipes that the hardware adds.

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
// The hardware can send a swipe of its own just after a write or a tap. Others report up to 30 and 110 ms.
const STRAY_AFTER_WRITE_MS = 100;
const STRAY_AFTER_TAP_MS = 150;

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
  #touchedAt = -Infinity;

  /**
   * @param {{ signal: Signal, code: number }} event
   * @param {number} nowMs
   * @param {number} wroteAt when the lens was last written to
   */
  admits({ signal, code }, nowMs, wroteAt) {
    const swipe = signal.startsWith("swipe");
    if (!swipe) this.#touchedAt = nowMs;
    else if (nowMs - wroteAt < STRAY_AFTER_WRITE_MS || nowMs - this.#touchedAt < STRAY_AFTER_TAP_MS) return false;
    const key = `${signal} ${code}`;
    const quietMs = swipe ? SWIPE_BURST_MS : ECHO_MS;
    if (nowMs - (this.#lastAt.get(key) ?? -Infinity) < quietMs) return false;
    this.#lastAt.set(key, nowMs);
    return true;
  }
}
