// A box whose lines count as things said in the meeting. They are never run as commands.

import { el, form } from "../dom.js";
import { attemptOn, faultLine } from "../faults.js";

// Each line waits for its cards. `g2hud replay` is the way for a whole meeting.
const MAX_LINES = 200;
const STAMP = /^[[(]?\d{1,3}(?::\d\d){1,2}[\])]?\s+/;
// Later words of a name start with a capital or a digit: "The plan is: ship it" has a colon but no speaker.
const NAMED = /^(\p{L}[\p{L}\d_.'’-]{0,30}(?: [\p{Lu}\d][\p{L}\d.'’-]{0,30}){0,3}):(?!\/\/)\s*(.*)/u;

/**
 * A line with no name goes on from the speaker before it.
 * @param {string} pasted
 */
export function parseLines(pasted) {
  let speaker = "unknown";
  return pasted.split("\n").flatMap((line) => {
    const bare = line.trim().replace(STAMP, "");
    const [, name = speaker, text = bare] = NAMED.exec(bare) ?? [];
    speaker = name;
    return text ? { speaker, text } : [];
  });
}

/**
 * @param {import("../../device/link.js").Link} link
 * @param {import("../fetched.js").Fetched<any>} heard
 */
export function pasteForm(link, heard) {
  const placeholder = "Host: Why Postgres?\nMe: Let me look.";
  const box = el("textarea", { id: "paste", rows: "2", placeholder });
  const fault = faultLine();

  async function sendLines() {
    const lines = parseLines(box.value);
    if (lines.length > MAX_LINES) {
      throw new Error(`That is ${lines.length} lines. Paste at most ${MAX_LINES}, or run: g2hud replay FILE`);
    }
    for (const [index, json] of lines.entries()) {
      await link.request("/api/transcript?settle=1", { json });
      // What is left stays, should the next line be refused.
      box.value = lines.slice(index + 1).map(({ speaker, text }) => `${speaker}: ${text}`).join("\n");
      heard.refresh();
    }
  }

  const label = el("label", { for: "paste" }, "Paste meeting lines. They never run as commands.");
  const submit = () => attemptOn(box, fault, sendLines);
  return form(submit, label, box, el("button", { class: "small" }, "Add to transcript"), fault);
}
