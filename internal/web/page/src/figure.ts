import type { Camera } from "./camera.js";
import { distance, type Entity } from "./sdk.js";
import { hash } from "./text.js";
import { healthOf, isPlayer, textOf } from "./values.js";

/** Each row of figures.png has four steps facing down, four facing right and four facing up. */
const sheet = Object.assign(new Image(), { src: "figures.png" });
const [cell, feet, pixelsToTile] = [32, 27, 16];

/** The rows of figures.png, with each figure's height in pixels. Players get one of the first eight. */
const looks = Object.entries({
  squire: 21, ranger: 21, wizard: 25, nomad: 21, bard: 21, hunter: 23, dancer: 23, noble: 21,
  blacksmith: 20, elder: 23, guard: 24, wolf: 17, direwolf: 21, dummy: 24, signpost: 19, loot: 10, chest: 11,
  skeleton: 23, lever: 13, stairs: 17,
});
const playerLooks = 8;
const tokenHeight = 15;

/** Returns a row of the sheet, or -1 if there is none for the entity. */
function rowOf(entity: Entity): number {
  const named = (name: string): number => looks.findIndex(([look]) => look === name);
  const chosen = named(textOf(entity.properties.look));
  if (chosen >= 0) {
    return chosen;
  }
  return isPlayer(entity) ? hash(entity.name) % playerLooks : named(entity.kind);
}

/** An entity as it is drawn, and what is remembered of it from one frame to the next. */
export class Figure {
  entity: Entity;
  speech = { text: "", until: 0 };
  #row = -1;
  #facing = 90;
  #movedAt = -Infinity;

  constructor(entity: Entity) {
    this.entity = entity;
    this.update(entity, 0);
  }

  /** In tiles. */
  get height(): number {
    return (looks[this.#row]?.[1] ?? tokenHeight) / pixelsToTile;
  }

  update(entity: Entity, now: number): void {
    const [from, to] = [this.entity.position, entity.position];
    if (distance(from, to) > 0.001) {
      this.#movedAt = now;
    }
    // Whoever has never turned faces along x, but looks better facing the player.
    if (this.#movedAt === now || to.facing !== 0) {
      this.#facing = to.facing;
    }
    this.entity = entity;
    this.#row = rowOf(entity);
  }

  draw(camera: Camera, now: number): void {
    const { context } = camera;
    const { position } = this.entity;
    const step = now - this.#movedAt < 120 ? Math.floor(now / 120) % 4 : 0;
    context.save();
    context.fillStyle = "#1f243c50";
    camera.oval(position, 0.42);
    context.fill();
    context.translate(camera.x(position.x), camera.y(position.y));
    context.scale(camera.unit / pixelsToTile, camera.unit / pixelsToTile);
    context.imageSmoothingEnabled = false;
    if ((healthOf(this.entity)?.hp ?? 1) <= 0) {
      context.transform(0, 1, -1, 0, -9, -3); // lies down
    }
    if (this.#row < 0) {
      drawToken(context, this.entity, step);
    } else if (sheet.naturalWidth > 0) {
      this.#drawLook(context, step);
    }
    context.restore();
  }

  #drawLook(context: CanvasRenderingContext2D, step: number): void {
    const angle = (this.#facing * Math.PI) / 180;
    const sideways = Math.abs(Math.cos(angle)) > 0.6; // so that a diagonal walk does not flicker between two views
    const upOrDown = Math.sin(angle) > 0 ? 0 : 8;
    context.scale(sideways && Math.cos(angle) < 0 ? -1 : 1, 1);
    context.drawImage(sheet, ((sideways ? 4 : upOrDown) + step) * cell, this.#row * cell, cell, cell, -cell / 2, -feet, cell, cell);
  }
}

/** Draws an NPC that has no look as a playing piece: its kind's colour, with its glyph or initial. */
function drawToken(context: CanvasRenderingContext2D, { kind, name, properties }: Entity, step: number): void {
  const hue = hash(kind) % 360;
  const [letter = "?"] = textOf(properties.glyph) || (name || kind).toUpperCase();
  context.translate(0, -(step % 2));
  context.beginPath();
  context.roundRect(-6.5, -14, 13, 14, [6.5, 6.5, 3, 3]);
  const shading = context.createLinearGradient(-4, -14, 4, 0);
  shading.addColorStop(0, `hsl(${hue} 70% 78%)`);
  shading.addColorStop(1, `hsl(${hue} 55% 56%)`);
  context.fillStyle = shading;
  context.fill();
  context.lineWidth = 1;
  context.strokeStyle = context.fillStyle = `hsl(${hue} 45% 16%)`;
  context.stroke();
  context.font = "700 9px system-ui, sans-serif";
  context.textAlign = "center";
  context.fillText(letter, 0, -3.5, 11);
}
