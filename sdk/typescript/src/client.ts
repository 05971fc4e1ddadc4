import type { Character } from "./account.js";
import type { ClientError } from "./errors.js";
import type { Happening, Prompt, Verdict } from "./happening.js";
import type { Entity, Point, Position, World } from "./world.js";

/** The options of a call that waits. A signal lets a game cancel the call, which then rejects with the signal's reason. */
export interface Wait {
  readonly signal?: AbortSignal | undefined;
}

/**
 * The promise of an event's one verdict. It never rejects, and the verdict also
 * comes as a happening, so a game may ignore it.
 */
export interface Ticket extends Promise<Verdict> {
  /** The event's number, which its verdict repeats. */
  readonly ref: number;
}

/** The figures of one moment. The counts are totals over all sessions. */
export interface Stats {
  /** Events can be sent. */
  readonly inWorld: boolean;
  /** False between sessions, and while a cut connection is being resumed. */
  readonly connected: boolean;
  /** Smoothed, in milliseconds. */
  readonly roundTrip: number;
  /** Events that await a verdict. */
  readonly openEvents: number;
  readonly sessions: number;
  /** Cut connections that were resumed. */
  readonly resumes: number;
  readonly bytesSent: number;
  readonly bytesReceived: number;
  /** How often the game fell behind and got a `refresh`. */
  readonly queueOverflows: number;
  /** Steps that were held, and confirmed too late to draw on time. */
  readonly lateSteps: number;
  /** Why the last attempt to log in again failed, until one succeeds. */
  readonly loginError: ClientError | undefined;
}

/**
 * Connects one player to a world, and logs in again by itself when a session is lost.
 *
 * A method that sends an event throws a {@link ClientError} at once if the event cannot be sent: `bad_event`,
 * `not_in_world`, `backed_up` or `closed`.
 */
export interface Client {
  /** The login token. Given as the config's `token`, it logs this player in again without the password. Keep it as secret as a password. */
  readonly token: string;
  /** The `uid` and `name` of the character being played. They are 0 and empty if the server is too old to send them. */
  readonly character: Character;
  /** Undefined until the client has closed for good, and then of kind `closed`, with the cause. */
  readonly error: ClientError | undefined;
  /** Resolves, with {@link error}, once the client has closed for good. */
  readonly done: Promise<ClientError>;

  /**
   * Puts the player in the world after `login`, and resolves once they see it. It waits for
   * the config's `timeout`. After a failure the client keeps trying, until it is closed.
   */
  enter(wait?: Wait): Promise<void>;
  /**
   * Delivers the events already sent, waits for their verdicts, and leaves. It rejects if the
   * server has not confirmed that in 8 s. Either way the client is closed.
   */
  logoff(wait?: Wait): Promise<void>;
  /** Like {@link logoff}, but waits at most 2 s. It never rejects, and may be called more than once. */
  close(): Promise<void>;

  /** Takes the next happening, if one is due. */
  poll(): Happening | undefined;
  /** Waits for the next happening. It rejects as `closed` once the final `closed` has been taken. */
  next(wait?: Wait): Promise<Happening>;
  /** Yields each happening in turn, through the final `closed`. */
  [Symbol.asyncIterator](): AsyncIterator<Happening>;

  /** The world to draw: other entities as they were a playout delay ago, with all positions interpolated between steps. */
  world(): World;
  /** The world as the server last gave it: nothing is delayed, interpolated or predicted. */
  newest(): World;
  /** The player, as in {@link world}. */
  self(): Entity;
  /** One entity as in {@link world}, which may be the player. */
  entity(id: number): Entity | undefined;
  /** Where the player's next step starts: at the end of the last one sent, unless that was rejected. */
  position(): Position;
  /** The prompt that awaits the player's answer. */
  prompt(): Prompt | undefined;
  /** The server's clock in Unix milliseconds, to within about a tick. Undefined before the first `welcome`. */
  serverTime(): number | undefined;
  stats(): Stats;

  /**
   * Sets the player walking straight to a point, sliding along walls. It finds no way round them.
   * The walk goes on until it can get no nearer, or until the server moves the player, a step is rejected, or the game calls
   * {@link step} or {@link halt}. Call it as often as the goal changes.
   */
  walkToward(x: number, y: number): void;
  /** Like {@link walkToward}, but waits for the last step's verdict. Short of the goal, it rejects as `stopped`. */
  walkTo(x: number, y: number, wait?: Wait): Promise<void>;
  /** Ends a walk after the step under way, and shows others that the player stands. */
  halt(): void;
  /** Whether a walk is under way, or its last step is yet to be confirmed. */
  walking(): boolean;
  /** Sends one step as given, and ends a walk. With `stop` the player stands still after it. */
  step(to: Point, stop?: boolean): Ticket;

  /** Says a line to all who see the player. */
  talk(text: string): Ticket;
  /** Casts a spell at an entity, or at none. */
  cast(spell: string, target?: number): Ticket;
  /** Casts a spell at a point. */
  castAt(spell: string, point: Point): Ticket;
  /** Starts an interaction with an NPC, which may reply with a prompt. */
  interact(target: number): Ticket;
  /** Picks one of a prompt's choices, counted from 1, or with 0 dismisses it. */
  answer(prompt: number, choice: number): Ticket;
  /** Sends one of the game's own events. The arguments go as a JSON object. */
  send(name: string, args?: object): Ticket;
  /** Like {@link send}, for an event that gets no verdict, and is lost while the connection is cut. */
  sendOnly(name: string, args?: object): void;
}
