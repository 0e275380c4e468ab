// What this device does for a session: lend its microphone, and say a rehearsal's questions.

import { note, toggle, watch, whenChanged } from "../dom.js";

/** @import { App } from "../page.js" */

/**
 * While a session listens, the switch shows whether this device is heard. Otherwise, whether it is going to be.
 * @param {App} app
 * @param {() => unknown} takeOver asks the bridge to listen through this device
 */
export function microphoneSwitch({ display, records, voice }, takeOver) {
  let wanted = true;
  const listening = () => records.session.value?.state === "listening";
  const { input, label } = toggle("Listen through this device", (on) => {
    wanted = on;
    voice.lends = on;
    if (on && listening() && !display.frame?.meeting) takeOver();
  });

  const onNewSession = whenChanged(() => {
    const session = records.session.value;
    // Pausing and resuming from here must not take a meeting away from the glasses.
    if (session?.state !== "armed") wanted = session?.purpose === "standing";
    // Or the next meeting from the menu of the glasses would hear nothing.
    if (session?.purpose === "standing") voice.lends = true;
  });
  watch([records.session], () => onNewSession(records.session.value?.session_id));
  watch([records.session, voice], () => {
    wanted ||= voice.inMeeting;
    input.checked = listening() ? voice.inMeeting : wanted;
    label.hidden = !records.session.value?.capabilities.capture_audio;
  });
  return { label, wanted: () => wanted };
}

/** @param {App} app */
export function soundSwitch({ records, speaker }) {
  const { input, label } = toggle("Say the questions aloud", (on) => (speaker.on = on));
  const mute = note("This browser has no voice that runs on the device, so the questions are only shown.");
  watch([records.session, speaker], () => {
    input.checked = speaker.on;
    label.hidden = !records.session.value?.capabilities.voice_output;
    mute.hidden = label.hidden || !speaker.on || Boolean(speaker.voice);
  });
  return [label, mute];
}
