import type { Ticket } from "./client.js";
import { failure } from "./errors.js";
import { encode, type Event } from "./events.js";
import type { Verdict } from "./happening.js";
import * as limits from "./limits.js";
import type { Mirror } from "./mirror.js";
import type { Judgement } from "./records.js";
import type { Session } from "./session.js";

/** An event that awaits its verdict. */
interface Open {
  readonly label: string;
  /** Its place among the session's events, from 1. */
  readonly number: number;
  /** The prompt that it answers, if any. */
  readonly answers: number | undefined;
  readonly resolve: (verdict: Verdict) => void;
}

/** An answer rejected for one of these never reached its prompt. Any other verdict uses the prompt up. */
const leavePromptOpen = ["bad_args", "rate_limited", "busy"];

/** Gives each event exactly one verdict. */
export class Tickets {
  readonly #mirror: Mirror;
  readonly #open = new Map<number, Open>();
  #lastRef = 0;

  constructor(mirror: Mirror) {
    this.#mirror = mirror;
  }

  get open(): number {
    return this.#open.size;
  }

  send(session: Session, event: Event, answers?: number): Ticket {
    if (this.#open.size >= limits.maxOpen) {
      throw failure("backed_up");
    }
    const ref = (this.#lastRef + 1) >>> 0 || 1;
    session.send(encode(event, ref, this.#mirror.avatar.generation));
    this.#lastRef = ref;
    const verdict = new Promise<Verdict>((resolve) => {
      this.#open.set(ref, { label: event.label, number: session.sent, answers, resolve });
    });
    return Object.assign(verdict, { ref });
  }

  /** Returns the event's number in its session, or 0 if no such event is open. */
  judge(now: number, judgement: Judgement, trip: number): number {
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

  /** Whether an answer to a prompt awaits its verdict. */
  answering(prompt: number): boolean {
    return [...this.#open.values()].some((open) => open.answers === prompt);
  }

  /** Gives every open event its verdict, as its session is over. */
  abandon(now: number): void {
    const detail = "the session ended first: the event may or may not have run";
    for (const ref of this.#open.keys()) {
      this.judge(now, { type: "verdict", ref, tick: 0, accepted: false, reply: undefined, reason: "unknown", detail }, 0);
    }
  }
}
