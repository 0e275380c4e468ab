// The lamps in the masthead: microphone, practice, link, speech and evidence.

import { el, watch, whenChanged } from "./dom.js";

/** @type {Record<string, string>} */
const TONES = {
  online: "good",
  ready: "good",
  connecting: "busy",
  loading: "busy",
  lost: "bad",
  error: "bad",
  on: "bad",
  unpaired: "wanted",
  "practice only": "wanted",
};

/**
 * @param {HTMLElement} root
 * @param {import("./page.js").App} app
 */
export function mountStatus(root, { display, records, voice }) {
  root.ariaLive = "polite";
  const render = whenChanged((/** @type {Record<string, string | false | undefined>} */ lamps) =>
    root.replaceChildren(
      ...Object.entries(lamps).flatMap(([name, value]) =>
        value ? el("li", { class: "lamp", "data-tone": TONES[value] ?? "" }, `${name} `, el("b", {}, value)) : [],
      ),
    ),
  );
  watch([display, records.health, records.session, voice], () => {
    const health = display.state === "online" ? records.health.value : null;
    const recording = voice.talking || voice.inMeeting;
    render({
      Microphone: recording && "on",
      Session: records.session.value?.practice_only && "practice only",
      Link: display.state,
      Speech: health?.speech,
      Evidence: health?.evidence,
    });
  });
}
