// The head of a session's page: what it was, what is kept of it, and its export and deletion.

import { button, el, lamp, note, row } from "../dom.js";
import { attempt, faultLine } from "../faults.js";
import { clock, counted, titled } from "../words.js";

/** @import { Link } from "../../device/link.js" */

const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const EXPORTS = [
  { label: "Markdown", format: "markdown", ending: "md" },
  { label: "JSONL", format: "jsonl", ending: "jsonl" },
  { label: "Manifest", format: "manifest", ending: "manifest.json" },
];
// An export reads the whole journal, and a deletion rewrites the database.
const TIMEOUT_MS = 60_000;

/**
 * @param {import("../replies.js").Session} session
 * @param {number} [lastTurnS] a replayed transcript can be longer than its session
 */
export const whenOf = ({ started_at, ended_at }, lastTurnS = 0) =>
  DATE.format(started_at * 1000) + (ended_at ? `, for ${clock(Math.max(ended_at - started_at, lastTurnS))}` : "");

/**
 * @param {import("../replies.js").Review} review
 * @param {Link} link
 * @param {() => void} onDeleted
 */
export function summaryPanel({ session, retention, redaction, turns }, link, onDeleted) {
  const path = `/api/sessions/${encodeURIComponent(session.session_id)}`;
  const fault = faultLine();

  /** @param {typeof EXPORTS[number]} wanted */
  async function save({ format, ending }) {
    const file = await link.request(`${path}/export?format=${format}`, { download: true, timeoutMs: TIMEOUT_MS });
    const href = URL.createObjectURL(file);
    el("a", { href, download: `${session.session_id}.${ending}` }).click();
    URL.revokeObjectURL(href);
  }

  const remove = () => link.request(path, { method: "DELETE", timeoutMs: TIMEOUT_MS }).then(onDeleted);
  const exports = EXPORTS.map((each) => button({ class: "small" }, () => attempt(fault, () => save(each)), each.label));
  const [deleteButton, confirmation] = confirmed(() => attempt(fault, remove));
  const kept = retention.retained ? `Text is kept for ${counted(retention.days, "day")}.` : "No text was kept.";
  return el(
    "section",
    { class: "panel head", "aria-label": "Summary" },
    el(
      "div",
      { class: "row title" },
      el("h3", {}, titled(session.purpose)),
      session.practice_only && lamp("wanted", "practice only"),
      note(`${whenOf(session, turns.at(-1)?.at_s)}. ${counted(turns.length, "turn")}.`),
    ),
    note(`${kept} ${redaction}`),
    el("cite", { title: session.policy_digest }, `Policy ${session.policy_digest.slice(0, 12)}`),
    el("div", { class: "row spread" }, row(note("Export"), ...exports), session.state === "stopped" && deleteButton),
    confirmation,
    fault,
  );
}

/**
 * A Delete button, and the question that it asks first.
 * @param {() => unknown} remove
 */
function confirmed(remove) {
  /** @param {boolean} asking */
  function ask(asking) {
    question.hidden = !asking;
    (asking ? keep : begin).focus();
  }

  const begin = button({ class: "small danger" }, () => ask(true), "Delete");
  const keep = button({ class: "small" }, () => ask(false), "Keep it");
  const question = el(
    "div",
    { class: "stack", role: "alertdialog", "aria-label": "Delete this session?", hidden: "" },
    el("p", { class: "warning" }, "Delete this session, with its transcript, cards and events? This cannot be undone."),
    row(keep, button({ class: "small danger" }, remove, "Delete for good")),
  );
  question.addEventListener("keydown", ({ key }) => key === "Escape" && ask(false));
  return [begin, question];
}
