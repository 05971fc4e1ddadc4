/** What JSON can hold. */
export type Json = null | boolean | number | string | readonly Json[] | { readonly [key: string]: Json };

/** An entity's public properties. The object has no prototype, so a name such as "constructor" is safe to look up. */
export type Properties = Readonly<Record<string, Json>>;

/** A position as a game passes it in. Fields that are left out are 0. */
export interface Point {
  readonly x: number;
  readonly y: number;
  readonly z?: number;
  readonly facing?: number;
}

/** A place, in map tiles: x runs to the right and y downward. */
export interface Position {
  readonly x: number;
  readonly y: number;
  readonly z: number;
  /** In degrees: 0 is along x and 90 along y. */
  readonly facing: number;
}

/** A zone's rectangle, in map tiles. The right and bottom edges are outside. */
export interface Bounds {
  readonly minX: number;
  readonly minY: number;
  readonly width: number;
  readonly height: number;
}

/** A player or an NPC. */
export interface Entity {
  /** Identifies the entity while both it and the player stay in the zone. */
  readonly id: number;
  /** "player", or an NPC's kind. */
  readonly kind: string;
  readonly name: string;
  readonly position: Position;
  /** In tiles a second. */
  readonly speed: number;
  readonly properties: Properties;
}

/** A zone's solid tiles at one moment. They are immutable: after a `wall_change`, get the new ones from `world()`. */
export interface Walls {
  /** Whether the tile that holds the point is a wall. */
  at(x: number, y: number): boolean;
  /** Whether a script has added or removed a wall at that tile, so that the map's art no longer shows the truth. */
  altered(x: number, y: number): boolean;
  /** Whether the server would reject a straight step as `blocked`. */
  blocks(from: Point, to: Point): boolean;
}

/** What the player sees at one moment. Between sessions it stays as it last was. */
export interface World {
  readonly zone: string;
  /** The map's file name, or empty. */
  readonly map: string;
  readonly bounds: Bounds;
  readonly walls: Walls;
  /** How far the player sees. */
  readonly view: number;
  readonly self: Entity;
  /** All others, in order of id. */
  readonly entities: Entity[];
}

/** The distance on the ground: height does not count. */
export function distance(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

export function samePosition(a: Position, b: Position): boolean {
  return a.x === b.x && a.y === b.y && a.z === b.z && a.facing === b.facing;
}

export function byId(a: Entity, b: Entity): number {
  return a.id - b.id;
}

/** Returns a changed copy. The game is handed the SDK's own entities, so they are frozen. */
export function altered(entity: Entity, changes: Partial<Entity>): Entity {
  return Object.freeze({ ...entity, ...changes });
}
