import * as limits from "./limits.js";
import { distance } from "./sdk.js";
const neighbours = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [1, -1], [-1, 1], [-1, -1]];
const berth = 0.3;
export function findPath({ walls, bounds }, from, goal) {
    if (within(bounds, goal) && isClear(walls, from, goal)) {
        return [goal];
    }
    const end = search(walls, bounds, from, goal);
    const tiles = distance(end, centre(goal)) === 0 ? [goal] : [];
    for (let tile = end; tile; tile = tile.before) {
        tiles.push(tile);
    }
    tiles.reverse();
    const corners = [];
    for (const [i, tile] of tiles.entries()) {
        const next = tiles[i + 1];
        if (!next || !isClear(walls, corners.at(-1) ?? from, next)) {
            corners.push({ x: tile.x, y: tile.y });
        }
    }
    return corners;
}
function search(walls, bounds, from, goal) {
    const target = centre(goal);
    let nearest = centre(from);
    const key = ({ x, y }) => y * bounds.width + x;
    const found = new Map([[key(nearest), nearest]]);
    for (const tile of found.values()) {
        nearest = distance(tile, target) < distance(nearest, target) ? tile : nearest;
        if (distance(tile, target) === 0 || found.size > limits.pathTiles) {
            break;
        }
        for (const [dx, dy] of neighbours) {
            const next = { x: tile.x + dx, y: tile.y + dy, before: tile };
            const open = !walls.at(next.x, next.y) && !walls.at(next.x, tile.y) && !walls.at(tile.x, next.y);
            if (open && within(bounds, next) && !found.has(key(next))) {
                found.set(key(next), next);
            }
        }
    }
    return nearest;
}
function isClear(walls, from, to) {
    const beside = (dx, dy) => walls.blocks({ x: from.x + dx, y: from.y + dy }, { x: to.x + dx, y: to.y + dy });
    return !walls.blocks(from, to) && !neighbours.slice(4).some(([dx, dy]) => beside(dx * berth, dy * berth));
}
function centre({ x, y }) {
    return { x: Math.floor(x) + 0.5, y: Math.floor(y) + 0.5 };
}
function within({ minX, minY, width, height }, { x, y }) {
    return x >= minX && y >= minY && x < minX + width && y < minY + height;
}
