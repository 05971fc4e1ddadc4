import * as limits from "./limits.js";
export class Bell {
    #waiting = new Set();
    ring() {
        for (const wake of this.#waiting) {
            wake();
        }
    }
    wait(deadline, signal) {
        return new Promise((resolve) => {
            const wake = () => {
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
    async until(holds, deadline, signal) {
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
export function alarm(at, ring) {
    return setTimeout(ring, Math.max(Math.ceil(at - performance.now()), 0));
}
export function timeLimit(deadline, signal) {
    const limit = new AbortController();
    const abort = () => limit.abort();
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
export async function pause(time, signal) {
    if (time > 0) {
        await new Bell().until(() => false, performance.now() + time, signal);
    }
    signal?.throwIfAborted();
}
export class Backoff {
    #ceiling = 0;
    next(first, last) {
        this.#ceiling = Math.min(Math.max(2 * this.#ceiling, first), last);
        return this.#ceiling * (1 - 0.75 * Math.random());
    }
}
export class Absence {
    #spent = 0;
    #backoff = new Backoff();
    get hurried() {
        return this.#spent < limits.hurryTime;
    }
    afterSession(lasted) {
        this.#spent += lasted;
        if (lasted > limits.lastLoginPause) {
            this.#spent = 0;
            this.#backoff = new Backoff();
        }
    }
    next(took, asked) {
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
