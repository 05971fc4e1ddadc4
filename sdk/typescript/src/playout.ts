import type { Happening, Prompt } from "./happening.js";
import { Queue, shed, weighed, type Weighed } from "./queue.js";
import type { Track } from "./track.js";
import { altered, byId, type Entity } from "./world.js";

/** An entity and its motion. */
export interface Figure {
  entity: Entity;
  track: Track;
}

export function drawn({ entity, track }: Figure, now: number): Entity {
  return { ...entity, position: track.at(now) };
}

export function listed(figures: Map<number, Figure>, entityOf = (figure: Figure): Entity => figure.entity): Entity[] {
  return Array.from(figures.values(), entityOf).sort(byId);
}

/** A happening that waits for its time. */
interface Cue extends Weighed {
  readonly due: number;
  /** The motion of an entity that enters. */
  readonly track: Track | undefined;
}

/**
 * Releases happenings to the game's queue when they are due, and keeps the state of the world as of the last one released.
 * It needs no timer, because every reader calls advance first.
 */
export class Playout {
  readonly figures = new Map<number, Figure>();
  prompt: Prompt | undefined;
  overflows = 0;
  readonly #cues = new Queue<Cue>();
  readonly #ready = new Queue<Weighed>();
  readonly #self: Figure;

  constructor(self: Figure) {
    this.#self = self;
  }

  /** When the next cue is due. */
  get due(): number {
    return this.#cues.first?.due ?? Infinity;
  }

  schedule(due: number, happening: Happening, track?: Track): void {
    this.#cues.push({ ...weighed(happening), due, track });
    this.advance(-Infinity);
  }

  /** Releases what is due, and what no longer fits. No cue overtakes an earlier one. */
  advance(now: number): void {
    for (let cue; (this.due <= now || this.#cues.over(1)) && (cue = this.#cues.take()); ) {
      this.#apply(cue);
      this.#queue(cue);
    }
  }

  /** Queues a happening at once, behind those that are already due. */
  tell(now: number, happening: Happening): void {
    this.advance(now);
    this.#queue(weighed(happening));
  }

  take(now: number): Happening | undefined {
    this.advance(now);
    return this.#ready.take()?.happening;
  }

  endPrompt(id: number): void {
    if (this.prompt?.id === id) {
      this.prompt = undefined;
    }
  }

  #apply({ happening: h, track }: Cue): void {
    if (h.type === "welcome") {
      this.figures.clear();
    } else if (h.type === "enter" && track) {
      this.figures.set(h.entity.id, { entity: h.entity, track });
    } else if (h.type === "leave") {
      this.figures.delete(h.id);
    } else if (h.type === "move" || h.type === "change") {
      const figure = this.figures.get(h.type === "move" ? h.id : h.entity.id);
      if (figure) {
        figure.entity = h.type === "move" ? altered(figure.entity, { position: h.position }) : h.entity;
      }
    } else if (h.type === "prompt") {
      this.prompt = h;
    } else if (h.type === "prompt_end") {
      this.endPrompt(h.id);
    }
  }

  #queue({ happening, weight }: Weighed): void {
    this.#ready.push({ happening, weight });
    const last = happening.type === "closed" && happening.final; // nothing may follow it, not even a refresh
    if (this.#ready.over(1) && !last) {
      this.overflows++;
      shed(this.#ready, { type: "refresh", self: this.#self.entity, entities: listed(this.figures) });
    }
  }
}
