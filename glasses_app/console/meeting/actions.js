// Buttons for what can be said in a meeting. Each sends the words, so the bridge proposes just as it does for speech.

import { button, el, form, panel, row, watch, whenChanged } from "../dom.js";
import { attempt, faultLine } from "../faults.js";
import { EVIDENCE_KINDS } from "./evidence.js";

/**
 * @param {import("../page.js").App} app
 * @param {() => boolean} inView
 */
export function actionsPanel({ link, records }, inView) {
  /** @type {import("../fetched.js").Fetched<{ web: boolean }>} */
  const tools = records.follow(() => inView() && !tools.value && "/api/tools");
  const fault = faultLine();
  const outcome = el("p", { class: "pages note", role: "status" });
  let turn = "";
  records.addEventListener("drop", () => (turn = ""));

  /** @param {string} words */
  const ask = (words) =>
    attempt(fault, async () => {
      turn = await link.ask(words);
      records.cards.refresh();
    });
  /**
   * @param {string} label
   * @param {() => unknown} act
   */
  function action(label, act) {
    const element = button({ class: "small", "data-proposes": "" }, act, label);
    // A proposal is brought into view while its button has the focus, which Safari does not give on a click.
    element.addEventListener("click", () => topic.matches(":focus:invalid") || element.focus());
    return element;
  }

  const topic = el("input", { "aria-label": "Topic", placeholder: "a question or topic", required: "" });
  const agent = el("select", { "aria-label": "Agent" });
  const handOver = row(action("Ask an agent about that", () => ask(`ask ${agent.value} about that`)), agent);
  const web = action("Search the web", () => ask(`search the web for ${topic.value.trim() || "that"}`));
  const recall = () => topic.reportValidity() && ask(`what did they say about ${topic.value}`);
  const searching = form(
    () => ask(`search the code for ${topic.value}`),
    row(topic, el("button", {}, "Search")),
    row(action("What did they say?", recall), web),
  );
  const fixed = ["Remember that", "Fact check that", "Open that file", "Coverage"];
  const next = action("Next question", () => ask("next question"));

  const listAgents = whenChanged((/** @type {string[]} */ labels) => {
    const chosen = agent.value;
    agent.replaceChildren(...labels.map((label) => new Option(label, label, false, label === chosen)));
    handOver.hidden = labels.length === 0;
  });
  const showOutcome = whenChanged((/** @type {string} */ text) => (outcome.textContent = text));
  watch([records.fleet, records.cards, records.session, tools], () => {
    listAgents((records.fleet.value?.agents ?? []).filter(({ cli }) => cli !== "plain").map(({ label }) => label));
    next.hidden = !records.session.value?.practice_only;
    web.hidden = !(tools.value?.web && records.session.value?.capabilities.external_search);
    const card = records.cards.value?.cards.filter((each) => each.turn === turn).at(-1);
    const shownElsewhere = !card || card.choices.length > 0 || EVIDENCE_KINDS.includes(card.kind);
    showOutcome(shownElsewhere ? "" : card.all_pages.join("\n"));
  });
  const buttons = row(...fixed.map((label) => action(label, () => ask(label.toLowerCase()))), next);
  return panel("Actions", buttons, handOver, searching, outcome, fault);
}
