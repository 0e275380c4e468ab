// Fills the page's sections with the console's panels and views.

import { Aim } from "./aim.js";
import { mountAside } from "./aside.js";
import { mountComposer } from "./composer.js";
import { mountDecision } from "./decision.js";
import { Dictation } from "./dictation.js";
import { watch } from "./dom.js";
import { noteLinkIsBack } from "./faults.js";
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
 * This device's side of the link.
 * @typedef {ReturnType<typeof import("../device/client.js").startClient>} Client
 */

/**
 * What every panel and view is given.
 * @typedef {Client & { records: Records, speaker: Speaker, dictation: Dictation, aim: Aim }} App
 */

/** One tab each, beside the lens. */
const VIEWS = [overview, meeting, review, guide];

/**
 * @param {Client} device
 * @param {boolean} sound whether it starts with its sound on, which a phone in a pocket must not
 */
export function mountConsole(device, sound) {
  const { link, display } = device;
  /** @param {string} id */
  const section = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
  const app = {
    ...device,
    records: new Records(link, display),
    speaker: new Speaker(display, sound),
    dictation: new Dictation(device),
    aim: new Aim(["masthead", "preview", "composer"].map(section)),
  };

  watch([display], () => {
    document.body.dataset.link = display.state;
    if (display.state === "online") noteLinkIsBack();
  });
  mountStatus(section("status"), app);
  mountPairing(section("pairing"), app);
  mountPreview(section("preview"), app);
  mountComposer(section("composer"), app);
  mountDecision(section("decision"), app);
  mountAside(section("aside"), app);
  mountViews(section("views"), app, VIEWS);
}
