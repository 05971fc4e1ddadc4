import type { Bounds, Entity, Json, Position, Properties } from "./world.js";

/** Something that the game is told. Ignore a `type` that you do not know: later versions may add some. */
export type Happening =
  | Welcome
  | Enter
  | Leave
  | Move
  | Change
  | Talk
  | Cast
  | Emit
  | Notice
  | Prompt
  | PromptEnd
  | Verdict
  | Placed
  | WallChange
  | Refresh
  | Gap
  | Closed;

/** The player is in a zone, by login or travel. Forget every entity: an `enter` follows for each one in view. */
export interface Welcome {
  readonly type: "welcome";
  readonly self: Entity;
  readonly zone: string;
  readonly map: string;
  readonly bounds: Bounds;
}

/** An entity has come into view. */
export interface Enter {
  readonly type: "enter";
  readonly entity: Entity;
}

/** An entity is out of view. */
export interface Leave {
  readonly type: "leave";
  readonly id: number;
  readonly name: string;
}

/** Another entity has moved. */
export interface Move {
  readonly type: "move";
  readonly id: number;
  readonly name: string;
  readonly position: Position;
  /** It stands still now. */
  readonly stop: boolean;
  /** It did not walk there. */
  readonly jump: boolean;
}

/** The speed or properties of an entity, perhaps the player, have changed. */
export interface Change {
  readonly type: "change";
  readonly entity: Entity;
  /** The properties that changed, with null for one that is gone. */
  readonly changed: Properties;
}

/** An entity, perhaps the player, said a line. Show it as text, never as HTML. */
export interface Talk {
  readonly type: "talk";
  readonly id: number;
  readonly name: string;
  readonly text: string;
}

/** An entity, perhaps the player, cast a spell. */
export interface Cast {
  readonly type: "cast";
  readonly id: number;
  readonly name: string;
  readonly spell: string;
  /** 0 for none. It may be out of view. */
  readonly target: number;
  readonly point: Position | undefined;
}

/** A script's message to all who see an entity, or with id 0 to the zone. */
export interface Emit {
  readonly type: "emit";
  readonly id: number;
  /** The message's name. */
  readonly name: string;
  readonly data: Json | undefined;
}

/** A script's message to this player. Notices come once and in order, or a `gap` stands in their place. */
export interface Notice {
  readonly type: "notice";
  readonly name: string;
  readonly data: Json | undefined;
}

/** A question to answer. It replaces an earlier one. */
export interface Prompt {
  readonly type: "prompt";
  readonly id: number;
  /** The NPC that asks, or 0. */
  readonly from: number;
  /** That NPC's name, or empty. */
  readonly name: string;
  readonly text: string;
  readonly choices: readonly string[];
}

/** A prompt was withdrawn. */
export interface PromptEnd {
  readonly type: "prompt_end";
  readonly id: number;
}

/** The outcome of one of the player's events. */
export interface Verdict {
  readonly type: "verdict";
  /** As in the event's ticket. */
  readonly ref: number;
  /** "walk", "talk", "cast", "interact", "answer", or the name of a game's own. */
  readonly event: string;
  readonly accepted: boolean;
  /** What the handler returned, if the event was accepted. */
  readonly reply: Json | undefined;
  /** Why it was rejected, or empty. With "unknown" the session ended first, and the event may have run. */
  readonly reason: string;
  /** A sentence for people, or empty. */
  readonly detail: string;
  /** The tick in which it ran; 0 if it reached no zone. */
  readonly tick: number;
  /** Where the server now has the player. */
  readonly position: Position;
}

/** The server has put the player elsewhere in the zone. While a script pushes the player, a Placed comes at each tick. */
export interface Placed {
  readonly type: "placed";
  readonly position: Position;
  /** The cause is a rejected step, and not a script. */
  readonly correction: boolean;
}

/** The zone's walls have changed. The client's `world()` has the new ones. */
export interface WallChange {
  readonly type: "wall_change";
}

/** The game fell behind, as it does in a hidden tab. Replace every entity with these, and read the walls again. */
export interface Refresh {
  readonly type: "refresh";
  readonly self: Entity;
  readonly entities: Entity[];
}

/**
 * Counts what was lost: notices that the server dropped while the connection was cut, or happenings that did not fit in the client's queue.
 */
export interface Gap {
  readonly type: "gap";
  /** Prompts count too. */
  readonly notices: number;
  /** Each is still in its ticket. */
  readonly verdicts: number;
  /** Talk, casts, emits and the like. */
  readonly other: number;
}

/** The session has ended. */
export interface Closed {
  readonly type: "closed";
  /**
   * "logoff", "replaced", "kicked", "banned", "bad_token" and "protocol_error" are final.
   * After "timeout", "restart", "overloaded" or "refused" the client logs in again.
   */
  readonly reason: string;
  /** What the reason does not say, such as the operator's words for a ban; or empty. */
  readonly detail: string;
  /** The client will not log in again, and this is the last happening. */
  readonly final: boolean;
}
