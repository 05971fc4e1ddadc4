import * as limits from "./limits.js";
import { distance } from "./world.js";
export function travelTime(length, speed) {
    return length >= speed * 3600 ? 3_600_000 : (length / speed) * 1000;
}
export class Track {
    #passed;
    #ahead = [];
    constructor(position) {
        this.#passed = { at: -Infinity, position };
    }
    get last() {
        return this.#ahead.at(-1) ?? this.#passed;
    }
    at(now) {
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
    walk(now, start, end, to, speed) {
        this.at(now);
        const last = this.last;
        let least = travelTime(distance(last.position, to), speed * limits.catchUp);
        if (least > 2 * (end - start)) {
            least = (end - start) / limits.catchUp;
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
    jump(now, at, to) {
        this.at(now);
        for (const point of [this.#passed, ...this.#ahead]) {
            point.at = Math.min(point.at, at);
        }
        this.#ahead.push({ at, position: this.last.position }, { at, position: to });
    }
    divert(now, to) {
        this.#passed = { at: now, position: this.at(now) };
        this.#ahead = [{ at: now + limits.stepInterval, position: to }];
    }
}
