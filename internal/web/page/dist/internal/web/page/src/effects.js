import { outlined } from "./labels.js";
import * as limits from "./limits.js";
import { hash } from "./text.js";
const hues = [[/fire|flame|burn/i, 22], [/heal|cure|mend/i, 125], [/ice|frost|water/i, 200]];
const flightTime = 220;
const lift = 0.6;
export class Effects {
    #playing = [];
    clear() {
        this.#playing = [];
    }
    spell(name, from, to, now) {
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
    health({ x, y }, change, now) {
        const text = `${change > 0 ? "+" : "−"}${Number(Math.abs(change).toFixed(1))}`;
        this.#add(now, 1100, (camera, progress) => {
            const { context, density } = camera;
            context.globalAlpha = Math.min(1, 3 * (1 - progress));
            context.scale(density, density);
            context.font = "800 17px system-ui, sans-serif";
            outlined(context, text, camera.x(x + 0.7) / density, camera.y(y - 0.6 - progress) / density, change > 0 ? "#9df08a" : "#ff8672");
        });
    }
    draw(camera, now) {
        this.#playing = this.#playing.filter(({ start, duration }) => now < start + duration);
        for (const { start, duration, draw } of this.#playing.filter((effect) => now >= effect.start)) {
            camera.context.save();
            draw(camera, (now - start) / duration);
            camera.context.restore();
        }
    }
    #add(start, duration, draw) {
        this.#playing.push({ start, duration, draw });
        if (this.#playing.length > limits.effectsAtOnce) {
            this.#playing.shift();
        }
    }
}
function spark(camera, x, y, size, hue, heat) {
    const side = size * camera.unit;
    camera.context.fillStyle = `hsl(${hue + heat * 28} 100% ${50 + heat * 30}%)`;
    camera.context.fillRect(camera.x(x) - side / 2, camera.y(y) - side / 2, side, side);
}
function burst(camera, at, hue, progress) {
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
