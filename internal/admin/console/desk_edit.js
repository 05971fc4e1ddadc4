// Changing one value, without undoing what a script or another operator did meanwhile.
import { actionDialog } from "./actions.js";
import { Refusal } from "./call.js";
import * as api from "./desk_api.js";
import { changing } from "./desk_card.js";
import { apart, brief } from "./desk_format.js";
import { title } from "./desk_pages.js";
import { find, part, setText } from "./dom.js";

/** @import {Owner} from "./desk_api.js" */

const open = actionDialog(find("edit", HTMLDialogElement), title);
const keyField = find("edit-key", HTMLInputElement), how = find("edit-how", HTMLSelectElement);
const valueField = find("edit-value", HTMLTextAreaElement), amount = find("edit-amount", HTMLInputElement);
let openings = 0;

function showFields() {
  part("edit-value-row").hidden = how.value !== "set";
  part("edit-amount-row").hidden = how.value !== "add";
}

/** @returns {{value: unknown} | {add: number}} */
function typed() {
  if (how.value === "delete") return { value: null };
  if (how.value === "add") {
    if (!/^[+-]?\d+(\.\d+)?$/.test(amount.value.trim())) throw new Refusal(400, "write the amount as a plain number, such as 250 or -1.5.");
    return { add: storable(Number(amount.value)) };
  }
  try {
    return { value: JSON.parse(valueField.value, (_, value) => (typeof value === "number" ? storable(value) : value)) };
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal(400, 'that is not JSON. Write 12, true, "some text" in its quotes, or {"a": 1}.');
  }
}

/**
 * An infinite number would be sent as null, which deletes.
 * @param {number} n
 */
function storable(n) {
  if (!Number.isFinite(n)) throw new Refusal(400, "a number is too large to store.");
  return n;
}

/**
 * @param {Owner} owner
 * @param {string} key empty to ask for a new one
 * @param {unknown} seen the value that the operator has seen, which is null for none
 */
export function askToEdit(owner, key, seen) {
  const opening = ++openings;
  // After an answer is lost, even an addition expects the value that was seen. So a repeat cannot add twice.
  let inDoubt = false;
  /** @type {Map<string, unknown>} */
  const known = new Map([[key, seen]]);

  /** @type {(name: string, value: unknown) => void} */
  function see(name, value) {
    if (opening !== openings) return;
    known.set(name, value);
    part("edit-now-row").hidden = name === "";
    setText(part("edit-now"), value === null ? "not set" : JSON.stringify(value, null, 2));
  }

  async function run() {
    const name = key || keyField.value, change = typed(), reason = find("edit-reason", HTMLInputElement).value;
    const expect = "add" in change && !inDoubt ? undefined : known.get(name) ?? null;
    try {
      const { was, value } = await changing(api.edit({ ...owner, key: name, ...change, expect, reason }));
      return `${apart(name)} was ${apart(brief(was))}, and is now ${apart(brief(value))}.`;
    } catch (error) {
      if (!(error instanceof Refusal)) inDoubt = true;
      if (!(error instanceof Refusal) || error.status !== 409) throw error;
      const values = await api.values(owner).catch(() => Promise.reject(error));
      const cause = inDoubt ? "it has changed, perhaps by your last try" : known.has(name) ? "it has changed since you saw it" : "that key is in use";
      see(name, Object.hasOwn(values, name) ? values[name] : null);
      inDoubt = false;
      throw new Refusal(409, `${cause}. Its value is above. Press Change again if you still want yours.`);
    }
  }

  setText(part("edit-title"), `${key ? `Change ${apart(key)}` : "New value"} · ${apart(title.textContent ?? "")}`);
  part("edit-key-row").hidden = key !== "";
  how.hidden = key === "";
  see(key, seen);
  open({ refused: "Not changed", unknown: "The value may have been changed", run });
  how.value = typeof seen === "number" ? "add" : "set";
  valueField.value = seen === null ? "" : JSON.stringify(seen, null, 2);
  showFields();
  (key === "" ? keyField : how.value === "add" ? amount : valueField).focus();
}

how.addEventListener("change", showFields);
