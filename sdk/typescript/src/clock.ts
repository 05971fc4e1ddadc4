import * as limits from "./limits.js";

/** Relates the server's ticks to local time. The network only adds delay, so the tick that arrived soonest is the best guide. */
export class Clock {
  /** The length of a tick. */
  readonly interval: number;
  #tick: number;
  /** The server's time at that tick. */
  #time: number;
  // The earliest local time at which that tick could have arrived, by the samples
  // of this window and of the last. Older ones are let go, since routes change and clocks drift.
  #best: number;
  #lastBest: number;
  #windowEnd: number;

  constructor(now: number, tick: number, time: number, rate: number) {
    this.interval = 1000 / Math.max(rate, 1);
    this.#tick = tick;
    this.#time = time;
    this.#best = this.#lastBest = now;
    this.#windowEnd = now + limits.clockWindow;
  }

  /** Learns from a tick that has just arrived. */
  observe(now: number, tick: number): void {
    const sample = now - this.#since(tick);
    if (now > this.#windowEnd) {
      this.#lastBest = this.#best;
      this.#best = sample;
      this.#windowEnd = now + limits.clockWindow;
    }
    this.#best = Math.min(this.#best, sample);
  }

  /** Takes a newer reading of the server's time, and keeps the samples. */
  rebase(tick: number, time: number): void {
    this.#best += this.#since(tick);
    this.#lastBest += this.#since(tick);
    this.#tick = tick;
    this.#time = time;
  }

  /** When a tick would arrive if nothing held it up. */
  arrival(tick: number): number {
    return Math.min(this.#best, this.#lastBest) + this.#since(tick);
  }

  /** The server's time, given the one-way latency. */
  server(now: number, trip: number): number {
    return this.#time + now - this.arrival(this.#tick) + trip;
  }

  #since(tick: number): number {
    return ((tick - this.#tick) | 0) * this.interval;
  }
}
