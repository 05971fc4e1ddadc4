import { findPath } from "./path.js";
import { type Client, ClientError, distance, type Happening, type Point } from "./sdk.js";

/** How near the player comes to an NPC before talking. */
const talkingDistance = 1.4;

/** Walks the player: the way that the held keys point, or along a path. */
export class Steering {
  readonly #client: Client;
  readonly #held = new Map<string, Point>();
  /** The corners that are yet to be reached. */
  #path: Point[] = [];
  /** What the path was found for, which it may fall short of. */
  #aim: Point | undefined;
  /** The NPC that the path leads to, and where it stood when the path was found. */
  #errand: { id: number; at?: Point; arrive: () => void } | undefined;

  constructor(client: Client) {
    this.#client = client;
  }

  /** Where a click is taking the player. */
  get goal(): Point | undefined {
    return this.#errand ? undefined : this.#path.at(-1);
  }

  hold(key: string, direction: Point): void {
    this.#forget();
    this.#held.set(key, direction);
    this.advance();
  }

  /** Lets go of one key, or of all. */
  release(key?: string): void {
    const before = this.#held.size;
    if (key === undefined) {
      this.#held.clear();
    } else {
      this.#held.delete(key);
    }
    if (before > 0 && this.#held.size === 0) {
      this.#client.halt();
    }
  }

  goTo(goal: Point): void {
    this.#forget();
    this.#plan(goal);
  }

  /** Walks up to an entity, following it if it moves, or as near as the walls allow. */
  approach(id: number, arrive: () => void): void {
    this.#forget();
    this.#errand = { id, arrive };
  }

  happen(h: Happening): void {
    if (h.type === "welcome" || h.type === "placed" || h.type === "closed" || (h.type === "verdict" && h.event === "walk" && !h.accepted)) {
      this.#forget();
    } else if (h.type === "wall_change" && this.#aim && this.#path.length > 0) {
      this.#plan(this.#aim);
    }
  }

  advance(): void {
    try {
      if (this.#held.size > 0) {
        this.#followKeys();
      } else {
        this.#runErrand();
        this.#followPath();
      }
    } catch (error) {
      if (!(error instanceof ClientError)) {
        throw error;
      }
      this.#forget(); // the player is not in the world, and the page says so already
    }
  }

  #forget(): void {
    this.#path = [];
    this.#errand = undefined;
  }

  #plan(goal: Point): void {
    this.#aim = goal;
    this.#path = findPath(this.#client.world(), this.#client.position(), goal);
  }

  #followKeys(): void {
    let { x, y } = this.#client.position();
    const { speed } = this.#client.self();
    for (const direction of new Set(this.#held.values())) {
      x += (direction.x * speed) / 2;
      y += (direction.y * speed) / 2;
    }
    this.#client.walkToward(x, y);
  }

  #followPath(): void {
    const [corner] = this.#path;
    if (corner && distance(corner, this.#client.position()) < 0.01) {
      this.#path.shift();
    }
    const [next] = this.#path;
    if (next) {
      this.#client.walkToward(next.x, next.y);
    }
  }

  #runErrand(): void {
    const errand = this.#errand;
    if (!errand) {
      return;
    }
    const at = this.#client.entity(errand.id)?.position;
    const near = at && distance(at, this.#client.position()) <= talkingDistance;
    if (!at) {
      this.#errand = undefined;
    } else if (near || (errand.at && this.#path.length === 0)) {
      errand.at = at;
      this.#path = [];
      this.#client.halt();
      // Events may overtake steps, so the last step must be confirmed first.
      if (!this.#client.walking()) {
        this.#errand = undefined;
        errand.arrive();
      }
    } else if (!errand.at || distance(at, errand.at) > 1) {
      errand.at = at;
      this.#plan(at);
    }
  }
}
