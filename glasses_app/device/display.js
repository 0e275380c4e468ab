// What the device should show, and what it has really drawn. Only the newest picture is ever drawn.

import { compose } from "./pictures.js";
import { Queue, sleep } from "./time.js";

/** @import { Frame, LinkState, Surface } from "../types.js" */

const NOTICE_MS = 6000;

/**
 * A poll and a gesture can answer out of order.
 * @param {Frame} frame
 * @param {Frame} other
 */
function isOlder(frame, other) {
  const [boot, count] = frame.rev.split(".");
  const [otherBoot, otherCount] = other.rev.split(".");
  return boot === otherBoot && Number(count) < Number(otherCount);
}

/** @param {Frame | null} frame */
const pageOf = (frame) => frame && `${frame.seq} ${frame.page} ${frame.listening}`;

/** Emits `change` whenever `state`, `frame` or `notice` may have. */
export class Display extends EventTarget {
  /** @type {LinkState} */
  state = "connecting";
  /** @type {Frame | null} the newest from the bridge */
  frame = null;
  /** @type {Frame | null} the one that is on the lens */
  drawn = null;
  /** @type {{ text: string } | null} word from this device, of what the bridge cannot know */
  notice = null;
  #surface;
  #painting = new Queue();
  #drawnAt = 0;
  #talking = false;

  /** @param {Surface} surface */
  constructor(surface) {
    super();
    this.#surface = surface;
    this.paint();
  }

  get visible() {
    return this.#surface.visible;
  }

  get watched() {
    return this.#surface.watched;
  }

  get picture() {
    return compose(this.state, this.frame, this.#talking, this.notice?.text);
  }

  /** How long the drawn page has been on the lens. */
  get shownMs() {
    return Math.round(performance.now() - this.#drawnAt);
  }

  /**
   * @param {LinkState} state
   * @param {Frame | null} [frame]
   */
  setState(state, frame) {
    this.state = state;
    if (state === "unpaired") this.frame = null;
    else if (frame && !(this.frame && isOlder(frame, this.frame))) this.frame = frame;
    this.#changed();
  }

  /** @param {boolean} talking */
  setTalking(talking) {
    if (talking === this.#talking) return;
    this.#talking = talking;
    if (this.state === "lost") this.#changed();
  }

  /**
   * @param {string} text
   * @param {Promise<void>} [over] resolves when it is to go
   */
  async notify(text, over = sleep(NOTICE_MS)) {
    const notice = (this.notice = { text });
    this.#changed();
    await over;
    if (this.notice === notice) this.notice = null;
    this.#changed();
  }

  /** While nobody looks, no frames come. One that may no longer be shown must not be there on the return. */
  forgetIfPaused() {
    if (this.state !== "paused") return;
    this.frame = null;
    this.#changed();
  }

  /** The lens was wiped or covered: what it showed no longer counts as seen. */
  redraw() {
    this.drawn = null;
    this.paint();
  }

  /** Bring the lens up to date. Resolves to whether that worked. */
  paint() {
    return this.#painting.add(async () => {
      const { frame, picture, visible } = this;
      const shown = visible && (await this.#surface.draw(picture).then(() => true, () => false));
      if (pageOf(frame) !== pageOf(this.drawn)) this.#drawnAt = performance.now();
      // After a failure the lens may hold the old picture, the new one or half of each.
      this.drawn = shown ? frame : null;
      return shown;
    });
  }

  exit() {
    return this.#surface.exit();
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
    this.paint();
  }
}
