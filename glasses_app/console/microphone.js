// The browser's microphone. It is held only while recording, so the browser's own sign tells the truth.

import { sleep } from "../device/time.js";

// Long enough for the worklet to hand over the chunk with the last word in it.
const DRAIN_MS = 150;
// Just under what 16 kHz can carry, so that hiss does not fold down into the speech.
const CUTOFF_HZ = 7200;

/** @type {Record<string, string>} */
const FAULTS = {
  NotAllowedError: "Microphone blocked. Allow it in the address bar.",
  NotFoundError: "No microphone found. Connect one, or type.",
  NotReadableError: "The microphone is in use by another program.",
};

export class BrowserMicrophone {
  worksUnseen = true;
  #release = () => {};

  /** @param {(pcm: Uint8Array) => void} sink */
  async open(sink) {
    if (!isSecureContext) throw new Error("The browser's microphone needs HTTPS or localhost.");
    const stream = await navigator.mediaDevices.getUserMedia({ audio: true }).catch((error) => {
      throw new Error(FAULTS[error.name] ?? `The microphone failed: ${error.name}.`);
    });
    // At the device's own rate: Firefox cannot feed a microphone into a context of another.
    const context = new AudioContext();
    this.#release = () => {
      for (const track of stream.getTracks()) track.stop();
      context.close();
    };
    try {
      // This is fetched from the bridge each time.
      await context.audioWorklet.addModule(new URL("capture.js", import.meta.url)).catch(() => {
        throw new Error("No link: talk again once it is back.");
      });
      const mono = { channelCount: 1, channelCountMode: /** @type {const} */ ("explicit") };
      const capture = new AudioWorkletNode(context, "capture", mono);
      capture.port.onmessage = ({ data }) => sink(new Uint8Array(data));
      const lowPass = new BiquadFilterNode(context, { frequency: CUTOFF_HZ });
      context.createMediaStreamSource(stream).connect(lowPass).connect(capture).connect(context.destination);
    } catch (error) {
      this.#release();
      throw error;
    }
  }

  async close() {
    await sleep(DRAIN_MS);
    this.#release();
  }
}
