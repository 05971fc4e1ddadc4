import { rounded } from "./bytes.js";
import { oneLine } from "./errors.js";
import * as limits from "./limits.js";
import type { Figure } from "./playout.js";
import { noProperties } from "./properties.js";
import { correction, push, type Judgement } from "./records.js";
import { Track, travelTime } from "./track.js";
import { altered, distance, samePosition, type Entity, type Position } from "./world.js";

/** A step that awaits its verdict. */
interface Step {
  ref: number;
  to: Position;
  sent: number;
  /** An earlier step was rejected, so prediction ignores this one. */
  doubted: boolean;
}

/** A `walkToward` in progress. */
export class Walk {
  readonly goal: Position;
  /** The next step only marks the stop. */
  halted = false;
  /** The last step is sent. */
  stepped = false;
  ended = false;
  /** Why it did not reach the goal, or empty. */
  short = "";

  constructor(goal: Position) {
    this.goal = goal;
  }
}

/** The player's own entity, whose position is the last that the server confirmed, and the steps predicted from there. */
export class Avatar implements Figure {
  entity: Entity = Object.freeze({ id: 0, kind: "", name: "", position: rounded({ x: 0, y: 0 }), speed: 0, properties: noProperties });
  track = new Track(this.entity.position);
  generation = 0;
  /** The generation of the last placement into a zone. */
  entry = 0;
  /** Those of this generation, in order. */
  steps: Step[] = [];
  lateSteps = 0;
  walk: Walk | undefined;
  readonly #hold: boolean;
  readonly #delay: number;

  constructor(hold: boolean, delay: number) {
    this.#hold = hold;
    this.#delay = delay;
  }

  get travelling(): boolean {
    return this.entry > this.generation;
  }

  /** Where the next step starts. */
  get predicted(): Position {
    return this.steps.reduce((at, step) => (step.doubted ? at : step.to), this.entity.position);
  }

  place(now: number, generation: number, position: Position, cause: number): void {
    this.generation = generation;
    this.entity = altered(this.entity, { position });
    this.steps = [];
    if (cause === correction || cause === push) {
      this.track.divert(now, position);
      this.endWalk(cause === push ? "the player was pushed" : "a step was rejected");
    } else {
      this.track = new Track(position);
      this.endWalk("the player was put elsewhere");
    }
  }

  /** Undoes the steps that were never confirmed. */
  endSession(now: number): void {
    if (this.steps.length > 0 && !this.#hold) {
      this.track.divert(now, this.entity.position);
    }
    this.generation = this.entry = 0;
    this.steps = [];
    this.endWalk("the session ended");
  }

  stepSent(now: number, ref: number, to: Position): void {
    this.steps.push({ ref, to, sent: now, doubted: false });
    if (!this.#hold) {
      this.#play(now, now, to);
    }
  }

  /** Takes a verdict, and ignores any but that of a step since the last placement. The trip is the time to the server. */
  judge(now: number, { ref, accepted, reason }: Judgement, trip: number): void {
    const i = this.steps.findIndex((s) => s.ref === ref);
    const step = this.steps[i];
    if (!step) {
      return;
    }
    const before = this.predicted;
    this.steps.splice(i, 1);
    if (accepted) {
      this.entity = altered(this.entity, { position: step.to });
      if (this.#hold) {
        const start = step.sent + trip + this.#delay;
        this.#play(now, start, step.to);
        this.lateSteps += now > start ? 1 : 0;
      }
    } else if (!step.doubted) {
      // A zone sends a placement before it rejects a step. None came, so the step never reached the zone.
      for (const later of this.steps.slice(i)) {
        later.doubted = true;
      }
      this.endWalk(`a step was rejected as ${oneLine(reason)}`);
    }
    if (!this.#hold && !samePosition(this.predicted, before)) {
      this.track.divert(now, this.predicted);
    }
    this.endWalkIfDone();
  }

  endWalk(short: string): void {
    if (this.walk) {
      this.walk.short = short;
      this.walk.ended = true;
      this.walk = undefined;
    }
  }

  /** Ends a walk whose last step is confirmed. */
  endWalkIfDone(): void {
    if (this.walk?.stepped && this.steps.length === 0) {
      this.endWalk(this.walk.short);
    }
  }

  /** Draws a step over the time that it takes, from start on. */
  #play(now: number, start: number, to: Position): void {
    const { speed } = this.entity;
    const takes = Math.min(travelTime(distance(this.track.last.position, to), speed), limits.stepInterval);
    this.track.walk(now, start, start + takes, to, speed);
  }
}
