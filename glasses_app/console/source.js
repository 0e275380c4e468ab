// A quoted source: its place, whether the file still says so, and its lines.

import { el, lamp } from "./dom.js";

/**
 * @param {import("./replies.js").Source} source
 * @param {boolean} [open]
 */
export function sourceOf({ cite, path, line_start, line_end, quote, status }, open = false) {
  const lines = line_start === line_end ? line_start : `${line_start}-${line_end}`;
  const check = status === "current" ? lamp("good", "verified") : lamp("bad", "invalidated: file changed");
  const summary = el("summary", { title: path }, `${cite}:${lines}`, check);
  const details = el("details", { class: "source", "data-status": status }, summary, el("pre", {}, quote));
  details.open = open;
  return details;
}
