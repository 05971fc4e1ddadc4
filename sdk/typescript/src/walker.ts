import { Walk } from "./avatar.js";
import { rounded } from "./bytes.js";
import type { Ticket } from "./client.js";
import { messageOf } from "./errors.js";
import * as events from "./events.js";
import * as limits from "./limits.js";
import type { Mirror } from "./mirror.js";
import { alarm, type Bell, type Timer } from "./waiting.js";
import type { Position } from "./world.js";

/** The wire's smallest length. A step is that much short, so that rounding cannot make it too long. */
const grain = 0.001;
/** The shortest step along a wall that is worth taking. */
const leastSlide = 0.01;

/** Sends the player's steps, and takes them toward a goal ten times a second. */
export class Walker {
  readonly #mirror: Mirror;
  readonly #send: (event: events.Event) => Ticket;
  readonly #bell: Bell;
  #timer: Timer | undefined;
  #nextStep = -Infinity;
  /** The last step was not a stop. */
  #striding = false;

  /** The bell rings when a walk may have ended. */
  constructor(mirror: Mirror, send: (event: events.Event) => Ticket, bell: Bell) {
    this.#mirror = mirror;
    this.#send = send;
    this.#bell = bell;
  }

  step(now: number, to: Position, stop: boolean): Ticket {
    const ticket = this.#send(events.walk(to, stop));
    this.#mirror.avatar.stepSent(now, ticket.ref, to);
    this.#striding = !stop;
    return ticket;
  }

  start(goal: Position): Walk {
    const { avatar } = this.#mirror;
    let { walk } = avatar;
    if (walk?.goal.x !== goal.x || walk.goal.y !== goal.y || walk.halted) {
      this.end("another walk began");
      walk = avatar.walk = new Walk(goal);
      this.stride();
    }
    return walk;
  }

  end(short: string): void {
    this.#mirror.avatar.endWalk(short);
    this.#bell.ring();
  }

  endSession(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#striding = false;
  }

  /** Sends the walk's next step if it is due. Call it again when the server has spoken: a verdict may let a paused walk go on. */
  stride(): void {
    const { avatar } = this.#mirror;
    const { walk } = avatar;
    if (!walk || walk.stepped || avatar.travelling || avatar.steps.length >= limits.maxStepsAhead) {
      return;
    }
    const now = performance.now();
    if (now >= this.#nextStep) {
      this.#advance(now, walk);
      this.#bell.ring();
    }
    if (avatar.walk && !walk.stepped) {
      this.#timer ??= alarm(this.#nextStep, () => {
        this.#timer = undefined;
        this.stride();
      });
    }
  }

  #advance(now: number, walk: Walk): void {
    const { avatar } = this.#mirror;
    const next = walk.halted ? undefined : this.#toward(avatar.predicted, walk.goal);
    const to = next ?? avatar.predicted;
    walk.stepped = !next || !this.#toward(next, walk.goal);
    if (next || this.#striding) {
      try {
        void this.step(now, to, walk.stepped);
      } catch (error) {
        avatar.endWalk(messageOf(error));
        return;
      }
      // A timer that fires late must not slow the walk, nor a long pause hurry it.
      this.#nextStep = (now - this.#nextStep > limits.stepInterval / 2 ? now : this.#nextStep) + limits.stepInterval;
    }
    if (walk.stepped && (to.x !== walk.goal.x || to.y !== walk.goal.y)) {
      const obstacle = avatar.entity.speed > 0 ? "a wall or the zone's edge is in the way" : "the player's speed is 0";
      walk.short = walk.halted ? "it was halted" : obstacle;
    }
    avatar.endWalkIfDone();
  }

  /** Returns the longest legal step that gets nearer to the goal, if there is one. */
  #toward(from: Position, goal: Position): Position | undefined {
    const { bounds, walls } = this.#mirror.zone;
    const [right, bottom] = [bounds.minX + bounds.width, bounds.minY + bounds.height];
    const dx = Math.min(Math.max(goal.x, bounds.minX), right - grain) - from.x;
    const dy = Math.min(Math.max(goal.y, bounds.minY), bottom - grain) - from.y;
    const direct = { x: dx, y: dy, least: grain * 0.9 };
    const level = { x: dx, y: 0, least: leastSlide };
    const upright = { x: 0, y: dy, least: leastSlide };
    const ways = Math.abs(dy) > Math.abs(dx) ? [direct, upright, level] : [direct, level, upright];
    const full = (this.#mirror.avatar.entity.speed * limits.stepInterval) / 1000 - grain;
    // Shorter steps bring the player up to a wall.
    for (const reach of [full, full / 2, full / 4]) {
      for (const { x, y, least } of ways) {
        const length = Math.hypot(x, y);
        if (Math.min(length, reach) >= least) {
          const share = Math.min(1, reach / length);
          const to = rounded({ x: from.x + x * share, y: from.y + y * share, z: from.z, facing: (Math.atan2(y, x) * 180) / Math.PI });
          if (to.x >= bounds.minX && to.x < right && to.y >= bounds.minY && to.y < bottom && !walls.blocks(from, to)) {
            return to;
          }
        }
      }
    }
    return undefined;
  }
}
