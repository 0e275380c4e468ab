// The console's decisions that need no page.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";

import { nameOf } from "../../glasses_app/console/browser.js";
import { Fetched } from "../../glasses_app/console/fetched.js";
import { parseLines } from "../../glasses_app/console/meeting/paste.js";
import { Speaker } from "../../glasses_app/console/speaker.js";

test("a pasted line keeps its speaker, and a colon in a sentence names nobody", () => {
  const pasted = "hello\n(1:02:03) Zoë B.: at 10:30\r\nThe plan is: ship it\nhttps://example.com\n\nMe:\nfine";
  assert.deepEqual(parseLines(pasted).map(Object.values), [
    ["unknown", "hello"],
    ["Zoë B.", "at 10:30"],
    ["Zoë B.", "The plan is: ship it"],
    ["Zoë B.", "https://example.com"],
    ["Me", "fine"],
  ]);
});

test("a browser is named for itself and its system, not for those that it claims to be like", () => {
  const agents = {
    "Safari on iPhone": "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) Version/18.0 Mobile Safari/604.1",
    "Chrome on Android": "Mozilla/5.0 (Linux; Android 10; K) Chrome/140.0.0.0 Mobile Safari/537.36",
    "Edge on Windows": "Mozilla/5.0 (Windows NT 10.0) Chrome/140.0.0.0 Safari/537.36 Edg/140.0.0.0",
    "Firefox on Mac": "Mozilla/5.0 (Macintosh; Intel Mac OS X 10.15) Gecko/20100101 Firefox/140.0",
    browser: "",
  };
  assert.deepEqual(Object.values(agents).map(nameOf), Object.keys(agents));
});

test("a reply that was on its way when the session changed is never shown", async (context) => {
  context.mock.method(globalThis, "setTimeout", () => 0);
  const replies = [];
  const fetched = new Fetched();
  fetched.run({ request: () => new Promise((resolve) => replies.push(resolve)) }, () => "/api/facts");
  fetched.refresh();
  await setImmediate();
  fetched.drop();
  replies[0]("before");
  await setImmediate();
  assert.equal(fetched.value, null);
  replies[1]("after");
  await setImmediate();
  assert.equal(fetched.value, "after");
});

test("a phone says nothing until its sound is turned on, and then each question once", () => {
  const said = [];
  const voices = { getVoices: () => [{ lang: "en", localService: true }], speak: ({ text }) => said.push(text) };
  globalThis.window = { speechSynthesis: Object.assign(new EventTarget(), voices, { cancel() {} }) };
  globalThis.SpeechSynthesisUtterance = function (text) {
    this.text = text;
  };
  const display = new EventTarget();
  const speaker = new Speaker(display, false);
  const show = (id) => {
    Object.assign(display, { state: "online", frame: { speak: id && { id, text: `question ${id}` } } });
    display.dispatchEvent(new Event("change"));
  };
  [null, "1"].forEach(show);
  speaker.on = true;
  ["1", "2", "2"].forEach(show);
  assert.deepEqual(said, ["question 2"]);
});
