import type { Happening, Refresh } from "./happening.js";
import * as limits from "./limits.js";

export interface Weighed {
  readonly happening: Happening;
  /** About the bytes of text that the happening holds. */
  readonly weight: number;
}

export function weighed(happening: Happening): Weighed {
  // A queue holds one refresh at most, which shares the mirror's entities.
  const light = happening.type === "move" || happening.type === "leave" || happening.type === "refresh";
  return { happening, weight: light ? 0 : JSON.stringify(happening).length };
}

/** A line of happenings, first in and first out, that knows its size. */
export class Queue<T extends Weighed> {
  // Array.shift would copy a long array each time.
  #items: (T | undefined)[] = [];
  #head = 0;
  #bytes = 0;

  get first(): T | undefined {
    return this.#items[this.#head];
  }

  /** Whether it holds more than a share of the limits. */
  over(share: number): boolean {
    return this.#items.length - this.#head > limits.maxQueued * share || this.#bytes > limits.maxQueuedBytes * share;
  }

  push(item: T): void {
    this.#items.push(item);
    this.#bytes += item.weight;
  }

  take(): T | undefined {
    const item = this.first;
    if (item) {
      this.#bytes -= item.weight;
      this.#items[this.#head++] = undefined;
      if (this.#head * 2 >= this.#items.length) {
        this.#items = this.#items.slice(this.#head);
        this.#head = 0;
      }
    }
    return item;
  }

  /** Goes through the items from the oldest. While one is tested, the queue's size leaves that one out. */
  drop(unwanted: (item: T) => boolean): void {
    for (let left = this.#items.length - this.#head; left > 0; left--) {
      const item = this.take();
      if (item && !unwanted(item)) {
        this.push(item);
      }
    }
  }

  prepend(item: T): void {
    this.#items.splice(this.#head, 0, item);
    this.#bytes += item.weight;
  }
}

/**
 * Frees at least half of a full queue. The view, which is the world as of the last happening, replaces all happenings about entities and
 * walls. If that is not enough, the oldest talk, casts and emits go, and then the oldest of the rest.
 */
export function shed(queue: Queue<Weighed>, view: Refresh): void {
  const gap = { type: "gap" as const, notices: 0, verdicts: 0, other: 0 };
  const count = (h: Happening): true => {
    if (h.type === "gap") {
      gap.notices += h.notices;
      gap.verdicts += h.verdicts;
      gap.other += h.other;
    } else if (h.type === "verdict") {
      gap.verdicts++;
    } else {
      gap[["notice", "prompt", "prompt_end"].includes(h.type) ? "notices" : "other"]++;
    }
    return true;
  };
  queue.drop(({ happening: h }) => ["enter", "leave", "move", "change", "wall_change", "refresh"].includes(h.type));
  queue.drop(({ happening: h }) => ["talk", "cast", "emit"].includes(h.type) && queue.over(0.5) && count(h));
  let welcome: Weighed | undefined; // the last one dropped; it is put back, since the rest may be in its zone
  for (let item; queue.over(0.5) && (item = queue.take()); ) {
    if (item.happening.type === "welcome") {
      [welcome, item] = [item, welcome];
    }
    if (item) {
      count(item.happening);
    }
  }
  if (gap.notices + gap.verdicts + gap.other > 0) {
    queue.prepend(weighed(gap));
  }
  if (welcome) {
    queue.prepend(welcome);
  }
  queue.push(weighed(view));
}
