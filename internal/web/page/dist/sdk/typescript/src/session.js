import { Malformed, Reader, Writer } from "./bytes.js";
import { failure } from "./errors.js";
import * as limits from "./limits.js";
import { Link } from "./link.js";
import { readRecord, readReply } from "./records.js";
import { Backoff, pause } from "./waiting.js";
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
export function closed(reason, final, detail = "") {
    return { type: "closed", reason, detail, final };
}
export class Session {
    grant;
    confirmed = false;
    #WebSocket;
    #receiver;
    #meter;
    #link;
    #ending;
    #heardAt = performance.now();
    #outbox = [];
    #outboxBytes = 0;
    #acked = 0;
    #written = 0;
    #entering = false;
    #enterWritten = false;
    #flushDue = false;
    #replies = 0;
    #ackedAt = -Infinity;
    #unackedBytes = 0;
    constructor(grant, WebSocket, receiver, meter) {
        this.grant = grant;
        this.#link = grant.link;
        this.#WebSocket = WebSocket;
        this.#receiver = receiver;
        this.#meter = meter;
    }
    get connected() {
        return this.#link !== undefined;
    }
    async run(signal) {
        const hangUp = () => this.#link?.close();
        signal.addEventListener("abort", hangUp);
        let backoff = new Backoff();
        try {
            for (let link = this.#link; link && !signal.aborted;) {
                const began = performance.now();
                await this.#serve(link);
                const steady = performance.now() - began > limits.lastResumePause || link === this.grant.link;
                backoff = steady ? new Backoff() : backoff;
                link = this.#link = this.#ending ? undefined : await this.#resume(steady, backoff, signal);
            }
        }
        finally {
            signal.removeEventListener("abort", hangUp);
            hangUp();
        }
        return this.#ending ?? closed("timeout", false);
    }
    enter() {
        this.#entering = true;
        this.#flushSoon();
    }
    send(event, last = false) {
        if (!last && this.#outboxBytes + event.length > limits.maxUnacked) {
            throw failure("backed_up");
        }
        this.#outbox.push(event);
        this.#outboxBytes += event.length;
        this.#flushSoon();
    }
    get sent() {
        return this.#acked + this.#outbox.length;
    }
    forget(count) {
        for (const event of this.#outbox.splice(0, Math.max(count - this.#acked, 0))) {
            this.#outboxBytes -= event.length;
            this.#acked++;
            this.#written--;
        }
    }
    async #serve(link) {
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
    async #resume(atOnce, backoff, signal) {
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
    #receive(message) {
        const now = (this.#heardAt = performance.now());
        this.#meter.bytesReceived += message.length;
        try {
            for (const parts = new Reader(message); parts.left > 0 && !this.#ending;) {
                this.#take(now, parts.u8(), new Reader(parts.sized()));
            }
        }
        catch (error) {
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
    #take(now, kind, r) {
        if (kind === Part.reply) {
            this.#replies++;
            this.#unackedBytes += r.left;
            const reply = readReply(r);
            if (reply) {
                this.#receiver.reply(now, reply);
            }
        }
        else if (kind === Part.ack) {
            this.forget(r.uint(this.#acked + this.#written));
        }
        else if (kind === Part.pong) {
            const sample = (stamp(now) - r.uint()) >>> 0;
            const { roundTrip } = this.#meter;
            this.#meter.roundTrip = roundTrip ? roundTrip + (sample / 10 - roundTrip) / 8 : sample / 10;
        }
        else if (kind === Part.closed) {
            this.#closeAs(r.u8(), r.text());
        }
        else {
            const record = readRecord(kind, r);
            if (record) {
                this.#receiver.record(now, record);
            }
        }
    }
    #closeAs(code, detail) {
        this.confirmed ||= !this.#ending;
        this.#ending ??= closed(reasons.get(code) ?? `reason ${code}`, code < 128, detail);
    }
    #flushSoon() {
        if (!this.#flushDue) {
            this.#flushDue = true;
            queueMicrotask(() => {
                this.#flushDue = false;
                this.#flush();
            });
        }
    }
    #flush() {
        const link = this.#link;
        if (!link || this.#ending) {
            return;
        }
        let message = new Writer();
        const write = () => {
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
function stamp(now) {
    return (now * 10) >>> 0;
}
