import { thousandths } from "./bytes.js";
import * as limits from "./limits.js";
import type { Run } from "./records.js";
import { Tiles } from "./tiles.js";
import type { Bounds, Point, Walls } from "./world.js";

/** A step, in thousandths of a tile. Whole numbers give the same answers as the server's. */
interface Step {
  x0: number;
  y0: number;
  x1: number;
  y1: number;
}

const unit = 1000;

/** A zone's walls, by the rules of "Steps" in docs/protocol.md. */
export class Grid implements Walls {
  readonly #bounds: Bounds;
  readonly #walls: Tiles;
  readonly #altered: Tiles;

  constructor(bounds: Bounds, walls = new Tiles(bounds), altered = new Tiles(bounds)) {
    this.#bounds = bounds;
    this.#walls = walls;
    this.#altered = altered;
  }

  /** Takes a snapshot's record, while no game holds the grid yet. */
  gather(type: "walls" | "altered", runs: readonly Run[]): void {
    (type === "walls" ? this.#walls : this.#altered).write(runs, () => true);
  }

  /** Returns a copy in which some runs have become walls, or have ceased to be. */
  changed(runs: readonly Run[], wall: boolean): Grid {
    return new Grid(this.#bounds, this.#walls.copy().write(runs, () => wall), this.#altered.copy().write(runs, (was) => !was));
  }

  /** Whether a grid of the same zone has the same walls. */
  equals(other: Grid): boolean {
    return this.#walls.equals(other.#walls);
  }

  at(x: number, y: number): boolean {
    return this.#walls.has(x, y);
  }

  altered(x: number, y: number): boolean {
    return this.#altered.has(x, y);
  }

  blocks(from: Point, to: Point): boolean {
    if (this.#walls.blank) {
      return false;
    }
    if (![from.x, from.y, to.x, to.y].every((v) => Math.abs(v) <= limits.maxCoordinate)) {
      return true;
    }
    const s = { x0: thousandths(from.x), y0: thousandths(from.y), x1: thousandths(to.x), y1: thousandths(to.y) };
    if (this.at(s.x1 / unit, s.y1 / unit)) {
      return true;
    }
    if (s.x0 !== s.x1 && s.y0 !== s.y1) {
      return this.#blocksSlanted(s);
    }
    return (s.x0 !== s.x1 || s.y0 !== s.y1) && this.#blocksStraight(s);
  }

  /** Follows a step along one axis. On a grid line it has a different tile on each side. */
  #blocksStraight(s: Step): boolean {
    const { minX, minY, width, height } = this.#bounds;
    const level = s.y0 === s.y1;
    const [a, b, across, first, count] = level ? [s.x0, s.x1, s.y0, minX, width] : [s.y0, s.y1, s.x0, minY, height];
    const [low, high] = [Math.min(a, b) / unit, Math.max(a, b) / unit];
    const [near, far] = [Math.ceil(across / unit) - 1, Math.floor(across / unit)];
    for (let i = Math.max(Math.floor(low), first); i <= Math.min(high, first + count); i++) {
      const walled = level ? this.at(i, near) && this.at(i, far) : this.at(near, i) && this.at(far, i);
      const pinched = i >= low && near !== far && (level ? this.#pinches(s, i, far) : this.#pinches(s, far, i));
      if ((i < high && walled) || pinched) {
        return true;
      }
    }
    return false;
  }

  /** Goes column by column. Heights count from the first row, which keeps the products exact within any zone. */
  #blocksSlanted(s: Step): boolean {
    const { minX, minY, width, height } = this.#bounds;
    const [left, leftY, right, rightY] = s.x0 < s.x1 ? [s.x0, s.y0, s.x1, s.y1] : [s.x1, s.y1, s.x0, s.y0];
    const row = Math.floor(leftY / unit);
    const heightAt = (x: number): number =>
      ((leftY - row * unit) * (right - left) + (x - left) * (rightY - leftY)) / ((right - left) * unit);
    for (let i = Math.max(Math.floor(left / unit), minX); i <= Math.min(right / unit, minX + width); i++) {
      const x = i * unit;
      const enters = heightAt(Math.max(x, left));
      if (x >= left && Number.isInteger(enters) && this.#pinches(s, i, row + enters)) {
        return true;
      }
      const leaves = heightAt(Math.min(x + unit, right));
      const end = Math.min(row + Math.ceil(Math.max(enters, leaves)), minY + height);
      for (let j = Math.max(row + Math.floor(Math.min(enters, leaves)), minY); x < right && j < end; j++) {
        if (this.at(i, j)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Whether two walls meet diagonally at a corner that the step touches. One who stands there may leave to the lower right. */
  #pinches(s: Step, i: number, j: number): boolean {
    if (s.x0 === i * unit && s.y0 === j * unit && s.x1 >= s.x0 && s.y1 >= s.y0) {
      return false;
    }
    const own = this.at(i, j);
    return this.at(i - 1, j - 1) === own && this.at(i - 1, j) !== own && this.at(i, j - 1) !== own;
  }
}
