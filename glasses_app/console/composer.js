// Where commands come in: a box for typed or pasted lines, and push-to-talk.

import { button, el, form, note, row, watch, whenChanged } from "./dom.js";
import { attempt, faultLine } from "./faults.js";
import { Lines } from "./lines.js";
import { gatherTyping, takesText } from "./typing.js";
import { counted } from "./words.js";

// More than this is likelier a log pasted by mistake than a list of commands.
const MAX_LINES = 20;
// A shorter press is a click, and leaves the microphone open until the speech ends.
const HOLD_MS = 500;
const AS_SPEECH_KEY = "g2hud.v1.as-speech";

/**
 * @param {HTMLElement} root
 * @param {import("./page.js").App} app
 */
export function mountComposer(root, app) {
  const { voice, store, dictation } = app;
  const box = el("textarea", { id: "line", rows: "2", autocapitalize: "off" });
  const spoken = el("input", { type: "checkbox" });
  const run = el("button", { class: "primary" }, "Run");
  const fault = faultLine();
  const asSpeech = el("label", { class: "option" }, spoken, "Treat as speech: ask before acting");
  const label = el("label", { for: "line" });
  const lines = new Lines(app, (unsent) => fill([...unsent.map(({ text }) => text), box.value].join("\n").trim()));
  const submit = () => attempt(fault, runBox);
  root.append(form(submit, label, box, row(asSpeech, talkButton(voice), run)), heldLines(lines), fault);

  // If the setting cannot be read, asking first is the side to err on.
  const restored = store.get(AS_SPEECH_KEY).then(Boolean, () => true).then((on) => (spoken.checked ||= on));
  spoken.addEventListener("change", () => attempt(fault, () => store.set(AS_SPEECH_KEY, spoken.checked ? "on" : "")));

  /** @param {string} text */
  function fill(text) {
    box.value = text;
    dictation.setTyped(text !== "");
  }

  /** A second Enter must not take the choice again behind the words that answer it. */
  let claiming = false;

  async function runBox() {
    if (claiming) return;
    claiming = true;
    const [forChoice] = await Promise.all([dictation.claim(), restored]).finally(() => (claiming = false));
    const texts = (forChoice ? [box.value] : box.value.split("\n")).filter((text) => text.trim());
    if (texts.length > MAX_LINES) throw new Error(`That is ${texts.length} lines. Run at most ${MAX_LINES} at once.`);
    fill("");
    await lines.run(texts.map((text) => ({ text, spoken: spoken.checked })));
  }

  const ask = whenChanged((/** @type {typeof dictation.wanted} */ wanted) => {
    label.textContent = wanted ? `Type your words for "${wanted.label}"` : "Type a command, or one on each line";
    box.placeholder = wanted ? "Enter sends them. Esc goes back." : "list my agents";
    root.classList.toggle("awaiting", Boolean(wanted));
    // What is being typed into another field is not meant for the card.
    if (!wanted || (document.activeElement !== box && takesText(document.activeElement))) return;
    box.focus({ preventScroll: true });
    root.scrollIntoView({ block: "nearest" });
  });
  watch([dictation], () => ask(dictation.wanted));

  gatherTyping(box);
  box.addEventListener("input", () => dictation.setTyped(box.value !== ""));
  box.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    const enter = event.key === "Enter" && !event.shiftKey;
    if (enter) event.preventDefault();
    if (event.repeat) return;
    if (enter) submit();
    else if (event.key === "Escape" && dictation.wanted) dictation.giveUp();
    else if (event.key === "Escape") document.getElementById("lens")?.focus();
  });
}

/** @param {Lines} lines */
function heldLines(lines) {
  const count = note();
  const list = el("ol");
  const drop = button({ class: "small" }, () => lines.drop(), "Drop");
  const root = el("div", { class: "held", role: "status" }, el("div", { class: "row spread" }, count, drop), list);
  watch([lines], () => {
    const { held } = lines;
    root.hidden = held.length === 0;
    count.textContent = `${counted(held.length, "line waits", "lines wait")} until the card is decided:`;
    list.replaceChildren(...held.map(({ text }) => el("li", {}, text)));
  });
  addEventListener("beforeunload", (event) => lines.held.length && event.preventDefault());
  return root;
}

/** @param {import("../device/voice.js").Voice} voice */
function talkButton(voice) {
  const toggle = () => (voice.talking ? voice.finish() : voice.listen());
  // A pointer acts as it goes down. A click with no count is a key or a screen reader.
  const talk = button({ class: "talk" }, (event) => event.detail === 0 && toggle());
  let pressedAt = Infinity;
  talk.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    pressedAt = voice.talking ? Infinity : event.timeStamp;
    talk.setPointerCapture(event.pointerId);
    toggle();
  });
  talk.addEventListener("pointerup", (event) => event.timeStamp - pressedAt > HOLD_MS && voice.finish());
  talk.addEventListener("keydown", (event) => event.key === "Escape" && voice.cancel());
  watch([voice], () => {
    talk.textContent = voice.talking ? "Done talking" : "Push to talk";
    talk.classList.toggle("live", voice.talking);
  });
  return talk;
}
