import * as limits from "./limits.js";

/** Lets calls wait for a change of state. A wait leaves no timer or listener behind. */
export class Bell {
  readonly #waiting = new Set<() => void>();

  ring(): void {
    for (const wake of this.#waiting) {
      wake();
    }
  }

  /** Resolves when the bell rings, the signal aborts or the deadline comes. */
  wait(deadline: number, signal?: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", wake);
        this.#waiting.delete(wake);
        resolve();
      };
      const timer = deadline < Infinity ? alarm(deadline, wake) : undefined;
      signal?.addEventListener("abort", wake);
      this.#waiting.add(wake);
    });
  }

  /** Waits for a condition, and says whether it came before the deadline. It rejects if the signal aborts first. */
  async until(holds: () => boolean, deadline: number, signal?: AbortSignal): Promise<boolean> {
    while (!holds()) {
      signal?.throwIfAborted();
      if (performance.now() >= deadline) {
        return false;
      }
      await this.wait(deadline, signal);
    }
    return true;
  }
}

export type Timer = ReturnType<typeof setTimeout>;

export function alarm(at: number, ring: () => void): Timer {
  return setTimeout(ring, Math.max(Math.ceil(at - performance.now()), 0));
}

/** Returns a signal that aborts at the deadline, or when the given one does. Call `release` once it is of no more use. */
export function timeLimit(deadline: number, signal: AbortSignal | undefined): { signal: AbortSignal; release: () => void } {
  const limit = new AbortController();
  const abort = (): void => limit.abort();
  const timer = alarm(deadline, abort);
  signal?.addEventListener("abort", abort);
  return {
    signal: limit.signal,
    release: () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
    },
  };
}

/** Rejects if the signal aborts. A pause of 0 uses no timer, which a hidden tab would delay. */
export async function pause(time: number, signal?: AbortSignal): Promise<void> {
  if (time > 0) {
    await new Bell().until(() => false, performance.now() + time, signal);
  }
  signal?.throwIfAborted();
}

/** Gives pauses that double, each cut at random by up to three quarters, so that a crowd does not return together. */
export class Backoff {
  #ceiling = 0;

  next(first: number, last: number): number {
    this.#ceiling = Math.min(Math.max(2 * this.#ceiling, first), last);
    return this.#ceiling * (1 - 0.75 * Math.random());
  }
}

/**
 * Paces the logins of a client that has lost its session. Pauses are short at first, since most outages are a restart, and
 * then grow to spare the server.
 */
export class Absence {
  /** The time in tries, pauses and short sessions. */
  #spent = 0;
  #backoff = new Backoff();

  get hurried(): boolean {
    return this.#spent < limits.hurryTime;
  }

  /** Resets the pauses after a long session. A short one counts as part of the same outage. */
  afterSession(lasted: number): void {
    this.#spent += lasted;
    if (lasted > limits.lastLoginPause) {
      this.#spent = 0;
      this.#backoff = new Backoff();
    }
  }

  /** Returns the pause after a try, given how long that took and what the server asked for. */
  next(took: number, asked: number): number {
    this.#spent += took;
    const last = this.hurried ? limits.hurriedLoginPause : limits.lastLoginPause;
    let wait = asked + Math.max(this.#backoff.next(limits.firstLoginPause, last) - took, 0);
    if (this.hurried && asked > 0) {
      wait = last * (1 - Math.random() / 2);
    }
    this.#spent += wait;
    return wait;
  }
}
