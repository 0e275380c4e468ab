// The view of past sessions: their list, or the page of one.

import { button, el, lamp, panel, watch, whenChanged } from "../dom.js";
import { faultOf } from "../faults.js";
import { titled } from "../words.js";
import { claimPanels } from "./claims.js";
import { summaryPanel, whenOf } from "./summary.js";
import { Timeline } from "./timeline.js";

/** @import { Fetched } from "../fetched.js" */
/** @import { Review, Session } from "../replies.js" */

// The bridge reads a whole day's journal, and checks every quoted file.
const REVIEW_TIMEOUT_MS = 60_000;
const RECHECK_MS = 15_000;

/** @type {import("../views.js").View} */
export const review = { title: "Review", mount };

/**
 * @param {HTMLElement} root
 * @param {import("../page.js").App} app
 */
function mount(root, { link, records }) {
  let chosen = "";
  /** @type {Fetched<{ sessions: Session[] }>} */
  const listed = records.follow(() => !root.hidden && "/api/sessions");
  /** @type {Fetched<Review>} */
  const opened = records.follow(() => !root.hidden && chosen !== "" && `/api/sessions/${encodeURIComponent(chosen)}`, {
    everyMs: RECHECK_MS,
    timeoutMs: REVIEW_TIMEOUT_MS,
  });
  const list = el("ul", { class: "fleet", tabindex: "-1" });
  const index = panel("Sessions", list, faultOf(listed));
  const back = button({ class: "small back" }, () => open(""), "All sessions");
  const content = el("div", { class: "review-content" });
  const page = el("div", { class: "review column", hidden: "" }, back, faultOf(opened), content);
  root.append(index, page);

  /** @param {string} id "" for the list */
  function open(id) {
    const focused = root.contains(document.activeElement);
    chosen = id;
    page.hidden = !id;
    index.hidden = !page.hidden;
    opened.drop();
    listed.refresh();
    if (focused) (id ? back : list).focus();
  }

  /** @param {Session} session */
  function entry(session) {
    const parts = [
      el("span", { class: "name" }, titled(session.purpose), session.practice_only && el("small", {}, "practice only")),
      session.state === "stopped" ? el("span") : lamp("wanted", "running"),
      el("span", { class: "summary" }, whenOf(session)),
    ];
    return el("li", {}, button({}, () => open(session.session_id), ...parts));
  }

  const renderList = whenChanged((/** @type {Session[] | null} */ sessions) => {
    list.replaceChildren(...(sessions ?? []).map(entry));
    if (sessions?.length === 0) list.append(el("li", { class: "note" }, "No sessions yet. Start one under Meeting."));
    if (chosen && sessions?.every(({ session_id }) => session_id !== chosen)) open("");
  });
  watch([listed], () => renderList(listed.value?.sessions ?? null));
  const renderPage = whenChanged(() => {
    const review = opened.value;
    if (!review) return content.replaceChildren(opened.error ? "" : el("p", { class: "note" }, "Loading..."));
    const timeline = new Timeline(review);
    const claims = el("div", { class: "column" }, ...claimPanels(review, timeline));
    content.replaceChildren(summaryPanel(review, link, () => open("")), timeline.panel, claims);
  });
  watch([opened], () => {
    // The page holds still under its reader, unless a quoted file has changed.
    const sources = opened.value?.questions.flatMap(({ sources }) => sources);
    const invalidated = sources?.filter(({ status }) => status === "invalidated").length;
    renderPage(opened.value ? invalidated : Boolean(opened.error));
  });
}
