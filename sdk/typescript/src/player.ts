import type { Character } from "./account.js";
import type { Client, Stats, Ticket, Wait } from "./client.js";
import { credentialsOf, settingsOf, type Config } from "./config.js";
import { ClientError } from "./errors.js";
import * as events from "./events.js";
import { Gate } from "./gate.js";
import type { Happening, Prompt } from "./happening.js";
import * as limits from "./limits.js";
import { drawn, listed } from "./playout.js";
import { Presence } from "./presence.js";
import type { Entity, Point, Position, World } from "./world.js";

/**
 * Starts a session and keeps it alive, but leaves the player outside the world, so that a game can load first.
 * If the server is full or busy it waits as asked, within the config's `timeout`. The password is not kept.
 */
export async function login(config: Config): Promise<Client> {
  const credentials = credentialsOf(config);
  const settings = settingsOf(config);
  const gate = new Gate(settings, settings.WebSocket === globalThis.WebSocket);
  return new Player(new Presence(settings, gate, await gate.admit(credentials, config.character, settings.timeout, config.signal)));
}

/** Logs in and enters the world. */
export async function connect(config: Config): Promise<Client> {
  const client = await login(config);
  try {
    await client.enter(config);
  } catch (error) {
    void client.close();
    throw error;
  }
  return client;
}

/** Implements the public Client, which documents the methods, on top of a Presence. */
class Player implements Client {
  readonly #presence: Presence;

  constructor(presence: Presence) {
    this.#presence = presence;
  }

  get token(): string {
    return this.#presence.token;
  }

  get character(): Character {
    return this.#presence.character;
  }

  get error(): ClientError | undefined {
    return this.#presence.error;
  }

  get done(): Promise<ClientError> {
    return this.#presence.done;
  }

  enter({ signal }: Wait = {}): Promise<void> {
    return this.#presence.enter(signal);
  }

  async logoff({ signal }: Wait = {}): Promise<void> {
    if (!(await this.#presence.leave(limits.logoffTimeout, signal))) {
      throw new ClientError("unreachable", "the server did not confirm the logoff, and will end the session by itself");
    }
  }

  async close(): Promise<void> {
    await this.#presence.leave(limits.closeTimeout);
  }

  poll(): Happening | undefined {
    return this.#presence.mirror.playout.take(performance.now());
  }

  async next({ signal }: Wait = {}): Promise<Happening> {
    for (const { bell, mirror } = this.#presence; ; await bell.wait(mirror.playout.due, signal)) {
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

  async *[Symbol.asyncIterator](): AsyncIterator<Happening> {
    for (;;) {
      const happening = await this.next().catch(() => undefined); // without a signal, it fails only at the end
      if (!happening) {
        return;
      }
      yield happening;
    }
  }

  world(): World {
    const { zone, avatar, playout } = this.#presence.mirror;
    const now = this.#look();
    return { ...zone, self: drawn(avatar, now), entities: listed(playout.figures, (figure) => drawn(figure, now)) };
  }

  newest(): World {
    const { zone, avatar, entities } = this.#presence.mirror;
    return { ...zone, self: avatar.entity, entities: listed(entities) };
  }

  self(): Entity {
    return drawn(this.#presence.mirror.avatar, performance.now());
  }

  entity(id: number): Entity | undefined {
    const { avatar, playout } = this.#presence.mirror;
    const now = this.#look();
    const figure = id !== 0 && id === avatar.entity.id ? avatar : playout.figures.get(id);
    return figure && drawn(figure, now);
  }

  position(): Position {
    return this.#presence.mirror.avatar.predicted;
  }

  prompt(): Prompt | undefined {
    this.#look();
    const { prompt } = this.#presence.mirror.playout;
    return prompt && !this.#presence.tickets.answering(prompt.id) ? prompt : undefined;
  }

  serverTime(): number | undefined {
    const { mirror, meter } = this.#presence;
    return mirror.clock?.server(performance.now(), meter.roundTrip / 2);
  }

  stats(): Stats {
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

  walkToward(x: number, y: number): void {
    const goal = events.place({ x, y });
    this.#presence.ready();
    this.#presence.walker.start(goal);
  }

  async walkTo(x: number, y: number, { signal }: Wait = {}): Promise<void> {
    signal?.throwIfAborted();
    const goal = events.place({ x, y });
    this.#presence.ready();
    const walk = this.#presence.walker.start(goal);
    try {
      await this.#presence.bell.until(() => walk.ended, Infinity, signal);
    } finally {
      walk.halted = true; // in case the game gave up
    }
    if (walk.short) {
      throw new ClientError("stopped", `the walk ended short: ${walk.short}`);
    }
  }

  halt(): void {
    const { walk } = this.#presence.mirror.avatar;
    if (walk) {
      walk.halted = true;
    }
  }

  walking(): boolean {
    return this.#presence.mirror.avatar.walk !== undefined;
  }

  step(to: Point, stop = false): Ticket {
    const { walker } = this.#presence;
    const ticket = walker.step(performance.now(), events.place(to), stop);
    walker.end("a step was sent");
    return ticket;
  }

  talk(text: string): Ticket {
    return this.#submit(events.talk(text));
  }

  cast(spell: string, target = 0): Ticket {
    return this.#submit(events.cast(spell, target));
  }

  castAt(spell: string, point: Point): Ticket {
    return this.#submit(events.cast(spell, 0, events.place(point)));
  }

  interact(target: number): Ticket {
    return this.#submit(events.interact(target));
  }

  answer(prompt: number, choice: number): Ticket {
    return this.#submit(events.answer(prompt, choice), prompt);
  }

  send(name: string, args?: object): Ticket {
    return this.#submit(events.game(name, args));
  }

  sendOnly(name: string, args?: object): void {
    const event = events.game(name, args);
    const session = this.#presence.ready();
    // After an outage such events would be stale, and would take the room of those that must arrive.
    if (session.connected) {
      session.send(events.encode(event, 0, this.#presence.mirror.avatar.generation));
    }
  }

  #submit(event: events.Event, answers?: number): Ticket {
    return this.#presence.tickets.send(this.#presence.ready(), event, answers);
  }

  /** Brings the playout up to the time that it returns. */
  #look(): number {
    const now = performance.now();
    this.#presence.mirror.playout.advance(now);
    return now;
  }
}
