import { ClientError, closedError, failure } from "./errors.js";
import * as events from "./events.js";
import { Mirror } from "./mirror.js";
import { closed, Session } from "./session.js";
import { Tickets } from "./tickets.js";
import { Absence, Bell, pause } from "./waiting.js";
import { Walker } from "./walker.js";
const finalRefusals = new Map([
    ["banned", "banned"],
    ["kicked", "kicked"],
    ["replaced", "replaced"],
    ["bad_token", "bad_token"],
    ["wrong_credentials", "bad_token"],
    ["wrong_protocol", "protocol_error"],
]);
export class Presence {
    bell = new Bell();
    mirror;
    tickets;
    walker;
    meter = { roundTrip: 0, resumes: 0, bytesSent: 0, bytesReceived: 0 };
    done;
    session;
    sessions = 0;
    token = "";
    character = { uid: 0, name: "" };
    loginError;
    error;
    #settings;
    #gate;
    #life = new AbortController();
    #entering = false;
    #leaving = false;
    constructor(settings, gate, first) {
        this.#settings = settings;
        this.#gate = gate;
        this.mirror = new Mirror(settings.playoutDelay, settings.adaptivePlayout, settings.holdSteps);
        this.tickets = new Tickets(this.mirror);
        this.walker = new Walker(this.mirror, (event) => this.tickets.send(this.ready(), event), this.bell);
        this.done = this.#run(first);
    }
    get inWorld() {
        return this.mirror.welcomed && !this.#leaving;
    }
    ready() {
        if (this.session && this.inWorld) {
            return this.session;
        }
        throw this.error ?? (this.#leaving ? new ClientError("closed", "the client is closed: it is logging off") : failure("not_in_world"));
    }
    async enter(signal) {
        this.#entering = true;
        this.session?.enter();
        const deadline = performance.now() + this.#settings.timeout;
        if (!(await this.bell.until(() => this.inWorld || !!this.error, deadline, signal))) {
            throw failure("unreachable", "the login worked, but the server did not show the world in time");
        }
        this.ready();
    }
    async leave(wait, signal) {
        const { session } = this;
        if (!this.#leaving) {
            this.#leaving = true;
            this.walker.end("the player logged off");
            session?.send(events.encode(events.logoff(), 0, this.mirror.avatar.generation), true);
        }
        try {
            await this.bell.until(() => !this.session, performance.now() + wait, signal);
        }
        finally {
            this.#life.abort();
            await this.done;
        }
        return session?.confirmed ?? true;
    }
    async #run(first) {
        const { signal } = this.#life;
        const absence = new Absence();
        let ending = closed("logoff", true);
        try {
            for (let next = first;;) {
                const began = performance.now();
                const outcome = "link" in next ? await this.#begin(next).run(signal) : next;
                if (outcome.final || this.#leaving || !("link" in next)) {
                    ending = outcome.final ? outcome : ending;
                    break;
                }
                this.#end(outcome);
                absence.afterSession(performance.now() - began);
                next = await this.#return(next, absence, signal);
            }
        }
        catch (error) {
            if (!signal.aborted) {
                throw error;
            }
        }
        this.error = closedError(ending);
        this.#end(ending);
        return this.error;
    }
    #begin(grant) {
        const { mirror } = this;
        this.session = new Session(grant, this.#settings.WebSocket, {
            record: (now, record) => mirror.read(now, record),
            reply: (now, reply) => this.#reply(now, reply),
            received: (now) => {
                mirror.playout.advance(now);
                this.walker.stride();
                this.bell.ring();
            },
            lastNotice: () => mirror.lastNotice,
        }, this.meter);
        this.sessions++;
        this.token = grant.token;
        this.character = grant.character;
        this.loginError = undefined;
        if (this.#entering) {
            this.session.enter();
        }
        return this.session;
    }
    #reply(now, reply) {
        if (reply.type === "verdict") {
            this.session?.forget(this.tickets.judge(now, reply, this.meter.roundTrip / 2));
        }
        else if (reply.type === "placement") {
            this.mirror.place(now, reply);
        }
        else {
            this.mirror.pace(now, reply.generation, reply.speed);
        }
    }
    #end(ending) {
        const now = performance.now();
        this.session = undefined;
        this.walker.endSession();
        this.mirror.endSession(now);
        this.tickets.abandon(now);
        this.mirror.playout.tell(now, ending);
        this.bell.ring();
    }
    async #return(last, absence, signal) {
        for (let wait = absence.next(0, 0);;) {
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
