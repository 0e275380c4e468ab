// Wires a device to the bridge: frames down, gestures and audio up.

import { Controls } from "./controls.js";
import { Display } from "./display.js";
import { FrameFeed } from "./feed.js";
import { Link } from "./link.js";
import { Voice } from "./voice.js";

/**
 * @param {import("../types.js").Device} device
 * @param {string} origin the bridge's
 */
export function startClient(device, origin) {
  const link = new Link(origin, device.store, device.name);
  const display = new Display(device.surface);
  const feed = new FrameFeed(link, display);
  const voice = new Voice(link, device.microphone, (text) => display.notify(text));
  const controls = new Controls(link, display, feed, voice);

  device.onGesture = (gesture, item) => controls.perform(gesture, item, device.tapSettlesMs);
  device.onNotice = (text) => display.notify(text);
  device.addEventListener("change", () => {
    if (!display.visible) voice.cancel();
    display.redraw();
    feed.wake();
  });
  display.addEventListener("change", () => voice.follow(display.state, display.frame));
  voice.addEventListener("change", () => display.setTalking(voice.talking));
  link.addEventListener("change", () => feed.wake());
  link.addEventListener("silence", () => feed.doubt());
  for (const event of ["online", "pageshow"]) window.addEventListener(event, () => feed.wake());

  feed.run();
  return { link, display, voice, controls, store: device.store };
}
