// Starts the app: on the glasses when the page is inside the Even app, and otherwise in the browser's tab.

import { BrowserTab } from "./console/browser.js";
import { mountConsole } from "./console/page.js";
import { startClient } from "./device/client.js";
import { BRIDGE_ORIGIN } from "./origin.js";

/** @returns {Promise<import("./types.js").Device>} */
async function findDevice() {
  if (!window.flutter_inappwebview) return new BrowserTab();
  // The SDK replaces the global timers, so it loads before any is set, and never in a plain browser.
  const { connectGlasses } = await import("./lens/glasses.js");
  return connectGlasses();
}

findDevice().then((device) => mountConsole(startClient(device, BRIDGE_ORIGIN), device instanceof BrowserTab));
