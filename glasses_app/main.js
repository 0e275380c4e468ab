// Starts the app: the one place where its parts are wired.

import { BrowserTab } from "./console/browser.js";
import { mountConsole } from "./console/page.js";
import { Controls } from "./device/controls.js";
import { Display } from "./device/display.js";
import { FrameFeed } from "./device/feed.js";
import { Link } from "./device/link.js";
import { Voice } from "./device/voice.js";
import { BRIDGE_ORIGIN } from "./origin.js";

/** @returns {Promise<import("./types.js").Device>} */
async function findDevice() {
  if (!window.flutter_inappwebview) return new BrowserTab();
  // The SDK replaces the global timers, so it loads before any is set, and never in a plain browser.
  const { connectGlasses } = await import("./lens/glasses.js");
  return connectGlasses();
}

async function start() {
  const device = await findDevice();
  const link = new Link(BRIDGE_ORIGIN, device.store, device.name);
  const display = new Display(device.surface);
  const feed = new FrameFeed(link, display);
  const voice = new Voice(link, device.microphone, (text) => display.notify(text));
  const controls = new Controls(link, display, feed, voice);

  device.onGesture = (gesture, item) => controls.perform(gesture, item);
  display.addEventListener("change", () => voice.follow(display.state, display.frame));
  device.addEventListener("change", () => {
    if (!display.visible) voice.cancel();
    display.redraw();
    feed.wake();
  });
  link.addEventListener("change", () => feed.wake());
  for (const event of ["online", "pageshow"]) addEventListener(event, () => feed.wake());

  mountConsole({ link, display, voice, controls });
  await feed.run();
}

start();
