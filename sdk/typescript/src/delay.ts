import * as limits from "./limits.js";

/**
 * The playout delay: how long other entities' actions are held back. An adaptive delay rises at once to cover a tick that comes late, and
 * sinks back slowly. It looks at ticks and not at moves, so entities that the server sends less often do not raise it.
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

  /** Learns from a tick's lateness, which counts from the earliest that the tick could have arrived. */
  observe(now: number, late: number): void {
    if (!this.adaptive) {
      return;
    }
    this.current = Math.max(this.current - (now - this.#observed) / limits.delayDecay, this.#least);
    // An outage is too long to hide, so it is ignored. So are the ticks that were queued behind it, which show by each being
    // less late than the one before.
    const need = late + limits.delayMargin;
    if (late > this.#late && need <= limits.maxAdaptedDelay) {
      this.current = Math.max(this.current, need);
    }
    this.#observed = now;
    this.#late = late;
  }
}
