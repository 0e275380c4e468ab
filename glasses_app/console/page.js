// Fills the page's sections with the console's panels and views.

import { mountComposer } from "./composer.js";
import { mountDecision } from "./decision.js";
import { watch } from "./dom.js";
import { guide } from "./guide.js";
import { meeting } from "./meeting/view.js";
import { overview } from "./overview.js";
import { mountPairing } from "./pairing.js";
import { mountPreview } from "./preview.js";
import { Records } from "./records.js";
import { review } from "./review/view.js";
import { Speaker } from "./speaker.js";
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
 * @property {Speaker} speaker
 */

/** One tab each, beside the lens. */
const VIEWS = [overview, meeting, review, guide];

/**
 * @param {Omit<App, "records" | "speaker">} device
 * @param {boolean} sound whether it starts with its sound on, which a phone in a pocket must not
 */
export function mountConsole(device, sound) {
  const { link, display } = device;
  const app = { ...device, records: new Records(link, display), speaker: new Speaker(display, sound) };
  /** @param {string} id */
  const section = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

  watch([app.display], () => (document.body.dataset.link = app.display.state));
  mountStatus(section("status"), app);
  mountPairing(section("pairing"), app);
  mountPreview(section("preview"), app);
  mountDecision(section("decision"), app);
  mountComposer(section("composer"), app);
  mountViews(section("views"), app, VIEWS);
}
