import type { Character } from "./account.js";
import type { Settings } from "./config.js";
import { ClientError, closedError, failure } from "./errors.js";
import * as events from "./events.js";
import type { Gate, Grant } from "./gate.js";
import type { Closed } from "./happening.js";
import { Mirror } from "./mirror.js";
import type { Reply } from "./records.js";
import { closed, Session, type Meter } from "./session.js";
import { Tickets } from "./tickets.js";
import { Absence, Bell, pause } from "./waiting.js";
import { Walker } from "./walker.js";

/** The refusals after which no return can succeed, and the reasons that they give. */
const finalRefusals = new Map([
  ["banned", "banned"],
  ["kicked", "kicked"],
  ["replaced", "replaced"],
  ["bad_token", "bad_token"],
  ["wrong_credentials", "bad_token"],
  ["wrong_protocol", "protocol_error"],
]);

/** Keeps the player in the world, with one session after another, until one ends for good. It owns all of a client's state. */
export class Presence {
  /** Rings whenever the state may have changed. */
  readonly bell = new Bell();
  readonly mirror: Mirror;
  readonly tickets: Tickets;
  readonly walker: Walker;
  readonly meter: Meter = { roundTrip: 0, resumes: 0, bytesSent: 0, bytesReceived: 0 };
  readonly done: Promise<ClientError>;
  /** Undefined between sessions. */
  session: Session | undefined;
  sessions = 0;
  token = "";
  character: Character = { uid: 0, name: "" };
  loginError: ClientError | undefined;
  /** Why the client has closed for good. */
  error: ClientError | undefined;
  readonly #settings: Settings;
  readonly #gate: Gate;
  readonly #life = new AbortController();
  #entering = false;
  #leaving = false;

  constructor(settings: Settings, gate: Gate, first: Grant) {
    this.#settings = settings;
    this.#gate = gate;
    this.mirror = new Mirror(settings.playoutDelay, settings.adaptivePlayout, settings.holdSteps);
    this.tickets = new Tickets(this.mirror);
    this.walker = new Walker(this.mirror, (event) => this.tickets.send(this.ready(), event), this.bell);
    this.done = this.#run(first);
  }

  get inWorld(): boolean {
    return this.mirror.welcomed && !this.#leaving;
  }

  /** Returns the session, or throws why nothing can be sent. */
  ready(): Session {
    if (this.session && this.inWorld) {
      return this.session;
    }
    throw this.error ?? (this.#leaving ? new ClientError("closed", "the client is closed: it is logging off") : failure("not_in_world"));
  }

  async enter(signal: AbortSignal | undefined): Promise<void> {
    this.#entering = true;
    this.session?.enter();
    const deadline = performance.now() + this.#settings.timeout;
    if (!(await this.bell.until(() => this.inWorld || !!this.error, deadline, signal))) {
      throw failure("unreachable", "the login worked, but the server did not show the world in time");
    }
    this.ready();
  }

  /** Logs off, and says whether the server confirmed that within the wait. Either way the client is closed. */
  async leave(wait: number, signal?: AbortSignal): Promise<boolean> {
    const { session } = this;
    if (!this.#leaving) {
      this.#leaving = true;
      this.walker.end("the player logged off");
      session?.send(events.encode(events.logoff(), 0, this.mirror.avatar.generation), true);
    }
    try {
      await this.bell.until(() => !this.session, performance.now() + wait, signal);
    } finally {
      this.#life.abort();
      await this.done;
    }
    return session?.confirmed ?? true;
  }

  async #run(first: Grant): Promise<ClientError> {
    const { signal } = this.#life;
    const absence = new Absence();
    let ending = closed("logoff", true);
    try {
      for (let next: Grant | Closed = first; ; ) {
        const began = performance.now();
        const outcome: Closed = "link" in next ? await this.#begin(next).run(signal) : next;
        if (outcome.final || this.#leaving || !("link" in next)) {
          ending = outcome.final ? outcome : ending;
          break;
        }
        this.#end(outcome);
        absence.afterSession(performance.now() - began);
        next = await this.#return(next, absence, signal);
      }
    } catch (error) {
      if (!signal.aborted) {
        throw error;
      }
    }
    this.error = closedError(ending);
    this.#end(ending);
    return this.error;
  }

  #begin(grant: Grant): Session {
    const { mirror } = this;
    this.session = new Session(
      grant,
      this.#settings.WebSocket,
      {
        record: (now, record) => mirror.read(now, record),
        reply: (now, reply) => this.#reply(now, reply),
        received: (now) => {
          mirror.playout.advance(now);
          this.walker.stride();
          this.bell.ring();
        },
        lastNotice: () => mirror.lastNotice,
      },
      this.meter,
    );
    this.sessions++;
    this.token = grant.token;
    this.character = grant.character;
    this.loginError = undefined;
    if (this.#entering) {
      this.session.enter();
    }
    return this.session;
  }

  #reply(now: number, reply: Reply): void {
    if (reply.type === "verdict") {
      // A verdict shows that the server has every event up to its own, sooner than an ACK may.
      this.session?.forget(this.tickets.judge(now, reply, this.meter.roundTrip / 2));
    } else if (reply.type === "placement") {
      this.mirror.place(now, reply);
    } else {
      this.mirror.pace(now, reply.generation, reply.speed);
    }
  }

  /** Tells the game that a session, or the wait for one, is over. */
  #end(ending: Closed): void {
    const now = performance.now();
    this.session = undefined;
    this.walker.endSession();
    this.mirror.endSession(now);
    this.tickets.abandon(now);
    this.mirror.playout.tell(now, ending);
    this.bell.ring();
  }

  /**
   * Logs in by token until that works, or says why it never will. It names the login that it returns to,
   * so that the server can refuse a client that was kicked or replaced while it was cut off.
   */
  async #return(last: Grant, absence: Absence, signal: AbortSignal): Promise<Grant | Closed> {
    for (let wait = absence.next(0, 0); ; ) {
      await pause(wait, signal);
      const began = performance.now();
      const outcome = await this.#gate.return(last, absence.hurried, signal);
      if ("link" in outcome) {
        return outcome;
      }
      const reason = finalRefusals.get(outcome.code ?? "");
      if (reason) {
        return closed(reason, true, outcome.reason);
      }
      this.loginError = outcome.error;
      wait = absence.next(performance.now() - began, outcome.retryAfter ?? 0);
    }
  }
}
