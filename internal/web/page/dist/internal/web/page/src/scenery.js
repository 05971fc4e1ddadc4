import { drawAlteredTiles } from "./altered.js";
import { Camera } from "./camera.js";
import { make } from "./dom.js";
import * as limits from "./limits.js";
import { Tiles } from "./tiles.js";
const roofFadeTime = 250;
const backdropMargin = 3;
export class TiledScenery {
    #art;
    #tiles;
    #backdrop = new Camera(Object.assign(make("canvas"), { width: 0 }));
    #animated = new Map();
    #uprights = [];
    #lifted = new Map();
    constructor(art) {
        this.#art = art;
        this.#tiles = new Tiles(art);
    }
    drawGround(camera, world, now) {
        const changed = [...this.#animated].some(([cell, tile]) => this.#tiles.shown(cell, now) !== tile);
        if (changed || !this.#backdrop.covers(camera)) {
            this.#drawBackdrop(camera, now);
        }
        camera.context.imageSmoothingEnabled = this.#backdrop.context.imageSmoothingEnabled;
        camera.copy(this.#backdrop);
        drawAlteredTiles(camera, world);
        return this.#uprights.filter(({ x, y }) => !world.walls.altered(x, y) || world.walls.at(x, y));
    }
    drawAbove(camera, { self }, now) {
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
    #drawBackdrop(camera, now) {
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
                }
                else if (tile) {
                    this.#tiles.draw(backdrop, layer, tile, cell, x, y);
                }
            });
        }
        backdrop.context.globalAlpha = 1;
    }
    #eachCell(camera, layer, visit) {
        const shift = Math.max(Math.abs(layer.offset_x) / this.#art.tile_width, Math.abs(layer.offset_y) / this.#art.tile_height);
        camera.eachTile(layer.bounds, this.#tiles.reach + Math.min(Math.ceil(shift), limits.tileReach), (x, y) => {
            const cell = layer.cells[indexOf(layer, x, y)];
            if (cell) {
                visit(cell, x, y);
            }
        });
    }
    #lift(layer, player, now) {
        const over = indexOf(layer, Math.floor(player.x), Math.floor(player.y));
        let lifted = this.#lifted.get(layer);
        if (!lifted?.cells.has(over)) {
            lifted = { cells: joinedTo(layer, over), since: now };
            this.#lifted.set(layer, lifted);
        }
        return lifted;
    }
}
function isAbove({ name }) {
    return /^(above|roof)/i.test(name);
}
function indexOf({ x: left, y: top, width, height }, x, y) {
    return x >= left && y >= top && x < left + width && y < top + height ? (y - top) * width + x - left : -1;
}
function joinedTo(layer, start) {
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
