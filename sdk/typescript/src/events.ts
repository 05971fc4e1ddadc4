// The player's events. Each function checks its fields, and throws bad_event for one that does not fit.
import { rounded, utf8, Writer } from "./bytes.js";
import { ClientError, messageOf, oneLine } from "./errors.js";
import * as limits from "./limits.js";
import type { Point, Position } from "./world.js";

export interface Event {
  readonly kind: number;
  /** Its name in verdicts. */
  readonly label: string;
  readonly fields: Writer;
}

export function encode({ kind, fields }: Event, ref: number, generation: number): Uint8Array {
  return new Writer().u8(kind).uint(ref).uint(generation).raw(fields.bytes()).bytes();
}

export function walk(to: Position, stop: boolean): Event {
  return { kind: 1, label: "walk", fields: new Writer().position(to).u8(stop ? 1 : 0) };
}

export function cast(spell: string, target: number, point?: Position): Event {
  const fields = new Writer().sized(text("the spell", spell, limits.maxName)).uint(id("the target", target));
  return { kind: 2, label: "cast", fields: point ? fields.u8(1).position(point) : fields.u8(0) };
}

export function talk(line: string): Event {
  return { kind: 3, label: "talk", fields: new Writer().sized(text("the text", line, limits.maxText)) };
}

export function interact(target: number): Event {
  return { kind: 4, label: "interact", fields: new Writer().uint(id("the target", target)) };
}

export function answer(prompt: number, choice: number): Event {
  if (!Number.isInteger(choice) || choice < 0 || choice > 0xffff) {
    throw bad(`there is no choice ${choice}: count from 1, or give 0 to dismiss the prompt`);
  }
  return { kind: 5, label: "answer", fields: new Writer().uint(id("the prompt", prompt)).uint(choice) };
}

export function logoff(): Event {
  return { kind: 6, label: "logoff", fields: new Writer() };
}

export function game(name: string, args: object | undefined): Event {
  const fields = new Writer().sized(text("the event's name", name, limits.maxName));
  if (/^(\$|(walk|talk|cast|interact|answer|logoff)$)/.test(name)) {
    throw bad(`the name "${name}" is the server's: call the method for that event, or choose another`);
  }
  let json: string | undefined;
  try {
    json = JSON.stringify(args ?? null, refuseLossy);
  } catch (error) {
    throw bad(`the args of "${name}" are not JSON: ${messageOf(error)}`);
  }
  if (json === "null") {
    return { kind: 7, label: name, fields: fields.uint(0) };
  }
  if (!json?.startsWith("{")) {
    throw bad("args must be a JSON object");
  }
  return { kind: 7, label: name, fields: fields.sized(text("args", json, limits.maxJSON)) };
}

/** Checks a point, and rounds it as the wire will. */
export function place(point: Point): Position {
  const { x, y, z = 0, facing = 0 } = point;
  if (![x, y, z].every((v) => Number.isFinite(v) && Math.abs(v) <= limits.maxCoordinate) || !Number.isFinite(facing)) {
    throw bad(`x, y and z must be numbers within ${limits.maxCoordinate} of zero, and facing a number`);
  }
  return rounded(point);
}

/** JSON.stringify would quietly turn these values into null or an empty object. */
function refuseLossy(key: string, value: unknown): unknown {
  if ((typeof value === "number" && !Number.isFinite(value)) || value instanceof Map || value instanceof Set) {
    throw new TypeError(`${key ? `"${key}"` : "the value"} is NaN, infinite, a Map or a Set`);
  }
  return value;
}

function text(what: string, value: string, limit: number): Uint8Array {
  if (typeof value !== "string" || value === "") {
    throw bad(`${what} is empty, or not a string`);
  }
  if (/\p{Surrogate}/u.test(value)) {
    throw bad(`${what} holds half of a surrogate pair, which UTF-8 cannot carry`);
  }
  const bytes = utf8(value);
  if (bytes.length > limit) {
    throw bad(`${what} has ${bytes.length} bytes; the limit is ${limit}`);
  }
  return bytes;
}

function id(what: string, value: number): number {
  if (typeof value !== "number" || value >>> 0 !== value) {
    throw bad(`${what} must be given by its id`);
  }
  return value;
}

function bad(message: string): ClientError {
  return new ClientError("bad_event", oneLine(message));
}
