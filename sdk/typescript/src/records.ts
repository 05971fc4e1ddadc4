// Decodes the server's replies and world records. A kind that is unknown gives undefined.
import type { Reader } from "./bytes.js";
import { propertiesOf } from "./properties.js";
import type { Bounds, Entity, Json, Position, Properties } from "./world.js";

export interface Judgement {
  type: "verdict";
  ref: number;
  tick: number;
  accepted: boolean;
  reply: Json | undefined;
  reason: string;
  detail: string;
}

export const entry = 1;
export const correction = 2;
export const teleport = 3;
export const push = 4;

export interface Placement {
  type: "placement";
  generation: number;
  /** {@link entry}, {@link correction}, {@link push}, or any other for a {@link teleport}. */
  cause: number;
  zone: string;
  position: Position;
  speed: number;
}

export type Reply = Judgement | Placement | { type: "pace"; generation: number; speed: number };

export function readReply(r: Reader): Reply | undefined {
  switch (r.u8()) {
    case 1: {
      const head = { type: "verdict", ref: r.uint(), tick: r.uint(), accepted: (r.u8() & 1) === 1 } as const;
      return head.accepted
        ? { ...head, reply: r.json(), reason: "", detail: "" }
        : { ...head, reply: undefined, reason: r.text(), detail: r.text() };
    }
    case 2:
      return { type: "placement", generation: r.uint(), cause: r.u8(), zone: r.text(), position: r.position(), speed: r.units() };
    case 3:
      return { type: "pace", generation: r.uint(), speed: r.units() };
    default:
      return undefined;
  }
}

export interface Arrival {
  type: "welcome";
  self: Entity;
  generation: number;
  zone: string;
  bounds: Bounds;
  view: number;
  rate: number;
  time: number;
  map: string;
}

export interface Run {
  start: number;
  length: number;
}

export type WorldRecord =
  | { type: "tick"; tick: number }
  | Arrival
  | { type: "walls" | "altered"; runs: Run[] }
  | { type: "snapshot_end" }
  | { type: "enter"; entity: Entity }
  | { type: "leave"; id: number }
  | { type: "move"; id: number; dx: number; dy: number; dz: number; facing: number; stop: boolean; jump: boolean }
  | { type: "talk"; id: number; text: string }
  | { type: "cast"; id: number; spell: string; target: number; point: Position | undefined }
  | { type: "change"; id: number; speed: number; changed: Properties }
  | { type: "emit"; id: number; name: string; data: Json | undefined }
  | { type: "notice"; number: number; name: string; data: Json | undefined }
  | { type: "notice_gap"; through: number }
  | { type: "clock"; time: number }
  | { type: "wall_change"; blocked: boolean; runs: Run[] };

export function readRecord(kind: number, r: Reader): WorldRecord | undefined {
  switch (kind) {
    case 1:
      return { type: "tick", tick: r.uint() };
    case 2:
      return {
        type: "welcome",
        self: readEntity(r),
        generation: r.uint(),
        zone: r.text(),
        bounds: Object.freeze({ minX: r.int(), minY: r.int(), width: r.int(), height: r.int() }),
        view: r.units(),
        rate: r.uint(),
        time: r.time(),
        map: r.text(),
      };
    case 3:
      return { type: "walls", runs: readRuns(r) };
    case 4:
      return { type: "snapshot_end" };
    case 5:
      return { type: "enter", entity: readEntity(r) };
    case 6:
      return { type: "leave", id: r.uint() };
    case 7:
    case 8:
    case 9: {
      const move = { type: "move", id: r.uint(), dx: r.units(), dy: r.units(), facing: r.facing() } as const;
      return { ...move, dz: r.left > 0 ? r.units() : 0, stop: kind === 8, jump: kind === 9 };
    }
    case 10:
      return { type: "talk", id: r.uint(), text: r.text() };
    case 11:
      return { type: "cast", id: r.uint(), spell: r.text(), target: r.uint(), point: r.u8() & 1 ? r.position() : undefined };
    case 12:
      return { type: "change", id: r.uint(), speed: r.units(), changed: propertiesOf(r.json()) };
    case 13:
      return { type: "emit", id: r.uint(), name: r.text(), data: r.json() };
    case 14:
      return { type: "notice", number: r.uint(), name: r.text(), data: r.json() };
    case 15:
      return { type: "notice_gap", through: r.uint() };
    case 16:
      return { type: "clock", time: r.time() };
    case 17:
      return { type: "wall_change", blocked: (r.u8() & 1) === 1, runs: readRuns(r) };
    case 18:
      return { type: "altered", runs: readRuns(r) };
    default:
      return undefined;
  }
}

function readEntity(r: Reader): Entity {
  return Object.freeze({
    id: r.uint(),
    kind: r.text(),
    name: r.text(),
    position: r.position(),
    speed: r.units(),
    properties: propertiesOf(r.json()),
  });
}

function readRuns(r: Reader): Run[] {
  const runs: Run[] = [];
  for (let count = r.uint(4096), end = 0; count > 0; count--) {
    const run = { start: end + r.uint(), length: r.uint() };
    runs.push(run);
    end = run.start + run.length;
  }
  return runs;
}
