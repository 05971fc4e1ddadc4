// The lines of scripts that have failed.
import * as api from "./api.js";
import { keyedList, make, part, setText } from "./dom.js";
import { count, several, span } from "./format.js";
import { fading, poll } from "./poll.js";

/** @import {ScriptError} from "./api.js" */

const list = part("errors");
/** @type {string[]} */
let order = [];

/** @type {(errors: ScriptError[]) => void} */
const showRows = keyedList(list, (e) => e.where, ({ where }) => {
  const when = make("span", "dim"), message = make("bdi", "message"), detail = make("pre", "");
  return {
    element: make("details", "", make("summary", "", make("code", "", where), when, message), detail),
    update(e) {
      setText(when, `${count(e.count)}× · ${span(e.age_seconds)} ago`);
      setText(message, e.message);
      setText(detail, `in ${e.in}, zone ${e.zone}\n${e.traceback}`);
    },
  };
});

// A line keeps its place when it fails again. A new one comes first, or last while the list is being read.
poll(1000, fading(part("errors-card")), async () => {
  const errors = new Map((await api.errors()).errors.map((e) => [e.where, e]));
  const known = order.filter((where) => errors.has(where)), added = [...errors.keys()].filter((where) => !order.includes(where));
  order = list.matches(":hover, :focus-within, :has([open])") ? [...known, ...added] : [...added, ...known];
  showRows(order.flatMap((where) => errors.get(where) ?? []));
  setText(part("errors-note"), `${several(order.length, "line")} since the last reload`);
  list.dataset.empty = "No script has failed.";
});
