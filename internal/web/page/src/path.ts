import * as limits from "./limits.js";
import { type Bounds, distance, type Point, type Walls, type World } from "./sdk.js";

interface Tile extends Point {
  readonly before?: Tile;
}

const neighbours = [[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [1, -1], [-1, 1], [-1, -1]] as const;
/** How far a path keeps from corners, so that a figure does not brush through them. */
const berth = 0.3;

/** Returns the corners of a walk to the goal, or else to the nearest tile that can be reached. */
export function findPath({ walls, bounds }: World, from: Point, goal: Point): Point[] {
  if (within(bounds, goal) && isClear(walls, from, goal)) {
    return [goal];
  }
  const end = search(walls, bounds, from, goal);
  const tiles: Point[] = distance(end, centre(goal)) === 0 ? [goal] : [];
  for (let tile: Tile | undefined = end; tile; tile = tile.before) {
    tiles.push(tile);
  }
  tiles.reverse();
  const corners: Point[] = [];
  for (const [i, tile] of tiles.entries()) {
    const next = tiles[i + 1];
    if (!next || !isClear(walls, corners.at(-1) ?? from, next)) {
      corners.push({ x: tile.x, y: tile.y });
    }
  }
  return corners;
}

/** Searches breadth first, and returns the tile that came nearest to the goal. */
function search(walls: Walls, bounds: Bounds, from: Point, goal: Point): Tile {
  const target = centre(goal);
  let nearest: Tile = centre(from);
  const key = ({ x, y }: Point): number => y * bounds.width + x;
  // A Map's loop also visits what is added meanwhile, so this is the queue too.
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

function isClear(walls: Walls, from: Point, to: Point): boolean {
  const beside = (dx: number, dy: number): boolean => walls.blocks({ x: from.x + dx, y: from.y + dy }, { x: to.x + dx, y: to.y + dy });
  return !walls.blocks(from, to) && !neighbours.slice(4).some(([dx, dy]) => beside(dx * berth, dy * berth));
}

function centre({ x, y }: Point): Point {
  return { x: Math.floor(x) + 0.5, y: Math.floor(y) + 0.5 };
}

function within({ minX, minY, width, height }: Bounds, { x, y }: Point): boolean {
  return x >= minX && y >= minY && x < minX + width && y < minY + height;
}
