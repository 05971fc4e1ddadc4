import { contextOf } from "./dom.js";
import type { Bounds, Point } from "./sdk.js";

/** The canvas, and the part of the zone that it shows. It counts in the screen's own pixels, so that art stays sharp. */
export class Camera {
  readonly context: CanvasRenderingContext2D;
  /** Pixels to a tile. It is a multiple of 16, the size for which the figures are drawn. */
  unit = 32;
  /** Pixels to a CSS pixel. */
  density = 1;
  #left = 0;
  #top = 0;

  constructor(canvas: HTMLCanvasElement) {
    this.context = contextOf(canvas);
  }

  /** Centres on a point as far as the zone's edges allow. */
  aim(at: Point, bounds: Bounds): void {
    const { canvas } = this.context;
    this.density = devicePixelRatio;
    const [width, height] = [Math.round(canvas.clientWidth * this.density), Math.round(canvas.clientHeight * this.density)];
    this.#resize(width, height);
    const unit = 16 * Math.max(1, Math.round(Math.max(2 * this.density, Math.max(width, height) / 600)));
    // The panels cover the screen's edges, so the camera may go a little past the zone's.
    const start = (centre: number, first: number, tiles: number, pixels: number, spare: number): number => {
      const [low, high] = [(first - spare) * unit, (first + tiles + spare) * unit - pixels];
      return Math.round(low > high ? (low + high) / 2 : Math.min(Math.max(centre * unit - pixels / 2, low), high));
    };
    this.unit = unit;
    this.#left = start(at.x, bounds.minX, bounds.width, width, 0);
    this.#top = start(at.y, bounds.minY, bounds.height, height, 3);
  }

  /** Makes this camera cover all that another shows, and a margin of some tiles on each side. */
  surround(other: Camera, tiles: number): void {
    const margin = tiles * other.unit;
    this.#resize(other.context.canvas.width + 2 * margin, other.context.canvas.height + 2 * margin);
    [this.unit, this.#left, this.#top] = [other.unit, other.#left - margin, other.#top - margin];
  }

  /** Whether this picture holds all that another camera shows. */
  covers(other: Camera): boolean {
    const [x, y] = [other.#left - this.#left, other.#top - this.#top];
    const [mine, theirs] = [this.context.canvas, other.context.canvas];
    return this.unit === other.unit && x >= 0 && y >= 0 && x + theirs.width <= mine.width && y + theirs.height <= mine.height;
  }

  /** Draws the picture of a camera that covers this one. */
  copy(other: Camera): void {
    this.context.drawImage(other.context.canvas, other.#left - this.#left, other.#top - this.#top);
  }

  x(x: number): number {
    return Math.round(x * this.unit) - this.#left;
  }

  y(y: number): number {
    return Math.round(y * this.unit) - this.#top;
  }

  /** Returns the place in the zone that lies under a point in CSS pixels. */
  pointAt(x: number, y: number): Point {
    return { x: (x * this.density + this.#left) / this.unit, y: (y * this.density + this.#top) / this.unit };
  }

  /** Whether a figure at the point could reach into the picture. */
  shows({ x, y }: Point): boolean {
    const { width, height } = this.context.canvas;
    return Math.abs(this.x(x) - width / 2) < width / 2 + this.unit && Math.abs(this.y(y - 1) - height / 2) < height / 2 + 2 * this.unit;
  }

  /** Visits, row by row, the tiles of an area that are in the picture or within reach of it. */
  eachTile({ minX, minY, width, height }: Bounds, reach: number, visit: (x: number, y: number) => void): void {
    const { canvas } = this.context;
    const left = Math.max(minX, Math.floor(this.#left / this.unit) - reach);
    const right = Math.min(minX + width, (this.#left + canvas.width) / this.unit + reach);
    const bottom = Math.min(minY + height, (this.#top + canvas.height) / this.unit + reach);
    for (let y = Math.max(minY, Math.floor(this.#top / this.unit) - reach); y < bottom; y++) {
      for (let x = left; x < right; x++) {
        visit(x, y);
      }
    }
  }

  /** Leaves only a colour, or with none the page's background. */
  clear(colour?: string): void {
    const { width, height } = this.context.canvas;
    this.context.clearRect(0, 0, width, height);
    if (colour) {
      this.context.fillStyle = colour;
      this.context.fillRect(0, 0, width, height);
    }
  }

  /** Begins a path round a circle that lies on the ground. */
  oval({ x, y }: Point, radius: number): void {
    this.context.beginPath();
    this.context.ellipse(this.x(x), this.y(y), radius * this.unit, radius * this.unit * 0.5, 0, 0, 2 * Math.PI);
  }

  /** Setting a canvas's size clears it and is slow, even if the size is the same. */
  #resize(width: number, height: number): void {
    const { canvas } = this.context;
    if (canvas.width !== width || canvas.height !== height) {
      Object.assign(canvas, { width, height });
    }
  }
}
