import * as limits from "./limits.js";
import { distance, type Position } from "./world.js";

interface Waypoint {
  at: number;
  position: Position;
}

/** Returns how long a length takes to walk: at most an hour, also at a speed of 0. */
export function travelTime(length: number, speed: number): number {
  return length >= speed * 3600 ? 3_600_000 : (length / speed) * 1000;
}

/**
 * Where an entity is drawn, over time. New waypoints never change the past, so a late update makes the entity
 * pause and hurry, but not jump.
 */
export class Track {
  #passed: Waypoint;
  #ahead: Waypoint[] = [];

  constructor(position: Position) {
    this.#passed = { at: -Infinity, position };
  }

  get last(): Waypoint {
    return this.#ahead.at(-1) ?? this.#passed;
  }

  /** Returns the position, and forgets the past. Time must not go back from call to call. */
  at(now: number): Position {
    let to = this.#ahead[0];
    for (; to && to.at <= now; to = this.#ahead[0]) {
      this.#passed = to;
      this.#ahead.shift();
    }
    const from = this.#passed;
    if (!to || now <= from.at || to.position === from.position) {
      return from.position;
    }
    const [a, b] = [from.position, to.position];
    const share = (now - from.at) / (to.at - from.at);
    const turn = ((b.facing - a.facing + 540) % 360) - 180;
    return {
      x: a.x + (b.x - a.x) * share,
      y: a.y + (b.y - a.y) * share,
      z: a.z + (b.z - a.z) * share,
      facing: (a.facing + turn * share + 360) % 360,
    };
  }

  /** Plays a move from start to end, or as soon after as the speed allows. */
  walk(now: number, start: number, end: number, to: Position, speed: number): void {
    this.at(now);
    const last = this.last;
    let least = travelTime(distance(last.position, to), speed * limits.catchUp);
    if (least > 2 * (end - start)) {
      least = (end - start) / limits.catchUp; // it moved faster than its stated speed
    }
    const begins = Math.max(start, now, last.at);
    if (begins - end > limits.maxLag) {
      this.#passed = { at: now, position: to };
      this.#ahead = [];
      return;
    }
    if (begins > last.at) {
      this.#ahead.push({ at: begins, position: last.position });
    }
    this.#ahead.push({ at: Math.max(end, begins + least), position: to });
  }

  /** Moves at once when the time comes, cutting short what runs later. */
  jump(now: number, at: number, to: Position): void {
    this.at(now);
    for (const point of [this.#passed, ...this.#ahead]) {
      point.at = Math.min(point.at, at);
    }
    this.#ahead.push({ at, position: this.last.position }, { at, position: to });
  }

  /** Forgets what was planned, and glides from where the entity is drawn now. */
  divert(now: number, to: Position): void {
    this.#passed = { at: now, position: this.at(now) };
    this.#ahead = [{ at: now + limits.stepInterval, position: to }];
  }
}
