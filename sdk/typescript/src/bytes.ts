// The encodings of docs/protocol.md, from which events, replies and records are built.
import type { Json, Point, Position } from "./world.js";

/** The server sent bytes that break the protocol. */
export class Malformed extends Error {}

// A byte-order mark at the start of a player's text is part of the text.
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const encoder = new TextEncoder();

export function utf8(text: string): Uint8Array {
  return encoder.encode(text);
}

/** Rounds halves away from zero, as the server does. Math.round takes them upward. */
function round(value: number): number {
  return (Math.sign(value) * Math.round(Math.abs(value))) | 0;
}

export function thousandths(length: number): number {
  return round(length * 1000);
}

function direction(degrees: number): number {
  return round(((degrees % 360) * 256) / 360) & 255;
}

/** Returns a point as the other side will decode it. */
export function rounded({ x, y, z = 0, facing = 0 }: Point): Position {
  return Object.freeze({
    x: thousandths(x) / 1000,
    y: thousandths(y) / 1000,
    z: thousandths(z) / 1000,
    facing: (direction(facing) * 360) / 256,
  });
}

/** Reads fields in turn, and throws Malformed at one that is cut short or out of range. */
export class Reader {
  readonly #bytes: Uint8Array;
  #at = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  get left(): number {
    return this.#bytes.length - this.#at;
  }

  u8(): number {
    const byte = this.#bytes[this.#at++];
    if (byte === undefined) {
      throw new Malformed("a field is cut short");
    }
    return byte;
  }

  uint(max = 2 ** 32 - 1): number {
    // JavaScript's shifts keep only 32 bits, and a time has more.
    for (let value = 0, scale = 1; scale < 2 ** 64; scale *= 128) {
      const byte = this.u8();
      value += (byte & 127) * scale;
      if (byte < 128 && value <= max) {
        return value;
      }
      if (value > max) {
        break;
      }
    }
    throw new Malformed("a number is too large");
  }

  time(): number {
    return this.uint(Number.MAX_SAFE_INTEGER);
  }

  int(): number {
    const n = this.uint();
    return (n >>> 1) ^ -(n & 1);
  }

  units(): number {
    return this.int() / 1000;
  }

  facing(): number {
    return (this.u8() * 360) / 256;
  }

  position(): Position {
    return Object.freeze({ x: this.units(), y: this.units(), z: this.units(), facing: this.facing() });
  }

  /** Reads a length, and that many bytes. */
  sized(): Uint8Array {
    const length = this.uint();
    if (length > this.left) {
      throw new Malformed("a field is cut short");
    }
    this.#at += length;
    return this.#bytes.subarray(this.#at - length, this.#at);
  }

  text(): string {
    return decoder.decode(this.sized());
  }

  json(): Json | undefined {
    const text = this.text();
    try {
      return text ? (JSON.parse(text) as Json) : undefined;
    } catch {
      throw new Malformed("a field is not JSON");
    }
  }
}

/** Writes fields in turn. The caller has checked their ranges. */
export class Writer {
  readonly #bytes: number[] = [];

  u8(byte: number): this {
    this.#bytes.push(byte);
    return this;
  }

  uint(value: number): this {
    let rest = value;
    for (; rest > 127; rest >>>= 7) {
      this.u8((rest & 127) | 128);
    }
    return this.u8(rest);
  }

  units(length: number): this {
    const n = thousandths(length);
    return this.uint(((n << 1) ^ (n >> 31)) >>> 0);
  }

  position({ x, y, z, facing }: Position): this {
    return this.units(x).units(y).units(z).u8(direction(facing));
  }

  raw(bytes: Uint8Array): this {
    for (const byte of bytes) {
      this.#bytes.push(byte);
    }
    return this;
  }

  sized(bytes: Uint8Array): this {
    return this.uint(bytes.length).raw(bytes);
  }

  get length(): number {
    return this.#bytes.length;
  }

  bytes(): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.#bytes);
  }
}
