// The first view: the fleet, the recent cards, and the files that are not searched.

import { fleetPanel } from "./fleet.js";
import { historyPanel } from "./history.js";
import { skippedPanel } from "./skipped.js";

/** @type {import("./views.js").View} */
export const overview = {
  title: "Overview",
  mount(root, app) {
    const skipped = skippedPanel(app, () => !root.hidden);
    root.append(fleetPanel(app), historyPanel(app), skipped);
  },
};
