// Runs the lines of the command box in order. One that asks for a decision holds back those after it.

import { randomId } from "../device/link.js";
import { showsSpeech } from "./dictation.js";

// A slower command goes on aside, and the bridge queues its card behind those of later lines.
const FIRST_CARD_S = 20;

/** @typedef {{ text: string, spoken: boolean }} Line */

/** Emits `change` when `held` may have. */
export class Lines extends EventTarget {
  /** @type {Line[]} */
  #waiting = [];
  #running = false;
  #holding = false;
  /** @type {{ text: string, request_id: string } | null} Sent again under the same id, so that it cannot run twice. */
  #unanswered = null;
  #link;
  #display;
  #giveBack;

  /**
   * @param {import("./page.js").Client} device
   * @param {(lines: Line[]) => void} giveBack gets the lines that a fault has kept from running
   */
  constructor({ link, display }, giveBack) {
    super();
    this.#link = link;
    this.#display = display;
    this.#giveBack = giveBack;
  }

  get held() {
    return this.#holding ? this.#waiting : [];
  }

  /** @param {Line[]} lines */
  async run(lines) {
    // What is typed while lines are held may be the very decision that they wait for.
    const [first, ...rest] = lines;
    this.#waiting.push(...(this.#holding ? rest : lines));
    this.#changed();
    if (this.#holding && first) await this.runNow(first);
    if (this.#running) return;
    this.#running = true;
    try {
      for (let line; (line = this.#waiting.shift()); ) {
        const turn = await this.runNow(line, () => this.drop());
        if (this.#waiting.length) await this.#decided(turn);
      }
    } catch (error) {
      this.#giveBack(this.drop());
      throw error;
    } finally {
      this.#running = false;
    }
  }

  /**
   * @param {Line} line
   * @param {() => Line[]} [followers] the lines that must not run if this one fails
   * @returns {Promise<string>} its turn
   */
  async runNow(line, followers = () => []) {
    if (this.#unanswered?.text !== line.text) this.#unanswered = { text: line.text, request_id: randomId() };
    try {
      const { turn } = await this.#link.request("/api/voice/ask", { json: { ...this.#unanswered, ...line } });
      this.#unanswered = null;
      return turn;
    } catch (error) {
      this.#giveBack([line, ...followers()]);
      throw error;
    }
  }

  /** Take out the lines that have not run. */
  drop() {
    const dropped = this.#waiting.splice(0);
    this.#changed();
    return dropped;
  }

  /**
   * Resolves at once unless the turn asks for a decision, and otherwise when the lens has moved on from all that it
   * leads to: a `redo` or a "which one?" is followed by another proposal.
   * @param {string} turn
   */
  async #decided(turn) {
    const path = `/api/voice/answer?turn=${encodeURIComponent(turn)}&wait=${FIRST_CARD_S}`;
    const card = await this.#link.request(path, { timeoutMs: 2000 * FIRST_CARD_S });
    if (!card?.choices.length) return;
    const display = this.#display;
    // The polled frame may still be the one from before that card.
    display.setState(display.state, await this.#link.request("/api/voice/frame"));
    this.#holding = true;
    this.#changed();
    for (let asked = card.seq; this.#waiting.length; await this.#nextChange()) {
      const { frame, state } = display;
      if (frame?.choices.length) asked = frame.seq;
      else if (state === "online" && frame && frame.seq !== asked && !showsSpeech(frame)) break;
    }
    this.#holding = false;
    this.#changed();
  }

  async #nextChange() {
    const over = new AbortController();
    await new Promise((resolve) => {
      for (const source of [this, this.#display]) source.addEventListener("change", resolve, { signal: over.signal });
    });
    over.abort();
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }
}
