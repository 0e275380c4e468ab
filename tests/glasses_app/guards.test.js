// What the wearer did not mean, or cannot have seen: stray swipes, the menu's gesture, and glasses that are off.

import assert from "node:assert/strict";
import { test } from "node:test";

import { DOUBLE_TAP, ENTER, HOLD, LEAVE, RELEASE, SWIPE_DOWN, TAP, launch } from "./rig.js";

const PROPOSAL = { seq: 2, body: "Send?", choices: [{ id: "confirm" }, { id: "cancel" }], highlight: "confirm" };
const PAUSED = { menu: [{ id: "resume", label: "Resume" }] };
const ALERT = { seq: 2, body: "yams failed" };

const gestures = (bridge) => bridge.to("voice/gesture").map(({ body }) => body.item ?? body.gesture);
const hasSeen = (bridge, frame) =>
  bridge.requests.some(({ query, body }) => query.get("after") === frame.rev || body?.seq === frame.seq);

async function showing(t, frame) {
  const rig = await launch(t);
  rig.bridge.show(frame);
  await rig.pass(1000);
  return rig;
}

/** Play events, with the pauses between them in milliseconds, and let them settle. */
async function play({ even, pass }, ...steps) {
  for (const step of [...steps, 3000]) {
    if (typeof step === "number") await pass(step);
    else even.emit("sysEvent", step);
  }
}

for (const [name, change] of [["write", { body: "new" }], ["rebuild", PAUSED]]) {
  test(`a swipe on the heels of a ${name} is dropped, and does not cost the wearer's next one`, async (t) => {
    const rig = await launch(t);
    rig.bridge.show(change);
    await play(rig, 50, SWIPE_DOWN, 80, SWIPE_DOWN, 0);
    assert.deepEqual(gestures(rig.bridge), []);
    rig.bridge.show({ body: "newer" });
    await play(rig, 130, SWIPE_DOWN, 150, SWIPE_DOWN);
    assert.deepEqual(gestures(rig.bridge), ["swipe_down"]);
  });
}

test("a swipe on the heels of a tap is dropped", async (t) => {
  const rig = await launch(t);
  await play(rig, TAP, 110, SWIPE_DOWN);
  assert.deepEqual(gestures(rig.bridge), ["tap"]);
});

const MENU_GESTURES = {
  "a hold and then the menu": [TAP, 1200, HOLD, 50, ENTER, 300, RELEASE],
  "the menu and then a hold": [TAP, 900, ENTER, 50, HOLD],
  "the menu alone": [TAP, 900, ENTER],
  "a hold alone": [TAP, 600, HOLD, 500, RELEASE],
};

for (const [name, steps] of Object.entries(MENU_GESTURES)) {
  test(`a tap followed by ${name} confirms nothing and resumes no meeting`, async (t) => {
    for (const frame of [PROPOSAL, PAUSED]) {
      const rig = await showing(t, frame);
      await play(rig, ...steps);
      assert.deepEqual(gestures(rig.bridge), []);
      assert.equal(rig.even.count("audioControl"), 0);
    }
  });

  test(`a tap to talk followed by ${name} closes the microphone and runs nothing`, async (t) => {
    const rig = await launch(t);
    rig.bridge.scripted["/api/voice/gesture"] = () => ({ ...rig.bridge.frame, action: "listen" });
    await play(rig, ...steps);
    assert.deepEqual([gestures(rig.bridge), rig.even.microphoneOpen], [["tap"], false]);
    assert.ok(rig.bridge.to("voice/audio").at(-1).headers["X-Cancel"]);
  });
}

test("a tap that is answered only after the menu has opened never opens the microphone", async (t) => {
  const rig = await launch(t);
  const listen = { ...rig.bridge.frame, action: "listen" };
  rig.bridge.scripted["/api/voice/gesture"] = () => new Promise((resolve) => setTimeout(() => resolve(listen), 1000));
  await play(rig, TAP, 700, HOLD);
  assert.equal(rig.even.count("audioControl"), 0);
  assert.deepEqual(rig.bridge.to("voice/audio").map(({ headers }) => headers["X-Cancel"]), ["1"]);
});

test("a tap to talk goes at once", async (t) => {
  const { even, bridge, pass } = await launch(t);
  even.emit("sysEvent", TAP);
  await pass(10);
  assert.deepEqual(gestures(bridge), ["tap"]);
});

test("a tap on a choice says that it was felt, counts once, and means the card that was there", async (t) => {
  const rig = await showing(t, PROPOSAL);
  rig.even.emit("sysEvent", TAP);
  await rig.pass(300);
  assert.match(rig.even.lens.header, /^Tapped/);
  rig.bridge.show({ seq: 3, body: "Delete?" });
  await play(rig, 600, TAP);
  assert.deepEqual(rig.bridge.to("voice/gesture").map(({ body }) => body.seq), [2]);
  assert.equal(rig.even.lens.header, "yams");
});

for (const [name, event, sent] of [["swipe", SWIPE_DOWN, []], ["double tap", DOUBLE_TAP, ["double_tap"]]]) {
  test(`a ${name} takes back a tap on a choice`, async (t) => {
    const rig = await showing(t, PROPOSAL);
    await play(rig, TAP, 700, event);
    assert.deepEqual(gestures(rig.bridge), sent);
  });
}

test("a tap by the hand that takes the glasses off confirms nothing", async (t) => {
  const rig = await showing(t, PROPOSAL);
  rig.even.reports({ isWearing: true });
  rig.even.emit("sysEvent", TAP);
  await rig.pass(700);
  rig.even.reports({ isWearing: false });
  await rig.pass(2000);
  assert.deepEqual(gestures(rig.bridge), []);
});

const ABSENCES = {
  "behind the menu": [(even) => even.emit("sysEvent", ENTER), (even) => even.emit("sysEvent", LEAVE)],
  "on glasses that were taken off": [
    (even) => [true, false].forEach((isWearing) => even.reports({ isWearing })),
    (even) => even.reports({ isWearing: true }),
  ],
  "on glasses in their case": [(even) => even.reports({ isInCase: true }), (even) => even.reports({})],
};

for (const [name, [leave, comeBack]] of Object.entries(ABSENCES)) {
  test(`an alert ${name} is seen only afterwards, and a meeting goes on`, async (t) => {
    const { even, bridge, pass } = await showing(t, { meeting: true });
    leave(even);
    const alert = bridge.show(ALERT);
    even.reports({ sn: "ring", isWearing: true });
    await pass(3000);
    assert.deepEqual([hasSeen(bridge, alert), even.microphoneOpen], [false, true]);
    assert.ok(bridge.to("voice/frame").length < 10);
    comeBack(even);
    await pass(500);
    assert.deepEqual([even.lens.body, hasSeen(bridge, alert)], [ALERT.body, true]);
  });
}

test("glasses that are in their case at launch see no alert", async (t) => {
  const info = { model: "g2", sn: "glasses", status: { sn: "glasses", isInCase: true } };
  const { bridge } = await launch(t, { prepare: ({ even }) => (even.scripted.getGlassesInfo = () => info) });
  assert.equal(hasSeen(bridge, bridge.frame), false);
});

test("a ring that is taken off, and glasses that never sense a face, hold nothing back", async (t) => {
  const { even, bridge, pass } = await launch(t);
  even.reports({ sn: "ring", isWearing: true });
  even.reports({ sn: "ring", isWearing: false, isInCase: true });
  even.reports({ isWearing: false });
  const alert = bridge.show(ALERT);
  await pass(500);
  assert.ok(hasSeen(bridge, alert));
});

test("touches on glasses that are off do nothing, until a pick from the menu shows them to be on", async (t) => {
  const rig = await showing(t, { ...PROPOSAL, menu: [{ id: "fleet", label: "Fleet" }] });
  const { even, bridge } = rig;
  [true, false].forEach((isWearing) => even.reports({ isWearing }));
  await play(rig, TAP, 2000, HOLD, 500, SWIPE_DOWN);
  assert.deepEqual(gestures(bridge), []);
  assert.match(even.lens.header, /seem off/);
  even.emit("menuItemClickEvent", { itemID: 1 });
  even.reports({ isWearing: false });
  await play(rig, 1000, TAP);
  assert.deepEqual(gestures(bridge), ["fleet", "tap"]);
});

test("coming to the front, which looks like a menu that never closes, holds alerts back for a minute", async (t) => {
  const { even, bridge, pass } = await launch(t);
  even.emit("sysEvent", ENTER);
  const alert = bridge.show(ALERT);
  await pass(61_000);
  assert.ok(hasSeen(bridge, alert));
});

test("a tap from behind the menu names no card, so it takes no choice", async (t) => {
  const rig = await showing(t, PROPOSAL);
  await play(rig, ENTER, 3000, TAP);
  assert.deepEqual(rig.bridge.to("voice/gesture").map(({ body }) => body.seq), [0]);
});
