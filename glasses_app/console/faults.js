// Says what went wrong. What the session rules out is said calmly, since nothing is broken.

import { isForbidden, isUnanswered, reasonOf } from "../device/link.js";
import { el, watch } from "./dom.js";

const LINK_IS_BACK = "The link is back. If that did not go through, try again.";

/** A screen reader speaks it when it changes. */
export const faultLine = () => el("p", { class: "fault", role: "alert" });

/**
 * @param {HTMLElement} line
 * @param {unknown} error null for none
 */
function show(line, error) {
  const text = error ? reasonOf(error) : "";
  line.classList.remove("unanswered");
  line.classList.toggle("calm", isForbidden(error));
  line.setAttribute("role", isForbidden(error) ? "status" : "alert");
  if (line.textContent !== text) line.textContent = text;
}

/**
 * Do some work, and say on `line` why it failed.
 * @param {HTMLElement} line
 * @param {() => Promise<unknown>} work
 */
export async function attempt(line, work) {
  show(line, null);
  await work().catch((error) => {
    show(line, error);
    line.classList.toggle("unanswered", isUnanswered(error));
  });
}

/** An attempt that got no answer may not have been carried out, so its line does not simply go. */
export function noteLinkIsBack() {
  for (const line of document.querySelectorAll(".fault.unanswered")) {
    line.classList.replace("unanswered", "calm");
    line.setAttribute("role", "status");
    line.textContent = LINK_IS_BACK;
  }
}

/**
 * As `attempt`, for work on the lines of `box`, which can be neither changed nor sent again meanwhile.
 * @param {HTMLTextAreaElement} box
 * @param {HTMLElement} line
 * @param {() => Promise<unknown>} work
 */
export async function attemptOn(box, line, work) {
  if (box.readOnly) return;
  box.readOnly = true;
  await attempt(line, work);
  box.readOnly = false;
}

/**
 * A line that says why a reply is missing.
 * @param {import("./fetched.js").Fetched<any>} fetched
 */
export function faultOf(fetched) {
  const line = faultLine();
  watch([fetched], () => show(line, fetched.error));
  return line;
}
