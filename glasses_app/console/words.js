// The bridge's names and numbers, as people read them.

import { lamp } from "./dom.js";

/** @type {Record<string, [tone: string, words: string]>} */
const RISKS = {
  reads: ["good", "only reads"],
  writes: ["wanted", "writes to the bridge's files"],
  acts: ["wanted", "types or runs something"],
  leaves_machine: ["bad", "leaves this machine"],
};

/** @param {string} name */
export const spaced = (name) => name.replaceAll("_", " ");

/** @param {string} name */
export const titled = (name) => name.charAt(0).toUpperCase() + spaced(name.slice(1));

/**
 * @param {number} count
 * @param {string} one
 */
export const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

/** @param {number} seconds */
export function clock(seconds) {
  const [hours, minutes, rest] = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map(Math.floor);
  const parts = hours ? [hours, minutes, rest] : [minutes, rest];
  return parts.map((part, place) => String(part).padStart(place ? 2 : 1, "0")).join(":");
}

/** @param {string} risk a proposal's */
export function riskLamp(risk) {
  const [tone, words] = RISKS[risk] ?? ["wanted", spaced(risk)];
  return lamp(tone, `Risk: ${words}`);
}
