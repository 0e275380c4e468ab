// Owns the microphone: open while a command or a meeting needs it, and closed otherwise. A command goes first.

import { isForbidden, isRefusal, isUnanswered, reasonOf } from "./link.js";
import { Queue, sleep } from "./time.js";
import { COMMAND, MEETING, Upload } from "./upload.js";

// Sound reaches the page up to three chunks after it was spoken.
const LAG_MS = 300;
const MEETING_RETRY_MS = 1000;
const WORDS_LOST = "No link: those words may not have arrived.";

/** Emits `change` when `talking` or `inMeeting` may have. */
export class Voice extends EventTarget {
  #link;
  #microphone;
  #notify;
  #switching = new Queue();
  #open = false;
  /** @type {Upload | null} */
  #command = null;
  #finishing = false;
  /** @type {Promise<unknown>} settles when the last command's stream has ended */
  #streamed = Promise.resolve();
  /** @type {Upload | null} */
  #meeting = null;
  /** @type {import("../types.js").Frame | null} */
  #frame = null;
  /** A frame whose meeting could not be streamed. Only a newer one is worth another try. */
  #refusedRev = "";
  #lends = true;

  /**
   * @param {import("./link.js").Link} link
   * @param {import("../types.js").Microphone} microphone
   * @param {(text: string) => void} notify tells the wearer of a fault
   */
  constructor(link, microphone, notify) {
    super();
    this.#link = link;
    this.#microphone = microphone;
    this.#notify = notify;
  }

  get talking() {
    return this.#command !== null;
  }

  get inMeeting() {
    return this.#meeting !== null;
  }

  /** Whether a meeting may have this microphone. */
  get lends() {
    return this.#lends;
  }

  set lends(lends) {
    this.#lends = lends;
    this.#refusedRev = "";
    if (lends) this.#joinMeeting();
    else this.#leaveMeeting();
  }

  /**
   * Record one command, until the bridge hears it end or the wearer ends it.
   * @param {AbortSignal} [takenBack] cancels this command, and no later one
   */
  async listen(takenBack) {
    if (this.talking) return;
    const command = new Upload(this.#link, COMMAND);
    this.#finishing = false;
    takenBack?.addEventListener("abort", () => this.#command === command && this.cancel());
    const opening = takenBack?.aborted ? command.cancel() : this.#setCommand(command);
    // Opening can take for ever, as a browser may first ask its user.
    const opened = Promise.race([opening, command.cancelled]);
    try {
      // A command that is cancelled by then runs too: the bridge is waiting for sound, and must be told.
      await (this.#streamed = opened.then(() => command.run()));
    } catch (error) {
      if (this.#command === command) this.#notify(isUnanswered(error) ? WORDS_LOST : reasonOf(error));
    }
    if (this.#command === command) await this.#setCommand(null).catch(() => {});
  }

  /** The wearer has finished talking. */
  async finish() {
    const command = this.#command;
    if (!command || this.#finishing) return;
    this.#finishing = true;
    await (this.#meeting ? sleep(LAG_MS) : this.#switch());
    command.end();
  }

  /** Resolves once the bridge has been told. */
  async cancel() {
    this.#command?.cancel();
    this.#setCommand(null).catch(() => {});
    await this.#streamed.catch(() => {});
  }

  /**
   * Stream the meeting for as long as the bridge asks for it.
   * @param {import("../types.js").LinkState} state
   * @param {import("../types.js").Frame | null} frame
   */
  follow(state, frame) {
    this.#frame = state === "online" ? frame : null;
    if (this.#frame?.meeting) {
      this.#joinMeeting();
    } else if (this.#meeting && !(state === "paused" && this.#microphone.worksUnseen)) {
      this.#leaveMeeting();
    }
  }

  #joinMeeting() {
    const asked = this.#frame?.meeting && this.#frame.rev !== this.#refusedRev;
    if (asked && this.#lends && !this.#meeting) this.#streamMeeting();
  }

  #leaveMeeting() {
    this.#meeting?.end();
    this.#setMeeting(null).catch(() => {});
  }

  async #streamMeeting() {
    const meeting = new Upload(this.#link, MEETING);
    let opened = false;
    let broke = false;
    try {
      await this.#setMeeting(meeting);
      opened = true;
      if (this.#meeting === meeting) await meeting.run();
    } catch (error) {
      broke = opened && !isRefusal(error);
      // These two show as a lost link and as the meeting's end. Otherwise the header would go on saying "listening".
      if (!isUnanswered(error) && !isForbidden(error)) this.#notify(reasonOf(error));
    }
    if (this.#meeting !== meeting) return;
    if (!broke) this.#refusedRev = this.#frame?.rev ?? "";
    await this.#setMeeting(null).catch(() => {});
    await sleep(MEETING_RETRY_MS);
    this.#joinMeeting();
  }

  /** @param {Upload | null} command */
  #setCommand(command) {
    this.#command = command;
    return this.#switch();
  }

  /** @param {Upload | null} meeting */
  #setMeeting(meeting) {
    this.#meeting = meeting;
    return this.#switch();
  }

  /** Open or close the microphone as is needed now. */
  #switch() {
    this.dispatchEvent(new Event("change"));
    return this.#switching.add(async () => {
      const needed = (this.talking && !this.#finishing) || this.inMeeting;
      if (needed === this.#open) return;
      if (needed) await this.#microphone.open((pcm) => this.#route(pcm));
      else await this.#microphone.close();
      this.#open = needed;
    });
  }

  /** @param {Uint8Array} pcm */
  #route(pcm) {
    this.#command?.push(pcm);
    // Empty chunks keep the meeting's stream alive through a long command.
    this.#meeting?.push(this.#command ? new Uint8Array() : pcm);
  }
}
