// The running session's recent turns as they are heard, each with a speaker that can be corrected.

import { el, note, panel, toggle, watch, whenChanged } from "../dom.js";
import { attempt, faultLine, faultOf } from "../faults.js";
import { clock, spaced } from "../words.js";
import { pasteForm } from "./paste.js";

/** @import { Turn } from "../replies.js" */

// About as often as the speech model revises an unfinished turn.
const LIVE_MS = 700;
const FIXED_SLOTS = ["wearer", "far_side", "room"];
// A reader who has scrolled further up than this is not pulled back down.
const NEAR_END_PX = 40;

/**
 * @param {import("../page.js").App} app
 * @param {() => boolean} inView
 */
export function transcriptPanel({ link, records }, inView) {
  const running = () => Boolean(records.session.value && records.session.value.state !== "idle");
  /** @type {import("../fetched.js").Fetched<{ turns: Turn[] }>} */
  const heard = records.follow(() => inView() && running() && "/api/session/turns", { everyMs: LIVE_MS });
  const fault = faultLine();
  const list = el("ol", { class: "turns", tabindex: "0", "aria-label": "Turns, oldest first" });
  const empty = note("Nothing has been heard yet.");
  // Off, it keeps hundreds of speaker menus out of the way of the Tab key.
  const correcting = toggle("Correct speakers", () => render(heard.value?.turns ?? []));

  /**
   * @param {Turn} turn
   * @param {string[]} slots
   */
  function speakerMenu({ id, speaker_slot, text }, slots) {
    const options = slots.map((slot) => new Option(spaced(slot), slot, false, slot === speaker_slot));
    const menu = el("select", { "aria-label": `Who said: ${text.slice(0, 60)}`, "data-turn": id }, ...options);
    menu.addEventListener("change", async () => {
      const json = { speaker_slot: menu.value };
      await attempt(fault, () => link.request(`/api/turns/${encodeURIComponent(id)}/reassign`, { json }));
      if (fault.textContent) menu.value = speaker_slot;
      heard.refresh();
    });
    return menu;
  }

  /**
   * @param {Turn} turn
   * @param {string[] | false} slots
   */
  function entry(turn, slots) {
    const final = turn.kind === "final";
    return el(
      "li",
      { "data-slot": turn.speaker_slot, class: final ? "" : "interim" },
      el("time", {}, clock(turn.at_s)),
      slots && final ? speakerMenu(turn, slots) : el("b", {}, spaced(turn.speaker_slot)),
      el("p", {}, turn.text, !final && el("small", {}, " (interim)")),
    );
  }

  /** @type {Map<string, HTMLElement>} Entries that did not change stay, so that an open menu or a selection does. */
  let entries = new Map();

  /** @param {Turn[]} turns */
  function render(turns) {
    const following = list.scrollHeight - list.scrollTop - list.clientHeight < NEAR_END_PX;
    const focused = document.activeElement?.getAttribute("data-turn");
    const slots = correcting.input.checked && slotsOf(turns);
    const before = entries;
    entries = new Map(
      turns.map((turn) => {
        const key = JSON.stringify([turn, slots]);
        return [key, before.get(key) ?? entry(turn, slots)];
      }),
    );
    for (const [key, element] of before) if (!entries.has(key)) element.remove();
    for (const [index, element] of [...entries.values()].entries()) {
      if (!element.isConnected) list.insertBefore(element, list.children[index] ?? null);
    }
    list.hidden = correcting.label.hidden = turns.length === 0;
    empty.hidden = !list.hidden;
    if (focused) [...list.querySelectorAll("select")].find(({ dataset }) => dataset.turn === focused)?.focus();
    else if (following) list.scrollTop = list.scrollHeight;
  }

  const paste = pasteForm(link, heard);
  const root = panel("Transcript", list, empty, correcting.label, faultOf(heard), fault, paste);
  const renderChanges = whenChanged(render);
  watch([heard, records.session], () => {
    root.hidden = !running();
    renderChanges(heard.value?.turns ?? []);
  });
  return root;
}

/**
 * Every slot that a turn could go to, with one for a speaker who has none yet.
 * @param {Turn[]} turns
 */
function slotsOf(turns) {
  const numbers = turns.map(({ speaker_slot }) => Number(speaker_slot.split("speaker_")[1] ?? 0));
  return [...FIXED_SLOTS, ...Array.from({ length: Math.max(0, ...numbers) + 1 }, (_, at) => `speaker_${at + 1}`)];
}
