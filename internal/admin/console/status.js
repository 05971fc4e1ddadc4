// The server's status, which is asked for once a second and which several views share.
import * as api from "./api.js";
import { messageOf } from "./call.js";
import { freshness, poll } from "./poll.js";

/** @import {Status} from "./api.js" */
/** @import {Freshness} from "./poll.js" */
/** @typedef {{show?: (status: Status) => void, fail?: (why: string) => void, age?: (words: string) => void}} Listener */

/** @type {Listener[]} */
const listeners = [];

/**
 * Tells of every answer, of every failure, and of the last answer's age as freshness does.
 * @param {Listener} listener
 */
export const onStatus = (listener) => listeners.push(listener);

/**
 * Tells of each status that has the whole world. Without a manager, or while
 * it stops its zones one by one, the view's data grows old.
 * @param {Freshness | undefined} fresh
 * @param {(status: Status) => void} show
 */
export function onWorld(fresh, show) {
  /** @type {Status | undefined} */
  let last;
  onStatus({
    show(status) {
      const stopping = last && status.started === last.started && status.zones.length < last.zones.length;
      if (status.zones.length === 0 || stopping) return fresh?.fail();
      last = status;
      show(status);
      fresh?.renew();
    },
    fail: fresh?.fail,
  });
}

poll(1000, freshness((words) => listeners.forEach(({ age }) => age?.(words))), async () => {
  const status = await api.status().catch((error) => {
    for (const { fail } of listeners) fail?.(messageOf(error));
    throw error;
  });
  for (const { show } of listeners) show?.(status);
});
