// Where commands come in: a box for typed or pasted lines, and push-to-talk.

import { randomId } from "../device/link.js";
import { button, el, form, row, watch } from "./dom.js";
import { attemptOn, faultLine } from "./faults.js";

// More than this is likelier a log pasted by mistake than a list of commands.
const MAX_LINES = 20;
// A shorter press is a click, and leaves the microphone open until the speech ends.
const HOLD_MS = 500;

/**
 * @param {HTMLElement} root
 * @param {import("./page.js").App} app
 */
export function mountComposer(root, { link, voice }) {
  const box = el("textarea", { id: "line", rows: "2", placeholder: "list my agents", autocapitalize: "off" });
  const spoken = el("input", { type: "checkbox" });
  const run = el("button", { class: "primary" }, "Run");
  const fault = faultLine();
  const asSpeech = el("label", { class: "option" }, spoken, "Treat as speech: ask before acting");
  const label = el("label", { for: "line" }, "Type a command, or one on each line");
  const submit = () => attemptOn(box, fault, runLines);
  root.append(form(submit, label, box, row(asSpeech, talkButton(voice), run)), fault);

  /** @type {{ text: string, request_id: string } | null} Sent again under the same id, so that it cannot run twice. */
  let unanswered = null;

  async function runLines() {
    const lines = box.value.split("\n").filter((line) => line.trim());
    if (lines.length > MAX_LINES) throw new Error(`That is ${lines.length} lines. Run at most ${MAX_LINES} at once.`);
    for (const [index, text] of lines.entries()) {
      if (unanswered?.text !== text) unanswered = { text, request_id: randomId() };
      await link.request("/api/voice/ask", { json: { ...unanswered, spoken: spoken.checked } });
      unanswered = null;
      box.value = lines.slice(index + 1).join("\n");
    }
  }

  box.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    if (event.key === "Escape") document.getElementById("lens")?.focus();
    if (event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    submit();
  });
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
