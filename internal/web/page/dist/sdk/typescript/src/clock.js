import * as limits from "./limits.js";
export class Clock {
    interval;
    #tick;
    #time;
    #best;
    #lastBest;
    #windowEnd;
    constructor(now, tick, time, rate) {
        this.interval = 1000 / Math.max(rate, 1);
        this.#tick = tick;
        this.#time = time;
        this.#best = this.#lastBest = now;
        this.#windowEnd = now + limits.clockWindow;
    }
    observe(now, tick) {
        const sample = now - this.#since(tick);
        if (now > this.#windowEnd) {
            this.#lastBest = this.#best;
            this.#best = sample;
            this.#windowEnd = now + limits.clockWindow;
        }
        this.#best = Math.min(this.#best, sample);
    }
    rebase(tick, time) {
        this.#best += this.#since(tick);
        this.#lastBest += this.#since(tick);
        this.#tick = tick;
        this.#time = time;
    }
    arrival(tick) {
        return Math.min(this.#best, this.#lastBest) + this.#since(tick);
    }
    server(now, trip) {
        return this.#time + now - this.arrival(this.#tick) + trip;
    }
    #since(tick) {
        return ((tick - this.#tick) | 0) * this.interval;
    }
}
