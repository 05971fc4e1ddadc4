import { drawAlteredTiles } from "./altered.js";
import type { Art, Layer } from "./art.js";
import { Camera } from "./camera.js";
import { make } from "./dom.js";
import * as limits from "./limits.js";
import type { Point, World } from "./sdk.js";
import { type Tile, Tiles } from "./tiles.js";

/** Something that stands on the ground. Those with a greater y are drawn later, and so in front. */
export interface Upright {
  readonly y: number;
  readonly draw: () => void;
}

/** What a zone looks like, without its entities. */
export interface Scenery {
  /** Draws what lies under the figures, and returns what stands among them. */
  drawGround(camera: Camera, world: World, now: number): Upright[];
  drawAbove?(camera: Camera, world: World, now: number): void;
}

const roofFadeTime = 250;
/** In tiles. */
const backdropMargin = 3;

/** A map's own layers. */
export class TiledScenery implements Scenery {
  readonly #art: Art;
  readonly #tiles: Tiles;
  /** The flat tiles, which are too many to draw in each frame. They are drawn again when the view leaves them or one of them changes. */
  readonly #backdrop = new Camera(Object.assign(make("canvas"), { width: 0 }));
  /** The backdrop's animated cells, with the tile that each shows in it. */
  readonly #animated = new Map<number, Tile | undefined>();
  #uprights: (Upright & Point)[] = [];
  /** For each roof layer, the cells that are joined to the one over the player, and since when. */
  readonly #lifted = new Map<Layer, { cells: Set<number>; since: number }>();

  constructor(art: Art) {
    this.#art = art;
    this.#tiles = new Tiles(art);
  }

  drawGround(camera: Camera, world: World, now: number): Upright[] {
    const changed = [...this.#animated].some(([cell, tile]) => this.#tiles.shown(cell, now) !== tile);
    if (changed || !this.#backdrop.covers(camera)) {
      this.#drawBackdrop(camera, now);
    }
    camera.context.imageSmoothingEnabled = this.#backdrop.context.imageSmoothingEnabled;
    camera.copy(this.#backdrop);
    drawAlteredTiles(camera, world);
    return this.#uprights.filter(({ x, y }) => !world.walls.altered(x, y) || world.walls.at(x, y)); // a tree that is cleared is gone
  }

  drawAbove(camera: Camera, { self }: World, now: number): void {
    for (const layer of this.#art.layers.filter(isAbove)) {
      const lifted = /^roof/i.test(layer.name) ? this.#lift(layer, self.position, now) : undefined;
      this.#eachCell(camera, layer, (cell, x, y) => {
        const tile = this.#tiles.shown(cell, now);
        const left = lifted?.cells.has(indexOf(layer, x, y)) ? 1 - (now - lifted.since) / roofFadeTime : 1;
        if (tile && left > 0) {
          camera.context.globalAlpha = layer.opacity * left;
          this.#tiles.draw(camera, layer, tile, cell, x, y);
        }
      });
    }
    camera.context.globalAlpha = 1;
  }

  #drawBackdrop(camera: Camera, now: number): void {
    const backdrop = this.#backdrop;
    backdrop.surround(camera, backdropMargin);
    backdrop.clear(this.#art.background);
    backdrop.context.imageSmoothingEnabled = camera.unit < this.#art.tile_width;
    this.#uprights = [];
    this.#animated.clear();
    for (const layer of this.#art.layers.filter((each) => !isAbove(each))) {
      backdrop.context.globalAlpha = layer.opacity;
      this.#eachCell(backdrop, layer, (cell, x, y) => {
        const tile = this.#tiles.shown(cell, now);
        if (this.#tiles.isAnimated(cell)) {
          this.#animated.set(cell, tile);
        }
        if (tile && tile.height > this.#art.tile_height) {
          this.#uprights.push({ x, y: y + 0.75, draw: () => {
            camera.context.globalAlpha = layer.opacity;
            this.#tiles.draw(camera, layer, tile, cell, x, y);
            camera.context.globalAlpha = 1;
          } });
        } else if (tile) {
          this.#tiles.draw(backdrop, layer, tile, cell, x, y);
        }
      });
    }
    backdrop.context.globalAlpha = 1;
  }

  #eachCell(camera: Camera, layer: Layer, visit: (cell: number, x: number, y: number) => void): void {
    const shift = Math.max(Math.abs(layer.offset_x) / this.#art.tile_width, Math.abs(layer.offset_y) / this.#art.tile_height);
    camera.eachTile(layer.bounds, this.#tiles.reach + Math.min(Math.ceil(shift), limits.tileReach), (x, y) => {
      const cell = layer.cells[indexOf(layer, x, y)];
      if (cell) {
        visit(cell, x, y);
      }
    });
  }

  #lift(layer: Layer, player: Point, now: number): { cells: Set<number>; since: number } {
    const over = indexOf(layer, Math.floor(player.x), Math.floor(player.y));
    let lifted = this.#lifted.get(layer);
    if (!lifted?.cells.has(over)) {
      lifted = { cells: joinedTo(layer, over), since: now };
      this.#lifted.set(layer, lifted);
    }
    return lifted;
  }
}

function isAbove({ name }: Layer): boolean {
  return /^(above|roof)/i.test(name);
}

/** Returns -1 outside the layer. */
function indexOf({ x: left, y: top, width, height }: Layer, x: number, y: number): number {
  return x >= left && y >= top && x < left + width && y < top + height ? (y - top) * width + x - left : -1;
}

/** Returns the painted cells that can be reached from one, side by side. */
function joinedTo(layer: Layer, start: number): Set<number> {
  const joined = new Set(layer.cells[start] ? [start] : []);
  for (const i of joined) {
    const [x, y] = [layer.x + (i % layer.width), layer.y + Math.floor(i / layer.width)];
    for (const next of [indexOf(layer, x - 1, y), indexOf(layer, x + 1, y), indexOf(layer, x, y - 1), indexOf(layer, x, y + 1)]) {
      if (layer.cells[next] && joined.size < limits.roofTiles) {
        joined.add(next);
      }
    }
  }
  return joined;
}
