// The record of what operators changed, with what each change replaced.
import * as api from "./desk_api.js";
import { keepCurrent } from "./desk_card.js";
import { fixedValue, moment } from "./desk_format.js";
import { here, linkTo } from "./desk_pages.js";
import { keyedList, make, part } from "./dom.js";

/** @import {Change} from "./desk_api.js" */

/**
 * A change without a key is to an account or a name, and has the fields that changed.
 * @param {Change} change
 */
function heading({ key, was, value }) {
  if (key) return make("b", "", key);
  if (value === null) return make("i", "", "account" in Object(was) ? "Account deleted" : "Character deleted");
  const { banned } = Object(value);
  return make("i", "", banned === undefined ? "Renamed" : banned ? "Banned" : "Unbanned");
}

/** @param {Change} change */
function row(change) {
  const { uid, object, at, was, value, reason, from } = change;
  const owned = Boolean(uid || object), what = make("span", "", heading(change));
  if (owned && here.page === "changes") what.append(" · ", linkTo(change, object ?? `uid ${uid}`));
  const values = make("div", "wide replaced", make("span", "dim", "was"), fixedValue(was));
  if (owned) values.append(make("span", "dim", "became"), fixedValue(value));
  const facts = make("span", "dim wide", `${moment(at)} · from ${from}`, ...(reason ? [" · ", make("bdi", "reason", reason)] : []));
  return make("li", "", what, values, facts);
}

/** @type {(changes: Change[]) => void} */
const showRows = keyedList(part("changes-list"), (change) => change.id, (change) => ({ element: row(change), update() {} }));

keepCurrent(part("changes"), {
  ask: (after) => api.changes(here.page === "character" ? { uid: here.of } : here.page === "object" ? { object: here.of } : {}, after),
  show(answer) {
    showRows(answer?.edits ?? []);
    return answer?.edits.length ? "" : "No change is recorded.";
  },
});
