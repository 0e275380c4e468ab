// Starts, pauses, resumes and stops a session, and shows its consent and policy.

import { button, el, form, lamp, note, panel, row, toggle, watch, whenChanged } from "../dom.js";
import { attempt, faultLine } from "../faults.js";
import { spaced, titled } from "../words.js";
import { microphoneSwitch, soundSwitch } from "./switches.js";

/** @import { App } from "../page.js" */
/** @import { Session } from "../replies.js" */
/** @typedef {(step: string, fields?: object) => Promise<void>} Change */

/** @type {Record<string, string>} */
const PURPOSES = {
  meeting: "Questions that it hears are answered with quotes from your files.",
  rehearsal: "Practice only. It asks the questions of a prep pack.",
  interviewer_assist: "Suggests follow-ups from a rubric, and never answers.",
  formal_assessment: "Only transcribes. No answers, evidence, packs or agents until it stops.",
  post_interview_review: "For looking back. It never listens.",
};
const CONSENTS = {
  microphone: "Microphone",
  transcription: "Transcription",
  model_context: "Text to a model",
  retention: "Keep the text",
};
/** @type {Record<string, [tone: string, words: string]>} */
const STATES = {
  listening: ["bad", "listening"],
  paused: ["wanted", "paused"],
  armed: ["wanted", "not listening yet"],
  idle: ["", "never listens"],
};

/** @param {App} app */
export function sessionPanel(app) {
  const { link, records, voice } = app;
  const fault = faultLine();
  const microphone = microphoneSwitch(app, () => change("resume"));

  /** @type {Change} */
  async function change(step, fields) {
    const listens = step === "start" || step === "resume";
    if (listens) voice.lends = microphone.wanted();
    const json = listens ? { ...fields, microphone: voice.lends } : { ...fields };
    await attempt(fault, () => link.request(`/api/session/${step}`, { json }));
    records.session.refresh();
  }

  const [starting, running] = [startForm(change), controls(app, change)];
  const root = panel("Session", starting, running, microphone.label, ...soundSwitch(app), fault);
  root.tabIndex = -1;
  watch([records.session], () => {
    const session = records.session.value;
    const focused = document.activeElement;
    starting.hidden = session?.purpose !== "standing";
    running.hidden = !session || !starting.hidden;
    if (root.contains(focused) && focused?.closest("[hidden]")) root.focus();
  });
  return root;
}

/** @param {Change} change */
function startForm(change) {
  const options = Object.keys(PURPOSES).map((value) => el("option", { value }, titled(value)));
  const purpose = el("select", { "aria-label": "Purpose" }, ...options);
  const about = note();
  const agreed = el("input", { type: "checkbox" });
  const statement = el("label", { class: "option" }, agreed, "Everyone present has agreed to be transcribed.");
  watch([purpose], () => (about.textContent = PURPOSES[purpose.value] ?? ""));

  async function start() {
    await change("start", { purpose: purpose.value, consent_confirmed: agreed.checked });
    // The next meeting has other people in it.
    agreed.checked = false;
  }

  const terms = note("Without that, the session waits and records nothing. Audio is never stored.");
  return form(start, row(purpose, el("button", { class: "primary" }, "Start")), about, statement, terms);
}

/**
 * @param {App} app
 * @param {Change} change
 */
function controls({ records }, change) {
  const title = el("div", { class: "row title", role: "status" });
  const policy = el("div", { class: "policy" });
  const pause = button({}, () => change(records.session.value?.state === "listening" ? "pause" : "resume"));
  const stop = button({ class: "danger" }, () => change("stop"), "Stop");
  const switches = Object.entries(CONSENTS).map(([name, text]) => ({
    name,
    ...toggle(text, (on) => change("consent", { [name]: on })),
  }));

  const render = whenChanged((/** @type {Session} */ session) => {
    const [tone, words] = STATES[session.state] ?? ["", session.state];
    const marks = [lamp(tone, words), ...(session.practice_only ? [lamp("wanted", "practice only")] : [])];
    title.replaceChildren(el("h3", {}, titled(session.purpose)), ...marks);
    policy.replaceChildren(...policyOf(session));
    pause.hidden = session.state === "idle";
    pause.textContent = session.state === "listening" ? "Pause" : session.state === "armed" ? "Listen" : "Resume";
  });
  watch([records.session], () => {
    const session = records.session.value;
    if (session) render(session);
    // Each time, so that a switch whose change failed goes back.
    for (const { name, input } of switches) input.checked = Boolean(session?.consent[name]);
  });
  return el(
    "div",
    { class: "stack" },
    el("div", { class: "row spread" }, title, row(pause, stop)),
    el("fieldset", { class: "consents", "aria-label": "Consent" }, ...switches.map(({ label }) => label)),
    note("Turning one off pauses at once. Not keeping the text also erases it."),
    el("details", {}, el("summary", {}, "Policy"), policy),
  );
}

/** @param {Session} session */
function policyOf({ capabilities, actor_role, policy_digest }) {
  /** @param {boolean} allowed */
  const listed = (allowed) => Object.keys(capabilities).filter((name) => capabilities[name] === allowed);
  return [
    note(`Frozen at the start, for your role as ${actor_role}.`),
    note(el("b", {}, "Allows: "), listed(true).map(spaced).join(", ")),
    note(el("b", {}, "Rules out: "), listed(false).map(spaced).join(", ")),
    note(el("b", {}, "Digest: "), el("code", {}, policy_digest)),
  ];
}
