import { Malformed } from "./bytes.js";
import * as limits from "./limits.js";
import type { Run } from "./records.js";
import type { Bounds } from "./world.js";

/** A set of a zone's tiles. */
export class Tiles {
  readonly #bounds: Bounds;
  /** A bit for each tile, row by row. A set that was never written has none, and its zone may be of any size. */
  #bits: Uint8Array | undefined;

  constructor(bounds: Bounds) {
    this.#bounds = bounds;
  }

  get blank(): boolean {
    return !this.#bits;
  }

  has(x: number, y: number): boolean {
    const { minX, minY, width, height } = this.#bounds;
    const column = Math.floor(x) - minX;
    const row = Math.floor(y) - minY;
    const i = row * width + column;
    return column >= 0 && column < width && row >= 0 && row < height && ((this.#bits?.[i >> 3] ?? 0) & (1 << (i & 7))) !== 0;
  }

  /** Decides anew for each tile of some runs whether it is in the set. */
  write(runs: readonly Run[], decide: (was: boolean) => boolean): this {
    const { width, height } = this.#bounds;
    for (const { start, length } of runs) {
      if (Math.min(width, height) < 1 || Math.max(width, height) > limits.maxZoneSide || start + length > width * height) {
        throw new Malformed("walls lie outside the zone");
      }
      const bits = (this.#bits ??= new Uint8Array(Math.ceil((width * height) / 8)));
      for (let i = start; i < start + length; i++) {
        const byte = bits[i >> 3] ?? 0;
        const mask = 1 << (i & 7);
        bits[i >> 3] = decide((byte & mask) !== 0) ? byte | mask : byte & ~mask;
      }
    }
    return this;
  }

  copy(): Tiles {
    const copy = new Tiles(this.#bounds);
    copy.#bits = this.#bits?.slice();
    return copy;
  }

  equals(other: Tiles): boolean {
    const [some, rest] = this.#bits ? [this.#bits, other.#bits] : [other.#bits, this.#bits];
    return some?.every((byte, i) => byte === (rest?.[i] ?? 0)) ?? true;
  }
}
