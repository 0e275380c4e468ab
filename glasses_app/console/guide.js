// A view that says what can be said, what each gesture does, and which keys work.

import { el, panel } from "./dom.js";

/** The first row of each table is its head. */
const TABLES = {
  "What to say": [
    ["Say or type", "To"],
    ["list my agents", "see who is working and who waits"],
    ["check on NAME", "read what one is doing"],
    ["tell NAME to fix the login test", "send it a message and get its reply"],
    ["start meeting", "have questions answered from your files"],
    ["help", "see every command"],
  ],
  Gestures: [
    ["On the lens", "Tap", "Swipe", "Double tap"],
    ["Nothing", "talk", "recent cards", "exit"],
    ["Listening", "done", "", "cancel"],
    ["A card", "talk", "pages, recent cards", "dismiss"],
    ["Choices", "take the marked one", "pages, choices", "cancel, or later"],
  ],
  Keys: [
    ["Key", "On the lens", "In the command box"],
    ["Enter", "tap", "run; with Shift, a new line"],
    ["Up, Down", "swipe", ""],
    ["Esc", "double tap", "go to the lens, or back to the choices"],
    ["/, or any letter", "go to the command box", ""],
  ],
};

/** @param {string[][]} rows */
function table([head = [], ...rows]) {
  const columns = el("tr", {}, ...head.map((cell) => el("th", { scope: "col" }, cell)));
  const lines = rows.map(([name = "", ...cells]) =>
    el("tr", {}, el("th", { scope: "row" }, name), ...cells.map((cell) => el("td", {}, cell))),
  );
  return el("table", {}, el("thead", {}, columns), el("tbody", {}, ...lines));
}

/** @type {import("./views.js").View} */
export const guide = {
  title: "Guide",
  mount(root) {
    for (const [title, rows] of Object.entries(TABLES)) {
      root.append(panel(title, table(rows)));
    }
  },
};
