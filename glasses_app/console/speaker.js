// Says a rehearsal's questions aloud, in a voice that runs on this device. The others send their text away.

/** Emits `change` when `on` or `voice` may have. */
export class Speaker extends EventTarget {
  #on;
  /** @type {string | null | undefined} the id in the last frame; undefined while no frames come */
  #seen;
  /** @type {SpeechSynthesis | undefined} Android's WebView has none */
  #synthesis = window.speechSynthesis;

  /**
   * @param {import("../device/display.js").Display} display
   * @param {boolean} on
   */
  constructor(display, on) {
    super();
    this.#on = on;
    display.addEventListener("change", () => this.#follow(display.state === "online" ? display.frame : null));
    this.#synthesis?.addEventListener("voiceschanged", () => this.dispatchEvent(new Event("change")));
  }

  get on() {
    return this.#on;
  }

  set on(on) {
    this.#on = on;
    if (!on) this.#synthesis?.cancel();
    this.dispatchEvent(new Event("change"));
  }

  get voice() {
    const local = this.#synthesis?.getVoices().filter(({ localService }) => localService) ?? [];
    const english = local.filter(({ lang }) => lang.startsWith("en"));
    return english.find((voice) => voice.default) ?? english[0] ?? local[0];
  }

  /** @param {import("../types.js").Frame | null} frame */
  #follow(frame) {
    const before = this.#seen;
    this.#seen = frame ? (frame.speak?.id ?? null) : undefined;
    if (this.#seen === before) return;
    if (before) this.#synthesis?.cancel();
    // A question from before this page looked stays unsaid: by now the bridge would take it for the wearer's answer.
    if (frame?.speak && before !== undefined && this.#on) this.#say(frame.speak.text);
  }

  /** @param {string} text */
  #say(text) {
    const { voice } = this;
    if (voice) this.#synthesis?.speak(Object.assign(new SpeechSynthesisUtterance(text), { voice, lang: voice.lang }));
  }
}
