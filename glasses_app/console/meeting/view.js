// The view of the session in force: its controls, what is heard, and what is found.

import { actionsPanel } from "./actions.js";
import { evidencePanel } from "./evidence.js";
import { factsPanel } from "./facts.js";
import { packsPanel } from "./packs.js";
import { sessionPanel } from "./session.js";
import { transcriptPanel } from "./transcript.js";

/** @type {import("../views.js").View} */
export const meeting = {
  title: "Meeting",
  mount(root, app) {
    const panels = [sessionPanel, transcriptPanel, evidencePanel, actionsPanel, packsPanel, factsPanel];
    root.append(...panels.map((build) => build(app, () => !root.hidden)));
  },
};
