// The files that are not searched in full, and why. With none, there is no panel.

import { el, note, panel, watch, whenChanged } from "./dom.js";
import { counted } from "./words.js";

// The bridge goes through its whole list of files to answer, and the answer seldom changes.
const REFRESH_MS = 15_000;

/** @typedef {{ path: string, cause: string }} SkippedFile */
/** @typedef {{ files: SkippedFile[], more: number }} Skipped */

/** @param {SkippedFile} file */
function entry({ path, cause }) {
  const slash = path.lastIndexOf("/");
  return el("li", {}, el("p", {}, el("b", {}, path.slice(slash + 1)), `: ${cause}`), note(path.slice(0, slash)));
}

/**
 * @param {import("./page.js").App} app
 * @param {() => boolean} inView
 */
export function skippedPanel({ records }, inView) {
  /** @type {import("./fetched.js").Fetched<Skipped>} */
  const skipped = records.follow(() => inView() && "/api/evidence/skipped", { everyMs: REFRESH_MS });
  const summary = el("summary");
  const list = el("ul", { class: "skipped", tabindex: "0", "aria-label": "Skipped files, documents first" });
  const root = panel("Not searched", el("details", {}, summary, list));

  const render = whenChanged((/** @type {Skipped} */ { files, more }) => {
    root.hidden = files.length === 0;
    summary.textContent = `${counted(files.length + more, "file")} skipped, in whole or in part`;
    list.replaceChildren(...files.map(entry));
    if (more) list.append(el("li", { class: "note" }, `And ${more.toLocaleString("en")} more.`));
  });
  watch([skipped], () => render(skipped.value ?? { files: [], more: 0 }));
  return root;
}
