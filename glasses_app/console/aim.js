// Keeps a press that was meant for something else from taking a choice that has since come to the same place.

import { sleep } from "../device/time.js";

// As on the glasses: nobody has read a card in less.
const SETTLE_MS = 600;
// A pointer this near to a control could slip onto it as the button goes down.
const NEAR_PX = 6;

/**
 * Only `later` loses nothing when it is pressed by mistake.
 * @param {string | null | undefined} choice
 */
export const acts = (choice) => Boolean(choice) && choice !== "later";

/**
 * A control is locked when it appears or moves. A mouse unlocks it by being somewhere else once it has settled, so the
 * way onto it was taken on purpose. A finger shows nothing until it lands, so it has to `unlock` first.
 * Emits `change` when `allows` may have.
 */
export class Aim extends EventTarget {
  settled = false;
  /** Whether the last pointer was a finger or a pen. */
  byTouch = matchMedia("(pointer: coarse)").matches;
  /** @type {{ x: number, y: number } | null} */
  #mouse = null;
  #unlocked = false;
  /** @type {WeakSet<Element>} the controls that the mouse has been clear of since they settled */
  #cleared = new WeakSet();

  /** @param {Element[]} above what moves the controls when its size changes */
  constructor(above) {
    super();
    const sizes = new ResizeObserver(() => this.lock());
    for (const element of above) sizes.observe(element, { box: "border-box" });
    for (const type of /** @type {const} */ (["pointerover", "pointermove", "pointerdown"])) {
      addEventListener(type, (event) => this.#follow(event), true);
    }
    addEventListener("click", () => this.#lockIfScrolled(), true);
  }

  async lock() {
    const cleared = (this.#cleared = new WeakSet());
    this.settled = this.#unlocked = false;
    this.#changed();
    await sleep(SETTLE_MS);
    if (this.#cleared !== cleared) return;
    this.settled = true;
    this.#changed();
  }

  unlock() {
    this.#unlocked = this.settled;
    this.#changed();
  }

  /**
   * @param {Element} control
   * @param {MouseEvent} [click] one with no count is a key, which reaches only the control that its user went to
   */
  allows(control, click) {
    if (!this.settled) return false;
    if (this.#unlocked || (click?.detail === 0 && !this.byTouch)) return true;
    if (!this.overlapPx(control)) this.#cleared.add(control);
    return !this.byTouch && this.#cleared.has(control);
  }

  /**
   * How far down an element would have to move to be clear of the mouse.
   * @param {Element} element
   */
  overlapPx(element) {
    if (!this.#mouse) return 0;
    const { x, y } = this.#mouse;
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const over = x > left - NEAR_PX && x < right + NEAR_PX && y > top - NEAR_PX && y < bottom + NEAR_PX;
    return over ? y - top + 2 * NEAR_PX : 0;
  }

  /** @param {PointerEvent} event */
  #follow({ pointerType, clientX, clientY }) {
    this.byTouch = pointerType !== "mouse";
    this.#mouse = this.byTouch ? null : { x: clientX, y: clientY };
    this.#changed();
  }

  /** A click can make the page scroll, and its twin then lands somewhere else. */
  async #lockIfScrolled() {
    const before = scrollY;
    await sleep(0);
    if (scrollY !== before) this.lock();
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }
}
