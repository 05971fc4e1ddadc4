import * as limits from "./limits.js";
export class Delay {
    adaptive;
    current;
    #least;
    #observed = 0;
    #late = 0;
    constructor(least, adaptive) {
        this.current = this.#least = least;
        this.adaptive = adaptive && least > 0;
    }
    observe(now, late) {
        if (!this.adaptive) {
            return;
        }
        this.current = Math.max(this.current - (now - this.#observed) / limits.delayDecay, this.#least);
        const need = late + limits.delayMargin;
        if (late > this.#late && need <= limits.maxAdaptedDelay) {
            this.current = Math.max(this.current, need);
        }
        this.#observed = now;
        this.#late = late;
    }
}
