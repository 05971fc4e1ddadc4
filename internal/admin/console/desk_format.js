// Characters, values and times as the desk shows them.
import { make, setText } from "./dom.js";

/** @import {Character} from "./desk_api.js" */

// In characters. A longer value is cut until it is asked for.
const shortValue = 200;

/** @param {unknown} value */
export function brief(value) {
  const text = value === null ? "not set" : JSON.stringify(value);
  return text.length > shortValue ? `${text.slice(0, shortValue)}…` : text;
}

/** Makes the place for a value, with a button that shows the whole of a long one. */
export function valueBox() {
  const text = make("code", ""), more = make("button", "quiet more"), element = make("div", "value", text, more);
  /** @type {unknown} */
  let shown = null;
  let whole = false;
  /** @param {unknown} value */
  function update(value) {
    shown = value;
    more.hidden = !brief(value).endsWith("…");
    more.ariaExpanded = String(whole);
    setText(more, more.hidden ? "" : whole ? "Show less" : "Show all");
    setText(text, whole && !more.hidden ? JSON.stringify(value, null, 2) : brief(value));
    text.className = value === null ? "dim" : "";
  }
  more.addEventListener("click", () => {
    whole = !whole;
    update(shown);
  });
  return { element, update };
}

/**
 * Returns the element of a valueBox whose value never changes.
 * @param {unknown} value
 */
export function fixedValue(value) {
  const box = valueBox();
  box.update(value);
  return box.element;
}

/**
 * Keeps a name in a right-to-left script from rearranging the sentence round it.
 * @param {string} name
 */
export const apart = (name) => `\u2068${name}\u2069`;

/** @param {string} time in RFC 3339, and in UTC */
export const moment = (time) => `${time.slice(0, 10)} ${time.slice(11, 19)} UTC`;

/** @param {Character} c */
export const stateOf = (c) => (c.account.banned ? "banned" : c.online ? "online" : "offline");

/** @param {Character} c */
export const whereabouts = (c) => (c.instance ? `${c.map} · ${c.instance}` : c.map || "has never played");
