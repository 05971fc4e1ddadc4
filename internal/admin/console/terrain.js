// What does not move on a zone's map: the floor, the walls, the areas and the portals.
import { colour, font } from "./dom.js";

/** @import {ZoneMap} from "./api.js" */
/** @typedef {{left: number, top: number, scale: number}} View the world's point at the top left, and pixels to a unit */

// Below this scale, walls come from a picture of at most overviewSide pixels a side.
const detailScale = 4, overviewSide = 1024;

export class Terrain {
  /** @type {HTMLCanvasElement | undefined} */
  #overview;
  #altered = "";
  #original;

  /** @param {ZoneMap} map */
  constructor(map) {
    this.map = map;
    this.bits = this.#original = Uint8Array.from(atob(map.walls ?? ""), (byte) => byte.charCodeAt(0));
  }

  /**
   * Takes the tiles that differ from the map's now, and tells whether that is news.
   * @param {number[]} runs pairs of a first tile and a count
   */
  alter(runs) {
    if (runs.join() === this.#altered) return false;
    this.#altered = runs.join();
    this.#overview = undefined;
    this.bits = new Uint8Array(Math.ceil((this.map.width * this.map.height) / 8));
    this.bits.set(this.#original);
    for (let i = 0; i < runs.length; i += 2) {
      for (let tile = runs[i]; tile < runs[i] + runs[i + 1]; tile++) this.bits[tile >> 3] ^= 1 << (tile & 7);
    }
    return true;
  }

  /** @type {(column: number, row: number) => boolean} */
  #wall(column, row) {
    const { width, height } = this.map;
    const tile = row * width + column;
    return column >= 0 && column < width && row >= 0 && row < height && ((this.bits[tile >> 3] >> (tile & 7)) & 1) === 1;
  }

  /** @type {(pen: CanvasRenderingContext2D, view: View, width: number, height: number) => void} */
  draw(pen, view, width, height) {
    const { map } = this;
    const { scale } = view;
    // The edges of the map's own columns and rows, on whole pixels.
    const x = (/** @type {number} */ column) => Math.round((map.x + column - view.left) * scale);
    const y = (/** @type {number} */ row) => Math.round((map.y + row - view.top) * scale);
    const across = x(map.width) - x(0), down = y(map.height) - y(0);
    pen.fillStyle = colour("floor");
    pen.fillRect(x(0), y(0), across, down);

    if (scale >= detailScale) {
      const [firstColumn, endColumn] = visible(view.left - map.x, width / scale, map.width);
      const [firstRow, endRow] = visible(view.top - map.y, height / scale, map.height);
      const [grid, body, edges] = [new Path2D(), new Path2D(), new Path2D()];
      for (let column = firstColumn; column < endColumn; column++) grid.rect(x(column), y(0), 1, down);
      for (let row = firstRow; row < endRow; row++) {
        grid.rect(x(0), y(row), across, 1);
        for (let column = firstColumn; column < endColumn; column++) {
          if (!this.#wall(column, row)) continue;
          const left = x(column), top = y(row), w = x(column + 1) - left, h = y(row + 1) - top;
          body.rect(left, top, w, h);
          if (!this.#wall(column, row - 1)) edges.rect(left, top, w, 1);
          if (!this.#wall(column - 1, row)) edges.rect(left, top, 1, h);
        }
      }
      for (const [path, fill] of /** @type {const} */ ([[grid, `${colour("line")}44`], [body, colour("wall")], [edges, colour("wall-edge")]])) {
        pen.fillStyle = fill;
        pen.fill(path);
      }
    } else if (this.bits.length > 0) {
      this.#overview ??= this.#shrink();
      pen.drawImage(this.#overview, x(0), y(0), across, down);
    }

    pen.setLineDash([4, 3]);
    Object.assign(pen, { font: font("italic 11px"), textAlign: "right" });
    for (const place of map.places) {
      const tint = colour(place.class === "portal" ? "portal" : "blue");
      const left = x(place.min_x - map.x), top = y(place.min_y - map.y);
      const w = x(place.max_x - map.x) - left, h = y(place.max_y - map.y) - top;
      Object.assign(pen, { fillStyle: tint + (place.class === "portal" ? "55" : "12"), strokeStyle: `${tint}88` });
      pen.fillRect(left, top, w, h);
      pen.strokeRect(left + 0.5, top + 0.5, w - 1, h - 1);
      pen.fillStyle = tint;
      if (pen.measureText(place.name).width + 10 < w && h > 18) pen.fillText(place.name, left + w - 5, top + h - 6);
    }
  }

  /** Each pixel is as solid as the share of its tiles that are walls. */
  #shrink() {
    const { width, height } = this.map;
    const factor = Math.ceil(Math.max(width, height) / overviewSide);
    const image = new ImageData(Math.ceil(width / factor), Math.ceil(height / factor));
    for (let byte = 0; byte < this.bits.length; byte++) {
      for (let bits = this.bits[byte], tile = byte * 8; bits; bits >>= 1, tile++) {
        const pixel = Math.floor(tile / width / factor) * image.width + Math.floor((tile % width) / factor);
        if (bits & 1) image.data[pixel * 4 + 3] += 255 / factor ** 2;
      }
    }
    const canvas = Object.assign(document.createElement("canvas"), { width: image.width, height: image.height });
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    pen.putImageData(image, 0, 0);
    Object.assign(pen, { globalCompositeOperation: "source-in", fillStyle: colour("wall-edge") });
    pen.fillRect(0, 0, image.width, image.height);
    return canvas;
  }
}

/** @type {(start: number, length: number, tiles: number) => [number, number]} */
const visible = (start, length, tiles) => [Math.max(0, Math.floor(start)), Math.min(tiles, Math.ceil(start + length))];
