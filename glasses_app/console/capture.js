// An audio worklet that averages its input down to 16 kHz and posts it as s16le chunks of 100 ms.

const RATE = 16000;
const CHUNK_SAMPLES = 1600;

class Capture extends AudioWorkletProcessor {
  #chunk = new Int16Array(CHUNK_SAMPLES);
  #filled = 0;
  #sum = 0;
  #count = 0;
  #phase = 0;

  /** @param {Float32Array[][]} inputs */
  process(inputs) {
    for (const sample of inputs[0]?.[0] ?? []) {
      this.#sum += sample;
      this.#count += 1;
      this.#phase += RATE;
      if (this.#phase < sampleRate) continue;
      // More than once for a headset that records below 16 kHz.
      for (; this.#phase >= sampleRate; this.#phase -= sampleRate) this.#emit(this.#sum / this.#count);
      this.#sum = this.#count = 0;
    }
    return true;
  }

  /** @param {number} level */
  #emit(level) {
    this.#chunk[this.#filled++] = Math.max(-1, Math.min(1, level)) * 0x7fff;
    if (this.#filled < CHUNK_SAMPLES) return;
    this.port.postMessage(this.#chunk.buffer);
    this.#filled = 0;
  }
}

registerProcessor("capture", Capture);
