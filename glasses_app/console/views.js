// The tabs beside the lens. A view is a module that exports a `View` and is listed in page.js.

import { button, el } from "./dom.js";

/**
 * @typedef {object} View
 * @property {string} title
 * @property {(root: HTMLElement, app: import("./page.js").App) => void} mount called once
 */

/** @type {Record<string, number>} */
const STEPS = { ArrowLeft: -1, ArrowRight: 1 };

/**
 * @param {HTMLElement} root
 * @param {import("./page.js").App} app
 * @param {View[]} views
 */
export function mountViews(root, app, views) {
  const entries = views.map(({ title, mount }, index) => {
    const ids = { tab: `tab-${index}`, panel: `view-${index}` };
    const tab = button({ id: ids.tab, role: "tab", "aria-controls": ids.panel }, () => select(index), title);
    const panel = el("div", { id: ids.panel, class: "column", role: "tabpanel", "aria-labelledby": ids.tab });
    tab.addEventListener("keydown", ({ key }) => {
      const step = STEPS[key];
      if (step) select((index + step + views.length) % views.length)?.focus();
    });
    mount(panel, app);
    return { tab, panel };
  });

  /** @param {number} chosen */
  function select(chosen) {
    for (const [index, { tab, panel }] of entries.entries()) {
      tab.setAttribute("aria-selected", String(index === chosen));
      tab.tabIndex = index === chosen ? 0 : -1;
      panel.hidden = index !== chosen;
    }
    app.records.refresh();
    return entries[chosen]?.tab;
  }

  const tabs = el("div", { role: "tablist", "aria-label": "Views" }, ...entries.map(({ tab }) => tab));
  root.append(tabs, ...entries.map(({ panel }) => panel));
  select(0);
}
