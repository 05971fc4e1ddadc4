import { failure } from "./errors.js";
import { encode } from "./events.js";
import * as limits from "./limits.js";
const leavePromptOpen = ["bad_args", "rate_limited", "busy"];
export class Tickets {
    #mirror;
    #open = new Map();
    #lastRef = 0;
    constructor(mirror) {
        this.#mirror = mirror;
    }
    get open() {
        return this.#open.size;
    }
    send(session, event, answers) {
        if (this.#open.size >= limits.maxOpen) {
            throw failure("backed_up");
        }
        const ref = (this.#lastRef + 1) >>> 0 || 1;
        session.send(encode(event, ref, this.#mirror.avatar.generation));
        this.#lastRef = ref;
        const verdict = new Promise((resolve) => {
            this.#open.set(ref, { label: event.label, number: session.sent, answers, resolve });
        });
        return Object.assign(verdict, { ref });
    }
    judge(now, judgement, trip) {
        const { avatar, playout } = this.#mirror;
        const open = this.#open.get(judgement.ref);
        if (!open) {
            return 0;
        }
        this.#open.delete(judgement.ref);
        avatar.judge(now, judgement, trip);
        if (open.answers !== undefined && !leavePromptOpen.includes(judgement.reason)) {
            playout.endPrompt(open.answers);
        }
        const verdict = { ...judgement, event: open.label, position: avatar.entity.position };
        open.resolve(verdict);
        playout.tell(now, verdict);
        return open.number;
    }
    answering(prompt) {
        return [...this.#open.values()].some((open) => open.answers === prompt);
    }
    abandon(now) {
        const detail = "the session ended first: the event may or may not have run";
        for (const ref of this.#open.keys()) {
            this.judge(now, { type: "verdict", ref, tick: 0, accepted: false, reply: undefined, reason: "unknown", detail }, 0);
        }
    }
}
