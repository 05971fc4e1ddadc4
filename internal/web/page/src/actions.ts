import { part } from "./dom.js";
import type { Journal } from "./journal.js";
import { type Client, ClientError, distance, type Entity, type Happening, type Prompt } from "./sdk.js";
import type { Steering } from "./steering.js";
import { explain } from "./text.js";
import { healthOf, isPlayer } from "./values.js";

/** What the player can do to others, by key, button or click. */
export class Actions {
  /** The names from the world's `spells` notice. */
  spells: readonly string[] = [];
  readonly #client: Client;
  readonly #steering: Steering;
  readonly #journal: Journal;
  #target = 0;
  #firstZone: string | undefined;

  constructor(client: Client, steering: Steering, journal: Journal) {
    this.#client = client;
    this.#steering = steering;
    this.#journal = journal;
  }

  get target(): Entity | undefined {
    return this.#client.entity(this.#target);
  }

  happen(h: Happening): void {
    if (h.type === "welcome" || (h.type === "leave" && h.id === this.#target)) {
      this.clearTarget();
    }
    if (h.type === "welcome" && (this.#firstZone ??= h.zone) !== h.zone) {
      part("hint").hidden = true; // whoever has travelled needs it no more
    }
  }

  /** Runs a send, and says why if the event could not leave. */
  attempt(send: () => unknown): boolean {
    try {
      send();
      return true;
    } catch (error) {
      const away = error instanceof ClientError && error.kind === "not_in_world";
      this.#journal.add("bad", `Not sent. ${away ? "There is no connection just now." : explain(error)}`);
      return false;
    }
  }

  /** The first click on an entity that has health only targets it, so that aiming at a foe does not walk up to it. */
  pick(entity: Entity): void {
    if (isPlayer(entity) || (healthOf(entity) && entity.id !== this.#target)) {
      this.#target = entity.id;
    } else {
      this.#visit(entity);
    }
  }

  clearTarget(): void {
    this.#target = 0;
  }

  /** Targets the next entity by distance, or nobody after the furthest. */
  nextTarget(): void {
    const others = this.#nearby();
    this.#target = others[others.findIndex(({ id }) => id === this.#target) + 1]?.id ?? 0;
  }

  /** Without a target it prefers an NPC that has no health, since the others are mostly foes. */
  talk(): void {
    const npcs = this.#nearby().filter((entity) => !isPlayer(entity));
    const npc = npcs.find(({ id }) => id === this.#target) ?? npcs.find((each) => !healthOf(each)) ?? npcs[0];
    if (npc) {
      this.#visit(npc);
    } else {
      this.#journal.add("faint", "There is no NPC in sight to talk to.");
    }
  }

  cast(spell: string | undefined): void {
    if (spell === undefined) {
      this.#journal.add("faint", "No spell has that number. Type :cast and a spell's name.");
    } else {
      this.attempt(() => this.#client.cast(spell, this.#target));
    }
  }

  /** Choices count from 1, and 0 dismisses the prompt. */
  answer(prompt: Prompt, choice: number): void {
    const chosen = prompt.choices[choice - 1];
    if (this.attempt(() => this.#client.answer(prompt.id, choice)) && chosen !== undefined) {
      this.#journal.add("npc", prompt.text, prompt.name);
      this.#journal.add("faint", `> ${chosen}`);
    }
  }

  #visit({ id }: Entity): void {
    part("hint").hidden = true;
    this.#steering.approach(id, () => this.attempt(() => this.#client.interact(id)));
  }

  #nearby(): Entity[] {
    const { self, entities } = this.#client.world();
    return entities.toSorted((a, b) => distance(self.position, a.position) - distance(self.position, b.position));
  }
}
