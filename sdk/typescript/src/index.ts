/**
 * The SuperServer client for browsers and Node. Start with {@link connect}.
 * Lengths are in map tiles, and times in milliseconds.
 *
 * @module
 */
export { type Account, changePassword, type Character, createCharacter, deleteAccount, deleteCharacter, listCharacters, newGuestSecret } from "./account.js";
export type { Client, Stats, Ticket, Wait } from "./client.js";
export type { Config, WebSocketLike } from "./config.js";
export { ClientError, type ErrorKind } from "./errors.js";
export type * from "./happening.js";
export { connect, login } from "./player.js";
export type { Bounds, Entity, Json, Point, Position, Properties, Walls, World } from "./world.js";
export { distance } from "./world.js";
