// The routes of the support desk.
import { call } from "./call.js";

/**
 * @typedef {{id: number, name: string, role: string, identity?: string, banned: boolean, ban_reason?: string, created_at: string}} Account
 * @typedef {{uid: number, name: string, account: Account, online: boolean, map: string, instance?: string,
 *   saved?: {zone: string, x: number, y: number}}} Character
 * @typedef {Record<string, unknown>} Values
 * @typedef {Character & {other_characters: {uid: number, name: string}[], values: Values, waiting_posts: number}} Details
 * @typedef {{name: string, values: Values}} SharedObject
 * @typedef {{id: number, topic: string, data: unknown}} Post
 * @typedef {{uid?: number, object?: string}} Owner
 * @typedef {Owner & {id: number, at: string, key: string, was: unknown, value: unknown, reason: string, from: string}} Change
 * @typedef {{name: string, stored: number, failing: number}} JobCount
 * @typedef {{id: number, name: string, args: unknown, failures: number, error: string, due: string}} FailingJob
 * @typedef {{next?: string | number}} Page
 */

// In milliseconds. Each lets the server's own timeout come first, whose answer says more.
const deskTimeout = 15_000, exportTimeout = 130_000;

/** @type {(route: string, parameters: Record<string, string | number>) => Promise<any>} */
function look(route, parameters) {
  const query = new URLSearchParams(Object.entries(parameters).map(([name, value]) => [name, String(value)]));
  return call(`desk/${route}?${query}`, undefined, deskTimeout);
}

/** @type {(find: string, after: string) => Promise<Page & {characters: Character[]}>} */
export const characters = (find, after) => look("characters", { find, after });

/** @type {(uid: number | string) => Promise<Details>} */
export const character = (uid) => look("character", { uid });

/** @type {(uid: string, after: string) => Promise<Page & {posts: Post[]}>} */
export const posts = (uid, after) => look("posts", { uid, after });

/** @type {(prefix: string, after: string) => Promise<Page & {objects: SharedObject[]}>} */
export const objects = (prefix, after) => look("shared", { prefix, after });

/** @type {(owner: Owner) => Promise<Values>} */
export async function values({ uid = 0, object }) {
  if (object === undefined) return (await character(uid)).values;
  const [first] = (await look("shared", { prefix: object, limit: 1 })).objects; // a whole name sorts before those that it begins
  return first?.name === object ? first.values : {};
}

/** @type {(owner: {uid?: string, object?: string}, after: string) => Promise<Page & {edits: Change[]}>} */
export const changes = (owner, after) => look("edits", { ...owner, after });

/** @type {(after: string) => Promise<Page & {counts: JobCount[], failing: FailingJob[]}>} */
export const jobs = (after) => look("jobs", { after });

/** @type {(edit: Owner & {key: string, value?: unknown, add?: number, expect?: unknown, reason: string}) => Promise<{was: unknown, value: unknown}>} */
export const edit = (body) => call("desk/edit", body, deskTimeout);

/** @type {(which: {id: number} | {name: string} | {all: true}) => Promise<{jobs: number}>} */
export const retry = (which) => call("desk/retry", which, deskTimeout);

/** @type {(uid: number, reason: string) => Promise<object>} */
export const ban = (uid, reason) => call("accounts/ban", { uid, reason }, deskTimeout);

/** @type {(uid: number) => Promise<object>} */
export const unban = (uid) => call("accounts/unban", { uid }, deskTimeout);

/** @type {(who: {uid: number} | {name: string}, to: string) => Promise<{name: string}>} */
export const rename = (who, to) => call("accounts/rename", { ...who, to }, deskTimeout);

/** @type {(uid: number, onlyCharacter: boolean) => Promise<{name: string}>} */
export const remove = (uid, onlyCharacter) => call("accounts/delete", { uid, character: onlyCharacter }, deskTimeout);

/** @type {(uid: number) => Promise<object>} */
export const exportAccount = (uid) => call(`accounts/export?uid=${uid}`, undefined, exportTimeout);
