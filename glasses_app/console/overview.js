// The first view: the fleet over the recent cards.

import { fleetPanel } from "./fleet.js";
import { historyPanel } from "./history.js";

/** @type {import("./views.js").View} */
export const overview = {
  title: "Overview",
  mount: (root, app) => root.append(fleetPanel(app), historyPanel(app)),
};
