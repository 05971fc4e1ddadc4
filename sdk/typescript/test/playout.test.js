import assert from "node:assert/strict";
import { test } from "node:test";
import { Mirror } from "../dist/mirror.js";
import { noProperties } from "../dist/properties.js";

const entity = (id) => ({ id, kind: "player", name: `p${id}`, position: { x: 0, y: 0, z: 0, facing: 0 }, speed: 6, properties: noProperties });

/** Draws a walker every 10 ms for a minute. A move comes once in so many ticks, and the tick that `held` names for it brings it. */
function watch(adaptive, every, held = (tick) => tick) {
  const mirror = new Mirror(200, adaptive, false);
  const bounds = { minX: 0, minY: 0, width: 400, height: 1 };
  mirror.read(0, { type: "welcome", self: entity(1), generation: 1, zone: "town", bounds, view: 400, rate: 20, time: 0, map: "" });
  mirror.read(0, { type: "enter", entity: entity(2) });
  mirror.read(0, { type: "snapshot_end" });
  let [tick, x, paused] = [every, 0, 0];
  for (let now = 0; now < 60_000; now += 10) {
    for (; held(tick) * 50 <= now; tick += every) {
      mirror.read(now, { type: "tick", tick });
      mirror.read(now, { type: "move", id: 2, dx: 0.3 * every, dy: 0, dz: 0, facing: 0, stop: false, jump: false });
    }
    const was = x;
    ({ x } = mirror.entities.get(2).track.at(now));
    paused += x === was && now > 2000 ? 1 : 0;
  }
  return { paused: paused / 6000, behind: (60 - x / 6) * 1000 };
}

test("an adaptive delay hides resends", () => {
  const resends = (tick) => (tick % 40 >= 30 && tick % 40 < 35 ? tick - (tick % 40) + 35 : tick);
  assert.ok(watch(false, 2, resends).paused > 0.05);
  assert.ok(watch(true, 2, resends).paused < 0.01);
});

test("an adaptive delay is the fixed one on a clean link, after an outage, and long after a resend", () => {
  for (const [from, to] of [[0, 0], [1000, 1060], [30, 35]]) {
    const held = (tick) => (tick >= from && tick < to ? to : tick);
    assert.ok(Math.abs(watch(true, 2, held).behind - watch(false, 2).behind) < 1, `ticks ${from} to ${to} are held`);
  }
});

test("a distant walker glides", () => {
  assert.ok(watch(false, 16).paused > 0.2);
  assert.equal(watch(true, 16).paused, 0);
});
