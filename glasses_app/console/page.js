// Fills the page's sections with the console's panels and views.

import { mountComposer } from "./composer.js";
import { mountDecision } from "./decision.js";
import { watch } from "./dom.js";
import { guide } from "./guide.js";
import { overview } from "./overview.js";
import { mountPairing } from "./pairing.js";
import { mountPreview } from "./preview.js";
import { Records } from "./records.js";
import { mountStatus } from "./status.js";
import { mountViews } from "./views.js";

/**
 * What every panel and view is given.
 * @typedef {object} App
 * @property {import("../device/link.js").Link} link
 * @property {import("../device/display.js").Display} display
 * @property {import("../device/voice.js").Voice} voice
 * @property {import("../device/controls.js").Controls} controls
 * @property {Records} records
 */

/** One tab each, beside the lens. */
const VIEWS = [overview, guide];

/** @param {Omit<App, "records">} device */
export function mountConsole(device) {
  const app = { ...device, records: new Records(device.link, device.display) };
  /** @param {string} id */
  const section = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

  watch([app.display], () => (document.body.dataset.link = app.display.state));
  mountStatus(section("status"), app);
  mountPairing(section("pairing"), app);
  mountPreview(section("preview"), app);
  mountDecision(section("decision"), app);
  mountComposer(section("composer"), app);
  mountViews(section("views"), app, VIEWS);
  app.records.run();
}
