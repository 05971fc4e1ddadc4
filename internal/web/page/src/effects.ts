import type { Camera } from "./camera.js";
import { outlined } from "./labels.js";
import * as limits from "./limits.js";
import type { Point } from "./sdk.js";
import { hash } from "./text.js";

interface Effect {
  readonly start: number;
  readonly duration: number;
  /** Its progress runs from 0 to 1. */
  readonly draw: (camera: Camera, progress: number) => void;
}

const hues: [RegExp, number][] = [[/fire|flame|burn/i, 22], [/heal|cure|mend/i, 125], [/ice|frost|water/i, 200]];
const flightTime = 220;
/** How far above the ground a spell flies, in tiles. */
const lift = 0.6;

/** What shows for a moment: spells, and changes of health. */
export class Effects {
  #playing: Effect[] = [];

  clear(): void {
    this.#playing = [];
  }

  /** A bolt flies to where the spell is aimed, and bursts. One that is aimed nowhere bursts at its caster. */
  spell(name: string, from: Point, to: Point | undefined, now: number): void {
    const hue = hues.find(([words]) => words.test(name))?.[1] ?? hash(name) % 360;
    if (to) {
      this.#add(now, flightTime, (camera, progress) => {
        for (let i = 7; i >= 0; i--) {
          const along = Math.max(progress - i * 0.035, 0);
          spark(camera, from.x + (to.x - from.x) * along, from.y + (to.y - from.y) * along - lift, 0.42 - i * 0.04, hue, 1 - i / 8);
        }
      });
    }
    this.#add(to ? now + flightTime : now, 650, (camera, progress) => { burst(camera, to ?? from, hue, progress); });
  }

  health({ x, y }: Point, change: number, now: number): void {
    const text = `${change > 0 ? "+" : "−"}${Number(Math.abs(change).toFixed(1))}`;
    this.#add(now, 1100, (camera, progress) => {
      const { context, density } = camera;
      context.globalAlpha = Math.min(1, 3 * (1 - progress));
      context.scale(density, density);
      context.font = "800 17px system-ui, sans-serif";
      outlined(context, text, camera.x(x + 0.7) / density, camera.y(y - 0.6 - progress) / density, change > 0 ? "#9df08a" : "#ff8672");
    });
  }

  draw(camera: Camera, now: number): void {
    this.#playing = this.#playing.filter(({ start, duration }) => now < start + duration);
    for (const { start, duration, draw } of this.#playing.filter((effect) => now >= effect.start)) {
      camera.context.save();
      draw(camera, (now - start) / duration);
      camera.context.restore();
    }
  }

  #add(start: number, duration: number, draw: Effect["draw"]): void {
    this.#playing.push({ start, duration, draw });
    if (this.#playing.length > limits.effectsAtOnce) {
      this.#playing.shift();
    }
  }
}

function spark(camera: Camera, x: number, y: number, size: number, hue: number, heat: number): void {
  const side = size * camera.unit;
  camera.context.fillStyle = `hsl(${hue + heat * 28} 100% ${50 + heat * 30}%)`;
  camera.context.fillRect(camera.x(x) - side / 2, camera.y(y) - side / 2, side, side);
}

function burst(camera: Camera, at: Point, hue: number, progress: number): void {
  const { context } = camera;
  const spread = 1 - (1 - progress) ** 3;
  context.strokeStyle = `hsl(${hue} 100% 65% / ${1 - progress})`;
  context.fillStyle = `hsl(${hue} 100% 60% / ${(1 - progress) / 3})`;
  context.lineWidth = camera.unit / 10;
  camera.oval(at, 1.4 * spread);
  context.fill();
  context.stroke();
  for (let i = 0; i < 24; i++) {
    const [angle, reach] = [i * 2.4, spread * (0.3 + (i % 5) / 5)];
    const rise = lift / 2 + progress * (0.5 + (i % 3) / 2);
    spark(camera, at.x + Math.cos(angle) * reach, at.y + (Math.sin(angle) * reach) / 2 - rise, 0.3 * (1 - progress), hue, (i % 4) / 3);
  }
}
