// Finding characters and shared objects.
import * as api from "./desk_api.js";
import { keepCurrent } from "./desk_card.js";
import { brief, stateOf, whereabouts } from "./desk_format.js";
import { linkTo } from "./desk_pages.js";
import { find, keyedList, make, part, setText } from "./dom.js";
import { several } from "./format.js";

/** @import {Character, SharedObject} from "./desk_api.js" */

const name = find("found-find", HTMLInputElement), prefix = find("objects-find", HTMLInputElement);

/** @type {(characters: Character[]) => void} */
const showCharacters = keyedList(part("found-list"), (c) => c.uid, ({ uid }) => {
  const link = linkTo({ uid }, ""), state = make("span", ""), facts = make("span", "dim wide");
  return {
    element: make("li", "", link, state, facts),
    update(c) {
      setText(link, c.name);
      setText(state, stateOf(c));
      state.className = `pill ${stateOf(c)}`;
      setText(facts, [`uid ${uid}`, `account ${c.account.id}`, c.account.role, whereabouts(c)].join(" · "));
    },
  };
});

keepCurrent(part("found"), {
  search: name,
  ask: (after) => api.characters(name.value, after),
  show(answer) {
    showCharacters(answer?.characters ?? []);
    return answer?.characters.length ? "" : "No character is found.";
  },
});

/** @type {(objects: SharedObject[]) => void} */
const showObjects = keyedList(part("objects-list"), (o) => o.name, ({ name: object }) => {
  const size = make("span", "dim"), preview = make("code", "dim wide");
  return {
    element: make("li", "", linkTo({ object }, object), size, preview),
    update({ values }) {
      setText(size, several(Object.keys(values).length, "value"));
      setText(preview, brief(values));
    },
  };
});

keepCurrent(part("objects"), {
  search: prefix,
  ask: (after) => api.objects(prefix.value, after),
  show(answer) {
    showObjects(answer?.objects ?? []);
    return answer?.objects.length ? "" : "No shared object is found.";
  },
});
