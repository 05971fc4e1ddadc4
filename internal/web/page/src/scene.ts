import { fetchArt } from "./art.js";
import { Camera } from "./camera.js";
import { element } from "./dom.js";
import { Effects } from "./effects.js";
import { Figure } from "./figure.js";
import type { Journal } from "./journal.js";
import { drawLabels } from "./labels.js";
import * as limits from "./limits.js";
import { plainScenery } from "./plain.js";
import { type Scenery, TiledScenery } from "./scenery.js";
import { distance, type Entity, type Happening, type Point, type World } from "./sdk.js";
import { brief, explain } from "./text.js";
import { healthOf } from "./values.js";

/** How long the picture stays dark for a map's art, before plain walls stand in. */
const patience = 1000;

/** The picture of the world. */
export class Scene {
  readonly #camera = new Camera(element("world", HTMLCanvasElement));
  readonly #effects = new Effects();
  readonly #journal: Journal;
  readonly #figures = new Map<number, Figure>();
  #zone: { map: string; since: number; scenery?: Scenery | undefined } = { map: "", since: performance.now() };
  #self = 0;

  constructor(journal: Journal) {
    this.#journal = journal;
  }

  happen(h: Happening): void {
    if (h.type === "welcome") {
      this.#figures.clear();
      this.#figures.set(h.self.id, new Figure(h.self));
      this.#effects.clear();
      void this.#load(h.map);
    } else if (h.type === "enter") {
      this.#figures.set(h.entity.id, new Figure(h.entity));
    } else if (h.type === "leave") {
      this.#figures.delete(h.id);
    } else if (h.type === "talk") {
      const [speaker, text] = [this.#figures.get(h.id), brief(h.text, limits.speechLength)];
      if (speaker) {
        speaker.speech = { text, until: performance.now() + 4000 + 50 * text.length };
      }
    } else if (h.type === "cast") {
      const [from, to] = [h.id, h.target].map((id) => this.#figures.get(id)?.entity.position);
      if (from) {
        this.#effects.spell(h.spell, from, to ?? h.point, performance.now());
      }
    }
  }

  /** Returns the place, and any figure but the player's, under a point in CSS pixels. */
  under(x: number, y: number): { point: Point; entity: Entity | undefined } {
    const point = this.#camera.pointAt(x, y);
    const gap = ({ entity: { position }, height }: Figure): number => distance(point, { x: position.x, y: position.y - height / 2 });
    const near = [...this.#figures.values()].filter((figure) => figure.entity.id !== this.#self && gap(figure) < 0.8);
    return { point, entity: near.toSorted((a, b) => gap(a) - gap(b))[0]?.entity };
  }

  draw(world: World, target: number | undefined, goal: Point | undefined): void {
    const [camera, now] = [this.#camera, performance.now()];
    const scenery = this.#zone.scenery ?? (now - this.#zone.since > patience ? plainScenery : undefined);
    camera.aim(world.self.position, world.bounds);
    camera.clear();
    const figures = this.#follow(world, now).filter(({ entity }) => camera.shows(entity.position));
    if (!scenery) {
      return;
    }
    const uprights = scenery.drawGround(camera, world, now);
    this.#mark(goal, 0.3, "#ffffff");
    this.#mark(this.#figures.get(target ?? 0)?.entity.position, 0.65, "#ff6b57");
    for (const figure of figures) {
      uprights.push({ y: figure.entity.position.y, draw: () => { figure.draw(camera, now); } });
    }
    for (const { draw } of uprights.toSorted((a, b) => a.y - b.y)) {
      draw();
    }
    scenery.drawAbove?.(camera, world, now);
    // The player shows faintly through whatever stands in front.
    camera.context.globalAlpha = 0.35;
    this.#figures.get(this.#self)?.draw(camera, now);
    camera.context.globalAlpha = 1;
    drawLabels(camera, figures, this.#self, now);
    this.#effects.draw(camera, now);
  }

  /** Brings the figures up to date with the world, and returns them from back to front. */
  #follow({ self, entities }: World, now: number): Figure[] {
    this.#self = self.id;
    const figures = [self, ...entities].map((entity) => {
      const figure = this.#figures.get(entity.id) ?? new Figure(entity);
      const [before, after] = [healthOf(figure.entity), healthOf(entity)];
      if (before && after && before.hp !== after.hp) {
        this.#effects.health(entity.position, after.hp - before.hp, now);
      }
      figure.update(entity, now);
      return figure;
    });
    this.#figures.clear();
    for (const figure of figures) {
      this.#figures.set(figure.entity.id, figure);
    }
    return figures.toSorted((a, b) => a.entity.position.y - b.entity.position.y);
  }

  #mark(at: Point | undefined, radius: number, colour: string): void {
    if (at) {
      const { context, unit } = this.#camera;
      context.strokeStyle = colour;
      context.lineWidth = unit / 14;
      this.#camera.oval(at, radius);
      context.stroke();
    }
  }

  /** Asks at every welcome, since a restart may have changed the map. Meanwhile the same map keeps its old art. */
  async #load(map: string): Promise<void> {
    const zone = { map, since: performance.now(), scenery: map === this.#zone.map ? this.#zone.scenery : undefined };
    this.#zone = zone;
    try {
      const art = map ? await fetchArt(map) : undefined;
      zone.scenery = art?.layers.length ? new TiledScenery(art) : plainScenery;
    } catch (error) {
      zone.scenery = plainScenery;
      this.#journal.add("faint", `The map is shown without its art. ${explain(error)}`);
    }
  }
}
