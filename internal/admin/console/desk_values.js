// The values of a character or a shared object.
import * as api from "./desk_api.js";
import { keepCurrent } from "./desk_card.js";
import { askToEdit } from "./desk_edit.js";
import { valueBox } from "./desk_format.js";
import { desk, here } from "./desk_pages.js";
import { find, keyedList, make, part } from "./dom.js";
import { count } from "./format.js";

/** @import {Owner, Values} from "./desk_api.js" */

// More rows than this are found by searching.
const maxRows = 200;

const search = find("values-find", HTMLInputElement);

/** @returns {Owner} */
const owner = () => (here.page === "object" ? { object: here.of } : { uid: Number(here.of) });

/** @type {(values: [key: string, value: unknown][]) => void} */
const showRows = keyedList(part("values-list"), ([key]) => key, ([key, first]) => {
  const box = valueBox(), change = make("button", "change", "Change");
  let seen = first;
  change.ariaLabel = `Change ${key}`;
  change.addEventListener("click", () => askToEdit(owner(), key, seen));
  return {
    element: make("li", "", make("b", "", key), change, box.element),
    update([, value]) {
      seen = value;
      box.update(value);
    },
  };
});

keepCurrent(part("values"), {
  search,
  ask: async () => ({ values: await api.values(owner()) }),
  /** @param {{values: Values} | undefined} answer */
  show(answer) {
    const text = search.value.trim().toLowerCase();
    const found = Object.entries(answer?.values ?? {}).filter(([key]) => key.toLowerCase().includes(text));
    showRows(found.slice(0, maxRows));
    part("value-new").hidden = !answer;
    if (found.length > maxRows) return `The first ${maxRows} of ${count(found.length)}. Search for the others.`;
    return found.length > 0 ? "" : text ? "No key has that text." : "There are no values.";
  },
});

part("value-new").addEventListener("click", () => askToEdit(owner(), "", null));
desk.addEventListener("turned", () => (search.value = ""));
