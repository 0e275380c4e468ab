// Pairing, tokens, recovery, and what a gesture reports.

import assert from "node:assert/strict";
import { test } from "node:test";

import { DOUBLE_TAP, SWIPE_DOWN, TAP, launch } from "./rig.js";

const PROPOSAL = { seq: 2, body: "Send?", choices: [{ id: "confirm" }, { id: "cancel" }], highlight: "confirm" };
const after = (ms, reply) => new Promise((resolve) => setTimeout(() => resolve(reply), ms));

test("a first run says how to pair, can be left, and remembers its pairing", async (t) => {
  const { even, bridge, pass, link } = await launch(t, { stored: "" });
  assert.match(even.lens.body, /g2hud pair/);
  even.emit("sysEvent", DOUBLE_TAP);
  await pass(200);
  assert.equal(even.count("shutDownPageContainer"), 1);
  assert.deepEqual(bridge.requests, []);
  even.emit("sysEvent", TAP);
  link.pair("K7QM-4TXD");
  await pass(1000);
  assert.deepEqual([even.lens.body, even.stored], ["idle", "bought"]);
});

test("a revoked device forgets its credential and its last card", async (t) => {
  const { even, bridge, pass } = await launch(t);
  bridge.token = "other";
  bridge.scripted["/api/pair/token"] = () => 401;
  await pass(27_000);
  assert.equal(even.stored, "");
  assert.match(even.lens.body, /g2hud pair/);
});

test("a bridge that is down or busy at launch does not cost the pairing", async (t) => {
  const { even, bridge, pass } = await launch(t, { prepare: ({ bridge }) => (bridge.down = true) });
  assert.match(even.lens.body, /g2hud serve/);
  bridge.down = false;
  bridge.scripted["/api/pair/token"] = () => 429;
  await pass(10_000);
  bridge.scripted = {};
  await pass(5000);
  assert.deepEqual([even.lens.body, even.stored], ["idle", "credential"]);
});

test("a connection that died silently is noticed, shown and replaced", async (t) => {
  const { even, bridge, pass } = await launch(t);
  bridge.scripted["/api/voice/frame"] = () => new Promise(() => {});
  bridge.show({});
  await pass(18_500);
  assert.deepEqual(even.lens, { header: "link lost | yams", body: "idle" });
  bridge.scripted = {};
  await pass(4500);
  assert.equal(even.lens.header, "yams");
});

test("after a restart of the bridge, one new token serves, and its count starts again", async (t) => {
  const { even, bridge, pass } = await launch(t);
  bridge.show({ rev: "boot.90" });
  await pass(500);
  bridge.token = "second";
  bridge.frame = { ...bridge.frame, rev: "reboot.1", body: "fresh" };
  even.emit("sysEvent", TAP);
  await pass(27_000);
  assert.equal(even.lens.body, "fresh");
  assert.equal(bridge.to("pair/token").length, 2);
});

test("a gesture reports what was drawn and for how long, not what is on its way", async (t) => {
  const { even, bridge, pass } = await launch(t);
  bridge.show(PROPOSAL);
  await pass(1000);
  bridge.show({ header: "yams +1" });
  await pass(1000);
  bridge.show({ seq: 3, body: "rm -rf /?" });
  await pass(20);
  even.emit("sysEvent", TAP);
  await pass(2000);
  const { seq, page, highlight, shown_ms } = bridge.to("voice/gesture")[0].body;
  assert.deepEqual([seq, page, highlight], [2, 1, "confirm"]);
  assert.ok(shown_ms > 1800 && shown_ms < 2000, `${shown_ms}`);
});

test("a tap that overtakes a swipe does not take the choice that was just left", async (t) => {
  const { even, bridge, pass } = await launch(t);
  bridge.show(PROPOSAL);
  await pass(1000);
  bridge.scripted["/api/voice/gesture"] = () => after(400).then(() => bridge.show({ highlight: "cancel" }));
  even.emit("textEvent", SWIPE_DOWN);
  await pass(200);
  even.emit("sysEvent", TAP);
  await pass(2000);
  assert.deepEqual(bridge.to("voice/gesture").map(({ body }) => body.gesture), ["swipe_down"]);
});

test("a gesture's late reply does not replace a newer frame", async (t) => {
  const { even, bridge, pass } = await launch(t);
  const drawn = t.mock.method(even, "textContainerUpgrade");
  bridge.scripted["/api/voice/gesture"] = () => after(1000, bridge.frame);
  even.emit("textEvent", SWIPE_DOWN);
  await pass(100);
  bridge.show({ body: "newer" });
  await pass(2000);
  assert.deepEqual(drawn.mock.calls.map((call) => call.arguments[0].content), ["newer"]);
});

test("a gesture that got no answer is told of and never repeated", async (t) => {
  const { even, bridge, pass } = await launch(t);
  bridge.scripted["/api/voice/gesture"] = () => 502;
  even.emit("sysEvent", TAP);
  await pass(1000);
  assert.match(even.lens.header, /may not have counted/);
  await pass(20_000);
  assert.equal(even.lens.header, "yams");
  assert.equal(bridge.to("voice/gesture").length, 1);
});

test("a gesture into a silent link is void once it is given up, and the next is not sent", async (t) => {
  const { even, bridge, pass } = await launch(t);
  bridge.scripted["/api/voice/gesture"] = bridge.scripted["/api/voice/frame"] = () => new Promise(() => {});
  const tappedAt = bridge.clockMs;
  even.emit("sysEvent", TAP);
  await pass(4500);
  assert.match(even.lens.header, /may not have counted/);
  assert.ok(Math.abs(bridge.to("voice/gesture")[0].headers["X-Deadline"] - tappedAt - 4000) <= 20);
  even.emit("sysEvent", TAP);
  await pass(500);
  assert.match(even.lens.header, /was not sent/);
  await pass(6000);
  assert.deepEqual([even.lens.header, bridge.to("voice/gesture").length], ["link lost | yams", 1]);
});
