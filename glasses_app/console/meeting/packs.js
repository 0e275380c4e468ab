// Loads a briefing pack, a prep pack or a rubric from a file.

import { button, el, note, panel, row } from "../dom.js";
import { attempt, faultLine } from "../faults.js";
import { counted } from "../words.js";

// The bridge's own limit. Checked here too, so that a video picked by mistake is not uploaded first.
const MAX_BYTES = 1_000_000;

/** @param {{ pack_id: string, points: number, questions: number, unresolved_memory_keys: string[] }} loaded */
function describePack({ pack_id, points, questions, unresolved_memory_keys: keys }) {
  const summary = note(`Loaded ${pack_id}: ${counted(points, "point")}, ${counted(questions, "question")}.`);
  if (keys.length === 0) return [summary];
  const warning = el("p", { class: "warning" }, `${counted(keys.length, "memory key")} not found in your files:`);
  return [summary, warning, ...keys.map((key) => el("cite", {}, key))];
}

/** @param {{ rubric_id: string, criteria: number }} loaded */
const describeRubric = ({ rubric_id, criteria }) => [
  note(`Loaded ${rubric_id}: ${counted(criteria, "criterion", "criteria")}.`),
];

/** @param {import("../page.js").App} app */
export function packsPanel({ link, records }) {
  const fault = faultLine();
  const results = el("div", { class: "stack loaded", role: "status" });

  /**
   * @param {string} label
   * @param {string} path
   * @param {(loaded: any) => HTMLElement[]} describe
   */
  function loader(label, path, describe) {
    const input = el("input", { type: "file", accept: ".json,application/json", hidden: "" });
    const result = el("div");
    results.append(result);
    records.addEventListener("drop", () => result.replaceChildren());
    input.addEventListener("change", async () => {
      const [file] = input.files ?? [];
      if (!file) return;
      await attempt(fault, async () => {
        if (file.size > MAX_BYTES) throw new Error(`${file.name} is too large: the limit is 1 MB.`);
        result.replaceChildren(...describe(await link.request(path, { body: file })));
      });
      // Or the same file, once mended, could not be picked again.
      input.value = "";
    });
    return [button({ class: "small" }, () => input.click(), label), input];
  }

  const loaders = row(
    ...loader("Load a pack", "/api/briefing/load", describePack),
    ...loader("Load a rubric", "/api/rubric/load", describeRubric),
  );
  const about = note("A pack serves the running session, or else the next. A rubric stays until it is replaced.");
  return panel("Pack and rubric", about, loaders, results, fault);
}
