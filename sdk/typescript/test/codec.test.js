// Holds the codec to the examples of docs/protocol.md, whose path is in PROTOCOL.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Malformed, Reader, rounded } from "../dist/bytes.js";
import * as events from "../dist/events.js";
import { readRecord, readReply } from "../dist/records.js";

const page = readFileSync(process.env.PROTOCOL, "utf8");
const table = page.slice(page.indexOf("| WALK | ref 300")).split(/\r?\n\r?\n/)[0];
const examples = new Map(Array.from(table.matchAll(/^\| (.+?) \|.*`([\da-f ]+)` \|/gm), ([, name, hex]) => [name, bytesOf(hex)]));

function bytesOf(hex) {
  return new Uint8Array(Buffer.from(hex.replaceAll(" ", ""), "hex"));
}

const P = { x: 12.5, y: 8, z: 0, facing: 90 };
const sent = {
  WALK: [300, events.walk(P, true)],
  "CAST at entity": [2, events.cast("fire", 17)],
  "CAST at point": [2, events.cast("fire", 0, P)],
  TALK: [3, events.talk("hi")],
  INTERACT: [4, events.interact(17)],
  ANSWER: [5, events.answer(9, 2)],
  LOGOFF: [0, events.logoff()],
  GAME: [6, events.game("buy", { n: 1 })],
};
const replies = {
  "VERDICT accepted": { type: "verdict", ref: 6, tick: 1000, accepted: true, reply: 40, reason: "", detail: "" },
  "VERDICT rejected": { type: "verdict", ref: 6, tick: 1000, accepted: false, reason: "busy", detail: "" },
  PLACEMENT: { type: "placement", generation: 2, cause: 2, zone: "town", position: P, speed: 6 },
  PACE: { type: "pace", generation: 2, speed: 1.5 },
};
const records = {
  Tick: { type: "tick", tick: 1000 },
  Welcome: {
    type: "welcome",
    self: { id: 4, kind: "player", name: "ana", position: P, speed: 6, properties: {} },
    generation: 1,
    zone: "town",
    bounds: { minX: -16, minY: 0, width: 80, height: 48 },
    view: 24,
    rate: 20,
    time: 1_000_000,
    map: "town.tmx",
  },
  Walls: { type: "walls", runs: [{ start: 0, length: 81 }, { start: 159, length: 2 }] },
  SnapshotEnd: { type: "snapshot_end" },
  Enter: { type: "enter", entity: { id: 17, kind: "smith", name: "Brom", position: P, speed: 3, properties: { hp: 9 } } },
  Leave: { type: "leave", id: 17 },
  Move: { type: "move", id: 17, dx: 0.6, dy: -0.25, dz: 0, facing: 90, stop: false, jump: false },
  Jump: { type: "move", id: 17, dx: 20, dy: 0, dz: 1, facing: 0, stop: false, jump: true },
  Talk: { type: "talk", id: 17, text: "hi" },
  Cast: { type: "cast", id: 4, spell: "fire", target: 17 },
  Change: { type: "change", id: 17, speed: 3, changed: { hp: null } },
  Emit: { type: "emit", id: 17, name: "hit", data: 3 },
  Notice: { type: "notice", number: 7, name: "xp", data: 50 },
  NoticeGap: { type: "notice_gap", through: 6 },
  Clock: { type: "clock", time: 5_000_000_000 },
  WallChange: { type: "wall_change", blocked: false, runs: [{ start: 80, length: 1 }] },
  Altered: { type: "altered", runs: [{ start: 80, length: 1 }] },
};

function decode(name, bytes) {
  const r = new Reader(bytes);
  return JSON.parse(JSON.stringify(name in replies ? readReply(r) : readRecord(r.u8(), new Reader(r.sized()))));
}

test("every example is checked", () => {
  assert.deepEqual([...examples.keys()], Object.keys({ ...sent, ...replies, ...records }));
});

test("events are encoded as the examples are", () => {
  for (const [name, [ref, event]] of Object.entries(sent)) {
    assert.deepEqual(events.encode(event, ref, 1), examples.get(name), name);
  }
});

test("replies and records are decoded to the examples' values", () => {
  for (const [name, want] of Object.entries({ ...replies, ...records })) {
    assert.deepEqual(decode(name, examples.get(name)), want, name);
  }
});

test("whatever is cut short is malformed", () => {
  for (const name of Object.keys({ ...replies, ...records })) {
    for (let length = 0; length < examples.get(name).length; length++) {
      assert.throws(() => decode(name, examples.get(name).subarray(0, length)), Malformed, `${name}, ${length} bytes`);
    }
  }
});

test("a uint has all of 32 bits and no more", () => {
  assert.equal(new Reader(bytesOf("ffffffff0f")).uint(), 2 ** 32 - 1);
  assert.deepEqual(events.interact(2 ** 32 - 1).fields.bytes(), bytesOf("ffffffff0f"));
  assert.throws(() => new Reader(bytesOf("8080808010")).uint(), Malformed);
});

test("halves round away from zero, as on the server", () => {
  assert.deepEqual(rounded({ x: -0.0025, y: 0.0025, z: -0.0001, facing: -90 }), { x: -0.003, y: 0.003, z: 0, facing: 270 });
});

test("a byte-order mark stays in a player's text", () => {
  assert.equal(new Reader(bytesOf("04efbbbf61")).text(), "\ufeffa");
});

test("values that only JavaScript has are refused, not changed", () => {
  const loop = {};
  loop.self = loop;
  for (const make of [
    ...[{ n: NaN }, { n: 1n }, { m: new Map([[1, 2]]) }, loop, [1], "text", () => 1].map((args) => () => events.game("buy", args)),
    ...["\ud83d", undefined, 7].map((text) => () => events.talk(text)),
    ...[-1, 1.5, 2 ** 32, "17", 17n, undefined].map((id) => () => events.interact(id)),
    ...[{ x: "1", y: 1 }, { x: 1 }, { x: 1, y: 1, facing: Infinity }].map((point) => () => events.place(point)),
  ]) {
    assert.throws(make, { kind: "bad_event", message: /^.+$/ });
  }
});
