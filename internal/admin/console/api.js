// The admin port's routes. The token stays in this tab and travels in a header.

/**
 * @typedef {{name: string, players: number, npcs: number, ticks: number, tick_seconds: number, instances?: number}} Zone
 * @typedef {Zone & {map: string, key: string}} Instance
 * @typedef {{name: string, stored: number, failing: number, error: string}} Job
 * @typedef {{name: string, version: string, problem: string, sessions: number}} Gateway
 * @typedef {{role: string, name?: string, version: string, uptime_seconds: number, problem: string, database: string,
 *   manager?: string, gateways?: Gateway[], certificate_expiry?: string, sessions: number, zones: Zone[], events: number,
 *   bytes_in: number, bytes_out: number, warnings?: string[], jobs?: Job[]}} Status
 * @typedef {{uid: number, name: string, zone: string, map?: string, instance?: string, address: string, path: string,
 *   online_seconds: number, round_trip_seconds: number, loss: number, gateway?: string}} Player
 * @typedef {{where: string, zone: string, in: string, message: string, traceback: string,
 *   at: string, count: number}} ScriptError
 * @typedef {{min_x: number, min_y: number, max_x: number, max_y: number}} Box
 * @typedef {{x: number, y: number, width: number, height: number, walls: string | null,
 *   places: (Box & {name: string, class: string})[]}} ZoneMap
 * @typedef {{id: number, uid?: number, name?: string, x: number, y: number, hidden?: boolean}} Figure
 * @typedef {{players: Figure[], npcs: Figure[], omitted: number, altered?: number[]}} Scene
 */

const tokenKey = "superserver-admin-token";
const readTimeout = 10_000;

/** Fires "refused" when the server does not take the token. */
export const session = new EventTarget();

export const signedIn = () => sessionStorage.getItem(tokenKey) !== null;
export const forgetToken = () => sessionStorage.removeItem(tokenKey);

/** @param {string} token */
export const keepToken = (token) => sessionStorage.setItem(tokenKey, token);

/**
 * A GET, or with a body a POST. It throws an Error whose message is for the operator.
 * @param {string} route
 * @param {object} [body]
 * @returns {Promise<any>}
 */
async function call(route, body) {
  const headers = { Authorization: `Bearer ${sessionStorage.getItem(tokenKey)}` };
  const request = body ? { method: "POST", body: JSON.stringify(body) } : { signal: AbortSignal.timeout(readTimeout) };
  let response, result;
  try {
    response = await fetch(`v1/${route}`, { headers, ...request });
    result = await response.json();
  } catch (cause) {
    throw new Error("The server does not answer.", { cause });
  }
  if (response.status === 401 && signedIn()) session.dispatchEvent(new Event("refused"));
  if (!response.ok) throw new Error(result.message);
  return result;
}

/** @type {() => Promise<Status>} */
export const status = () => call("status");

/** @type {(find: string, sort: string, limit: number) => Promise<{total: number, players: Player[]}>} */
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
export const reload = () => call("reload", {});
