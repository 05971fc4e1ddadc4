// The admin port's routes.
import { call } from "./call.js";

/**
 * @typedef {{name: string, players: number, npcs: number, ticks: number, tick_seconds: number, instances?: number}} Zone
 * @typedef {Zone & {map: string, key: string}} Instance
 * @typedef {{name: string, stored: number, failing: number, error: string}} Job
 * @typedef {{name: string, version: string, started?: string, problem: string, sessions: number}} Gateway
 * @typedef {{role: string, name?: string, version: string, uptime_seconds: number, problem: string, database: string,
 *   time: string, started?: string, manager?: string, gateways?: Gateway[], certificate_expiry?: string, sessions: number,
 *   zones: Zone[], events: number, bytes_in: number, bytes_out: number, warnings?: string[], jobs?: Job[]}} Status
 * @typedef {{uid: number, name: string, zone: string, map?: string, instance?: string, address: string, path: string,
 *   online_seconds: number, round_trip_seconds: number, round_trip_age_seconds: number, loss: number, gateway?: string}} Player
 * @typedef {{where: string, zone: string, in: string, message: string, traceback: string,
 *   age_seconds: number, count: number}} ScriptError
 * @typedef {{min_x: number, min_y: number, max_x: number, max_y: number}} Box
 * @typedef {{x: number, y: number, width: number, height: number, walls: string | null,
 *   places: (Box & {name: string, class: string})[]}} ZoneMap
 * @typedef {{id: number, uid?: number, name?: string, x: number, y: number, hidden?: boolean}} Figure
 * @typedef {{players: Figure[], npcs: Figure[], omitted: number, altered?: number[]}} Scene
 */

// In milliseconds. It leaves room for a world's migrations.
const reloadTimeout = 300_000;

/** @type {() => Promise<Status>} */
export const status = () => call("status");

/** @type {(find: string, sort: string, limit: number) => Promise<{total: number, players: Player[], silent_gateways?: string[]}>} */
export const players = (find, sort, limit) => call(`players?${new URLSearchParams({ find, sort, limit: String(limit) })}`);

/** @type {(map: string, find: string, limit: number) => Promise<{total: number, instances: Instance[]}>} */
export const instances = (map, find, limit) => call(`instances?${new URLSearchParams({ map, find, limit: String(limit) })}`);

/** @type {() => Promise<{errors: ScriptError[]}>} */
export const errors = () => call("errors");

/** @type {(zone: string) => Promise<ZoneMap>} */
export const map = (zone) => call(`map?${new URLSearchParams({ zone })}`);

/** @type {(zone: string) => Promise<Scene>} */
export const scene = (zone) => call(`scene?${new URLSearchParams({ zone })}`);

/** @type {(uid: number, reason: string) => Promise<Player>} */
export const kick = (uid, reason) => call("kick", { uid, reason });

/** @type {(text: string) => Promise<{players: number}>} */
export const announce = (text) => call("announce", { text });

/** @type {() => Promise<{warnings?: string[]}>} */
export const reload = () => call("reload", {}, reloadTimeout);
