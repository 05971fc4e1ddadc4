import { Malformed, Reader, Writer } from "./bytes.js";
import type { SocketClass } from "./config.js";
import { failure } from "./errors.js";
import type { Grant } from "./gate.js";
import type { Closed } from "./happening.js";
import * as limits from "./limits.js";
import { Link } from "./link.js";
import { readRecord, readReply, type Reply, type WorldRecord } from "./records.js";
import { Backoff, pause } from "./waiting.js";

/** The kinds of part beyond the world's records. */
const Part = { event: 64, reply: 64, enter: 65, ack: 66, ping: 67, pong: 68, closed: 69 };

const reasons = new Map([
  [1, "logoff"],
  [2, "replaced"],
  [3, "kicked"],
  [4, "banned"],
  [5, "protocol_error"],
  [128, "timeout"],
  [129, "restart"],
  [130, "overloaded"],
]);

export function closed(reason: string, final: boolean, detail = ""): Closed {
  return { type: "closed", reason, detail, final };
}

/** The totals over all of a client's sessions. */
export interface Meter {
  roundTrip: number;
  resumes: number;
  bytesSent: number;
  bytesReceived: number;
}

/** Takes what a session receives. */
export interface Receiver {
  record(now: number, record: WorldRecord): void;
  reply(now: number, reply: Reply): void;
  /** Follows each message. */
  received(now: number): void;
  lastNotice(): number;
}

/**
 * One login's stream of events and replies, across any number of connections.
 *
 * While a connection is well, only arriving messages and the game's calls make it send.
 * No timer does, so a hidden tab, whose timers may run once a minute, stays logged in.
 */
export class Session {
  readonly grant: Grant;
  /** The server has said that the session is over. */
  confirmed = false;
  readonly #WebSocket: SocketClass;
  readonly #receiver: Receiver;
  readonly #meter: Meter;
  #link: Link | undefined;
  #ending: Closed | undefined;
  #heardAt = performance.now();

  /** The events after the first #acked, which a new connection may need again. The first #written of them are on this one. */
  readonly #outbox: Uint8Array[] = [];
  #outboxBytes = 0;
  #acked = 0;
  #written = 0;
  #entering = false;
  #enterWritten = false;
  #flushDue = false;

  #replies = 0;
  #ackedAt = -Infinity;
  /** The bytes of replies since the last ACK. The server keeps only so many. */
  #unackedBytes = 0;

  constructor(grant: Grant, WebSocket: SocketClass, receiver: Receiver, meter: Meter) {
    this.grant = grant;
    this.#link = grant.link;
    this.#WebSocket = WebSocket;
    this.#receiver = receiver;
    this.#meter = meter;
  }

  get connected(): boolean {
    return this.#link !== undefined;
  }

  /** Plays the session to its end. It rejects if the signal aborts first. */
  async run(signal: AbortSignal): Promise<Closed> {
    const hangUp = (): void => this.#link?.close();
    signal.addEventListener("abort", hangUp);
    let backoff = new Backoff();
    try {
      for (let link = this.#link; link && !signal.aborted; ) {
        const began = performance.now();
        await this.#serve(link);
        // After a steady connection the first try is made at once.
        const steady = performance.now() - began > limits.lastResumePause || link === this.grant.link;
        backoff = steady ? new Backoff() : backoff;
        link = this.#link = this.#ending ? undefined : await this.#resume(steady, backoff, signal);
      }
    } finally {
      signal.removeEventListener("abort", hangUp);
      hangUp();
    }
    return this.#ending ?? closed("timeout", false);
  }

  enter(): void {
    this.#entering = true;
    this.#flushSoon();
  }

  /** Queues an event. Only a logoff may pass the limit. */
  send(event: Uint8Array, last = false): void {
    if (!last && this.#outboxBytes + event.length > limits.maxUnacked) {
      throw failure("backed_up");
    }
    this.#outbox.push(event);
    this.#outboxBytes += event.length;
    this.#flushSoon();
  }

  /** How many events the session has been given. */
  get sent(): number {
    return this.#acked + this.#outbox.length;
  }

  /** Forgets the events that the server is known to have. */
  forget(count: number): void {
    for (const event of this.#outbox.splice(0, Math.max(count - this.#acked, 0))) {
      this.#outboxBytes -= event.length;
      this.#acked++;
      this.#written--;
    }
  }

  async #serve(link: Link): Promise<void> {
    this.#written = 0;
    this.#enterWritten = false;
    this.#flush();
    await link.serve((message) => this.#receive(message));
    this.#link = undefined;
    const reason = (link.loss?.code ?? 0) - 4000;
    if (reason >= 1 && reason <= 255) {
      this.#closeAs(reason, "");
    }
  }

  /** Connects again while the server may still keep the session. It tries once however late it is, as timers can be slow. */
  async #resume(atOnce: boolean, backoff: Backoff, signal: AbortSignal): Promise<Link | undefined> {
    const { url, session, secret, timeout } = this.grant;
    const request = { session, secret, replies: this.#replies, notice: this.#receiver.lastNotice() };
    const deadline = this.#heardAt + timeout;
    for (let first = true; first || performance.now() < deadline; first = false) {
      await pause(first && atOnce ? 0 : backoff.next(limits.firstResumePause, limits.lastResumePause), signal);
      const link = new Link(this.#WebSocket, url);
      const answer = await link.ask(request, limits.resumeWait, limits.resumeWait, first ? Infinity : deadline, signal);
      if (typeof answer?.events === "number") {
        if (answer.events < this.#acked || answer.events > this.sent) {
          link.close();
          this.#ending = closed("protocol_error", true, "the server miscounts the events that it has");
          break;
        }
        this.forget(answer.events);
        this.#heardAt = performance.now();
        this.#meter.resumes++;
        return link;
      }
      link.close();
      if (answer?.error === "no_session") {
        this.#ending = closed("refused", false, "the server no longer knows the session");
        break;
      }
    }
    return undefined;
  }

  #receive(message: Uint8Array): void {
    const now = (this.#heardAt = performance.now());
    this.#meter.bytesReceived += message.length;
    try {
      for (const parts = new Reader(message); parts.left > 0 && !this.#ending; ) {
        this.#take(now, parts.u8(), new Reader(parts.sized()));
      }
    } catch (error) {
      if (!(error instanceof Malformed)) {
        throw error;
      }
      this.#ending = closed("protocol_error", true, `the server's message is malformed: ${error.message}`);
    }
    if (this.#ending) {
      this.#link?.close();
    }
    this.#receiver.received(now);
    this.#flush();
  }

  #take(now: number, kind: number, r: Reader): void {
    if (kind === Part.reply) {
      this.#replies++;
      this.#unackedBytes += r.left;
      const reply = readReply(r);
      if (reply) {
        this.#receiver.reply(now, reply);
      }
    } else if (kind === Part.ack) {
      this.forget(r.uint(this.#acked + this.#written));
    } else if (kind === Part.pong) {
      const sample = (stamp(now) - r.uint()) >>> 0;
      const { roundTrip } = this.#meter;
      this.#meter.roundTrip = roundTrip ? roundTrip + (sample / 10 - roundTrip) / 8 : sample / 10;
    } else if (kind === Part.closed) {
      this.#closeAs(r.u8(), r.text());
    } else {
      const record = readRecord(kind, r);
      if (record) {
        this.#receiver.record(now, record);
      }
    }
  }

  #closeAs(code: number, detail: string): void {
    this.confirmed ||= !this.#ending;
    this.#ending ??= closed(reasons.get(code) ?? `reason ${code}`, code < 128, detail);
  }

  /** Lets all that the game sends in one go share a message. */
  #flushSoon(): void {
    if (!this.#flushDue) {
      this.#flushDue = true;
      queueMicrotask(() => {
        this.#flushDue = false;
        this.#flush();
      });
    }
  }

  #flush(): void {
    const link = this.#link;
    if (!link || this.#ending) {
      return;
    }
    let message = new Writer();
    const write = (): void => {
      this.#meter.bytesSent += message.length;
      link.send(message.bytes().buffer);
      message = new Writer();
    };
    const now = performance.now();
    if (now - this.#ackedAt >= limits.ackInterval || this.#unackedBytes > limits.messageSize) {
      message.u8(Part.ack).sized(new Writer().uint(this.#replies).bytes());
      message.u8(Part.ping).sized(new Writer().uint(stamp(now)).bytes());
      this.#ackedAt = now;
      this.#unackedBytes = 0;
    }
    if (this.#entering && !this.#enterWritten) {
      message.u8(Part.enter).uint(0);
      this.#enterWritten = true;
    }
    for (const event of this.#outbox.slice(this.#written)) {
      if (message.length + event.length > limits.messageSize) {
        write();
      }
      message.u8(Part.event).sized(event);
      this.#written++;
    }
    if (message.length > 0) {
      write();
    }
  }
}

/** The number in a PING: the time in tenths of a millisecond, so that the PONG tells the round trip. */
function stamp(now: number): number {
  return (now * 10) >>> 0;
}
