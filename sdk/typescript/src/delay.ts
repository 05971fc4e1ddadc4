import * as limits from "./limits.js";

/**
 * How late others are played. An adaptive delay rises at once to cover a tick that comes late, and sinks back slowly.
 * It looks at ticks and not at moves, so entities that the server sends less often do not raise it.
 */
export class Delay {
  readonly adaptive: boolean;
  current: number;
  readonly #least: number;
  // When the last tick came, and how late.
  #observed = 0;
  #late = 0;

  constructor(least: number, adaptive: boolean) {
    this.current = this.#least = least;
    this.adaptive = adaptive && least > 0;
  }

  /** Learns from a tick that came so much later than it could have. */
  observe(now: number, late: number): void {
    if (!this.adaptive) {
      return;
    }
    this.current = Math.max(this.current - (now - this.#observed) / limits.delayDecay, this.#least);
    // No delay would hide an outage. The ticks that waited behind its first are each less late.
    const need = late + limits.delayMargin;
    if (late > this.#late && need <= limits.maxAdaptedDelay) {
      this.current = Math.max(this.current, need);
    }
    this.#observed = now;
    this.#late = late;
  }
}
