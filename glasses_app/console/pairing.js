// Pairs this device with a code that is typed, or that came in the page's address.

import { reasonOf } from "../device/link.js";
import { el, form, row, watch } from "./dom.js";
import { faultLine } from "./faults.js";

/** Removes the code from the address, so that it stays out of the history. */
function takeCodeFromAddress() {
  const address = new URL(location.href);
  const code = new URLSearchParams(address.hash.slice(1)).get("pair") ?? address.searchParams.get("pair");
  if (code === null) return null;
  address.hash = "";
  address.searchParams.delete("pair");
  history.replaceState(null, "", address);
  return code;
}

/**
 * @param {HTMLElement} root
 * @param {import("./page.js").App} app
 */
export function mountPairing(root, { link, display }) {
  const input = el("input", {
    id: "code",
    placeholder: "XXXX-XXXX",
    maxlength: "32",
    required: "",
    autocomplete: "one-time-code",
    autocapitalize: "characters",
    spellcheck: "false",
  });
  const submit = el("button", { class: "primary" }, "Pair");
  const entry = form(() => pair(input.value), el("label", { for: "code" }, "Pairing code"), row(input, submit));
  const fault = faultLine();
  const command = el("code", {}, "g2hud pair");
  root.append(
    el("h2", {}, "Pair this device"),
    el("p", {}, "Run ", command, ` on the computer at ${link.origin} and type its code.`),
    entry,
    fault,
  );

  /** @param {string} code */
  async function pair(code) {
    submit.disabled = true;
    fault.textContent = "";
    try {
      await link.pair(code.trim());
      entry.reset();
    } catch (error) {
      // Scanning the same QR code again is no fault.
      if (!(await link.isPaired().catch(() => false))) fault.textContent = reasonOf(error);
    }
    submit.disabled = false;
  }

  function pairFromAddress() {
    const code = takeCodeFromAddress();
    if (code) pair(code);
  }

  addEventListener("hashchange", pairFromAddress);
  pairFromAddress();
  watch([display], () => {
    const appears = root.hidden && display.state === "unpaired";
    root.hidden = display.state !== "unpaired";
    if (!appears) return;
    input.focus();
    // The demo has a command of its own. With no answer, the usual one is the best guess.
    link.pairCommand().then((text) => (command.textContent = text), () => {});
  });
}
