import * as limits from "./limits.js";
const [flippedAcross, flippedDown, transposed, idBits] = [0x80000000, 0x40000000, 0x20000000, 0x0fffffff];
export class Tiles {
    reach;
    #art;
    #found = new Map();
    constructor(art) {
        this.#art = art;
        let pixels = 0;
        for (const { tile_width, tile_height, offset_x, offset_y } of art.tilesets) {
            pixels = Math.max(pixels, tile_width + Math.abs(offset_x), tile_height + Math.abs(offset_y));
        }
        this.reach = Math.min(Math.ceil(pixels / Math.min(art.tile_width, art.tile_height)), limits.tileReach);
    }
    isAnimated(cell) {
        return this.#find(cell & idBits)?.animation !== undefined;
    }
    shown(cell, now) {
        const tile = this.#find(cell & idBits);
        if (!tile?.animation) {
            return tile;
        }
        let time = now % tile.animation.reduce((sum, { ms }) => sum + ms, 0);
        const frame = tile.animation.find(({ ms }) => (time -= ms) < 0);
        return frame ? this.#find(tile.tileset.first_gid + frame.id) : tile;
    }
    draw(camera, layer, tile, cell, column, row) {
        const { context } = camera;
        const { tile_width, tile_height } = this.#art;
        const turned = (cell & transposed) !== 0;
        const x = column + (layer.offset_x + tile.tileset.offset_x) / tile_width;
        const y = row + 1 + (layer.offset_y + tile.tileset.offset_y) / tile_height;
        const [left, top] = [camera.x(x), camera.y(y - (turned ? tile.width : tile.height) / tile_height)];
        const [width, height] = [camera.x(x + (turned ? tile.height : tile.width) / tile_width) - left, camera.y(y) - top];
        if (cell <= idBits) {
            context.drawImage(tile.picture, tile.x, tile.y, tile.width, tile.height, left, top, width, height);
            return;
        }
        context.setTransform(cell & flippedAcross ? -width : width, 0, 0, cell & flippedDown ? -height : height, left + width / 2, top + height / 2);
        if (turned) {
            context.transform(0, 1, 1, 0, 0, 0);
        }
        context.drawImage(tile.picture, tile.x, tile.y, tile.width, tile.height, -0.5, -0.5, 1, 1);
        context.resetTransform();
    }
    #find(gid) {
        if (!this.#found.has(gid)) {
            const tileset = this.#art.tilesets.findLast(({ first_gid }) => first_gid <= gid);
            this.#found.set(gid, tileset && cut(tileset, gid - tileset.first_gid));
        }
        return this.#found.get(gid);
    }
}
function cut(tileset, id) {
    const own = tileset.tiles?.find((tile) => tile.id === id);
    const picture = tileset.pictures.get(own?.image ?? tileset.image);
    if (!picture) {
        return undefined;
    }
    const common = { picture, tileset, animation: own?.animation };
    if (own?.image) {
        return { ...common, x: own.x ?? 0, y: own.y ?? 0, width: own.width ?? picture.width, height: own.height ?? picture.height };
    }
    const { tile_width: width, tile_height: height, margin, spacing } = tileset;
    const columns = tileset.columns || Math.floor((picture.width - margin + spacing) / (width + spacing));
    return { ...common, x: margin + (id % columns) * (width + spacing), y: margin + Math.floor(id / columns) * (height + spacing), width, height };
}
