// The quirks of real glasses that the simulator does not have.

import assert from "node:assert/strict";
import { test } from "node:test";

import { CRASH, DOUBLE_TAP, ENTER, EXIT, IMU, LEAVE, SWIPE_DOWN, TAP, launch } from "./rig.js";

const gestures = (bridge) => bridge.to("voice/gesture").map(({ body }) => body.item ?? body.gesture);
const menu = (...ids) => ids.map((id) => ({ id, label: id }));

test("text changes in place, one call at a time, and a blank is one space", async (t) => {
  const { even, bridge, pass } = await launch(t);
  for (const body of ["a", "b", "c", ""]) {
    bridge.show({ header: body, body });
    await pass(30);
  }
  await pass(1000);
  assert.deepEqual(even.lens, { header: " ", body: " " });
  assert.deepEqual([even.count("createStartUpPageContainer"), even.count("rebuildPageContainer")], [1, 0]);
  assert.equal(even.mostAtOnce, 1);
});

test("after a reload, a refused create is followed by rebuilds and never tried again", async (t) => {
  const prepare = ({ even }) => (even.scripted.createStartUpPageContainer = () => 1);
  const { even, bridge, pass } = await launch(t, { prepare });
  bridge.show({ menu: menu("talk") });
  await pass(500);
  assert.equal(even.lens.body, "idle");
  assert.equal(even.menu.length, 1);
  assert.equal(even.count("createStartUpPageContainer"), 1);
});

test("a frame that the glasses refused is not acknowledged until it is drawn", async (t) => {
  const { even, bridge, pass } = await launch(t);
  const refuse = () => false;
  even.scripted = { textContainerUpgrade: refuse, rebuildPageContainer: refuse, createStartUpPageContainer: () => 1 };
  const alert = bridge.show({ seq: 2, body: "needs approval" });
  await pass(10_000);
  assert.ok(bridge.to("voice/frame").every(({ query }) => query.get("after") !== alert.rev));
  even.scripted = {};
  await pass(4000);
  assert.equal(even.lens.body, "needs approval");
  assert.equal(bridge.acknowledged, alert.rev);
});

test("a hung call does not stop the lens, and is undone when it lands late", async (t) => {
  const { even, bridge, pass } = await launch(t);
  even.scripted.textContainerUpgrade = async (box) => {
    even.scripted = {};
    await new Promise((resolve) => setTimeout(resolve, 30_000));
    return even.textContainerUpgrade(box);
  };
  bridge.show({ body: "old" });
  await pass(1000);
  bridge.show({ body: "new" });
  await pass(10_000);
  assert.equal(even.lens.body, "new");
  await pass(25_000);
  assert.equal(even.lens.body, "new");
});

test("a tap counts in either envelope, and echoes and bursts count once", async (t) => {
  const { even, bridge, pass } = await launch(t);
  for (const [type, data] of [["sysEvent", TAP], ["textEvent", { containerID: 2 }], ["textEvent", SWIPE_DOWN]]) {
    for (let echo = 0; echo < 3; echo += 1) {
      even.emit(type, data);
      await pass(90);
    }
    await pass(1000);
  }
  assert.deepEqual(gestures(bridge), ["tap", "tap", "swipe_down"]);
});

test("audio, motion, the menu's opening and an event of a newer firmware are no taps", async (t) => {
  const { even, bridge, pass } = await launch(t);
  even.hear(1, 2);
  for (const data of [IMU, { imuData: { x: 1 } }, ENTER, LEAVE, { eventType: 42 }]) even.emit("sysEvent", data);
  await pass(1000);
  assert.deepEqual(gestures(bridge), []);
});

test("a pick from a menu that has since changed keeps its meaning", async (t) => {
  const { even, bridge, pass } = await launch(t);
  bridge.show({ menu: menu("talk", "quiet") });
  await pass(500);
  const quiet = even.menu[1];
  bridge.show({ menu: menu("talk", "stop", "quiet") });
  await pass(500);
  even.emit("menuItemClickEvent", { itemID: quiet.itemID });
  await pass(500);
  assert.deepEqual(gestures(bridge), ["quiet"]);
});

for (const events of [[ENTER, LEAVE], [LEAVE, ENTER], []]) {
  test(`an alert waits behind an exit dialog that is cancelled with ${JSON.stringify(events)}`, async (t) => {
    const { even, bridge, pass } = await launch(t);
    bridge.scripted["/api/voice/gesture"] = () => ({ ...bridge.frame, action: "exit" });
    even.emit("sysEvent", DOUBLE_TAP);
    await pass(500);
    assert.equal(even.count("shutDownPageContainer"), 1);
    if (events[0]) even.emit("sysEvent", events[0]);
    const alert = bridge.show({ seq: 2, body: "needs approval" });
    await pass(2000);
    assert.notEqual(bridge.acknowledged, alert.rev);
    if (events[1]) even.emit("sysEvent", events[1]);
    await pass(events.length ? 1000 : 30_000);
    assert.equal(even.count("rebuildPageContainer"), 1);
    assert.equal(bridge.acknowledged, alert.rev);
  });
}

test("after an exit the microphone is closed and nothing is fetched", async (t) => {
  const { even, bridge, pass, voice } = await launch(t);
  voice.listen();
  await pass(500);
  even.emit("sysEvent", EXIT);
  await pass(1000);
  const asked = bridge.requests.length;
  await pass(60_000);
  assert.equal(even.microphoneOpen, false);
  assert.equal(bridge.requests.length, asked);
});

test("glasses that come back into range get the present frame", async (t) => {
  const { even, bridge, pass } = await launch(t);
  even.emit("sysEvent", CRASH);
  bridge.show({ body: "done" });
  await pass(2000);
  assert.equal(even.lens.body, "idle");
  even.reports({});
  await pass(1000);
  assert.equal(even.lens.body, "done");
});
