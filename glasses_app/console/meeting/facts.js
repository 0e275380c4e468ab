// The remembered facts, each with a button that forgets it.

import { button, el, panel, watch, whenChanged } from "../dom.js";
import { attempt, faultLine, faultOf } from "../faults.js";

/** @typedef {{ id: string, text: string }} Fact */

/**
 * @param {import("../page.js").App} app
 * @param {() => boolean} inView
 */
export function factsPanel({ link, records }, inView) {
  /** @type {import("../fetched.js").Fetched<{ facts: Fact[] }>} */
  const remembered = records.follow(() => inView() && "/api/facts");
  const list = el("ul", { class: "facts", tabindex: "-1" });
  const fault = faultLine();

  /** @param {Fact} fact */
  function entry({ id, text }) {
    async function forget() {
      list.focus();
      await attempt(fault, () => link.request(`/api/facts/${encodeURIComponent(id)}`, { method: "DELETE" }));
      remembered.refresh();
    }
    const label = `Forget: ${text.slice(0, 60)}`;
    return el("li", {}, el("p", {}, text), button({ class: "small", "aria-label": label }, forget, "Forget"));
  }

  const render = whenChanged((/** @type {Fact[] | null} */ facts) => {
    list.replaceChildren(...(facts ?? []).map(entry));
    if (facts?.length === 0) list.append(el("li", { class: "note" }, "Nothing is remembered yet."));
  });
  watch([remembered], () => render(remembered.value?.facts ?? null));
  return panel("Remembered facts", list, faultOf(remembered), fault);
}
