import { credentialsOf, settingsOf } from "./config.js";
import { ClientError } from "./errors.js";
import * as events from "./events.js";
import { Gate } from "./gate.js";
import * as limits from "./limits.js";
import { drawn, listed } from "./playout.js";
import { Presence } from "./presence.js";
export async function login(config) {
    const credentials = credentialsOf(config);
    const settings = settingsOf(config);
    const gate = new Gate(settings, settings.WebSocket === globalThis.WebSocket);
    return new Player(new Presence(settings, gate, await gate.admit(credentials, config.character, settings.timeout, config.signal)));
}
export async function connect(config) {
    const client = await login(config);
    try {
        await client.enter(config);
    }
    catch (error) {
        void client.close();
        throw error;
    }
    return client;
}
class Player {
    #presence;
    constructor(presence) {
        this.#presence = presence;
    }
    get token() {
        return this.#presence.token;
    }
    get character() {
        return this.#presence.character;
    }
    get error() {
        return this.#presence.error;
    }
    get done() {
        return this.#presence.done;
    }
    enter({ signal } = {}) {
        return this.#presence.enter(signal);
    }
    async logoff({ signal } = {}) {
        if (!(await this.#presence.leave(limits.logoffTimeout, signal))) {
            throw new ClientError("unreachable", "the server did not confirm the logoff, and will end the session by itself");
        }
    }
    async close() {
        await this.#presence.leave(limits.closeTimeout);
    }
    poll() {
        return this.#presence.mirror.playout.take(performance.now());
    }
    async next({ signal } = {}) {
        for (const { bell, mirror } = this.#presence;; await bell.wait(mirror.playout.due, signal)) {
            signal?.throwIfAborted();
            const happening = this.poll();
            if (happening) {
                return happening;
            }
            if (this.error) {
                throw this.error;
            }
        }
    }
    async *[Symbol.asyncIterator]() {
        for (;;) {
            const happening = await this.next().catch(() => undefined);
            if (!happening) {
                return;
            }
            yield happening;
        }
    }
    world() {
        const { zone, avatar, playout } = this.#presence.mirror;
        const now = this.#look();
        return { ...zone, self: drawn(avatar, now), entities: listed(playout.figures, (figure) => drawn(figure, now)) };
    }
    newest() {
        const { zone, avatar, entities } = this.#presence.mirror;
        return { ...zone, self: avatar.entity, entities: listed(entities) };
    }
    self() {
        return drawn(this.#presence.mirror.avatar, performance.now());
    }
    entity(id) {
        const { avatar, playout } = this.#presence.mirror;
        const now = this.#look();
        const figure = id !== 0 && id === avatar.entity.id ? avatar : playout.figures.get(id);
        return figure && drawn(figure, now);
    }
    position() {
        return this.#presence.mirror.avatar.predicted;
    }
    prompt() {
        this.#look();
        const { prompt } = this.#presence.mirror.playout;
        return prompt && !this.#presence.tickets.answering(prompt.id) ? prompt : undefined;
    }
    serverTime() {
        const { mirror, meter } = this.#presence;
        return mirror.clock?.server(performance.now(), meter.roundTrip / 2);
    }
    stats() {
        const { meter, inWorld, session, sessions, tickets, mirror, loginError } = this.#presence;
        return {
            ...meter,
            inWorld,
            connected: session?.connected ?? false,
            openEvents: tickets.open,
            sessions,
            queueOverflows: mirror.playout.overflows,
            lateSteps: mirror.avatar.lateSteps,
            loginError,
        };
    }
    walkToward(x, y) {
        const goal = events.place({ x, y });
        this.#presence.ready();
        this.#presence.walker.start(goal);
    }
    async walkTo(x, y, { signal } = {}) {
        signal?.throwIfAborted();
        const goal = events.place({ x, y });
        this.#presence.ready();
        const walk = this.#presence.walker.start(goal);
        try {
            await this.#presence.bell.until(() => walk.ended, Infinity, signal);
        }
        finally {
            walk.halted = true;
        }
        if (walk.short) {
            throw new ClientError("stopped", `the walk ended short: ${walk.short}`);
        }
    }
    halt() {
        const { walk } = this.#presence.mirror.avatar;
        if (walk) {
            walk.halted = true;
        }
    }
    walking() {
        return this.#presence.mirror.avatar.walk !== undefined;
    }
    step(to, stop = false) {
        const { walker } = this.#presence;
        const ticket = walker.step(performance.now(), events.place(to), stop);
        walker.end("a step was sent");
        return ticket;
    }
    talk(text) {
        return this.#submit(events.talk(text));
    }
    cast(spell, target = 0) {
        return this.#submit(events.cast(spell, target));
    }
    castAt(spell, point) {
        return this.#submit(events.cast(spell, 0, events.place(point)));
    }
    interact(target) {
        return this.#submit(events.interact(target));
    }
    answer(prompt, choice) {
        return this.#submit(events.answer(prompt, choice), prompt);
    }
    send(name, args) {
        return this.#submit(events.game(name, args));
    }
    sendOnly(name, args) {
        const event = events.game(name, args);
        const session = this.#presence.ready();
        if (session.connected) {
            session.send(events.encode(event, 0, this.#presence.mirror.avatar.generation));
        }
    }
    #submit(event, answers) {
        return this.#presence.tickets.send(this.#presence.ready(), event, answers);
    }
    #look() {
        const now = performance.now();
        this.#presence.mirror.playout.advance(now);
        return now;
    }
}
