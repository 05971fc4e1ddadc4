// Choosing what the map shows: a tab for each map, and under one that runs as instances, a list of them.
import * as api from "./api.js";
import { find, keyedList, make, part, setText } from "./dom.js";
import { count, several } from "./format.js";
import * as map from "./map.js";
import { fading, poll } from "./poll.js";
import { onWorld } from "./status.js";

/** @import {Instance, Zone} from "./api.js" */

// More instances than this are found by searching.
const maxListed = 100;

const search = find("instance-find", HTMLInputElement);
const list = find("instance-list", HTMLSelectElement);

/** @type {Zone[]} */
let zones = [];
let chosen = "";

const instanced = () => zones.find((zone) => zone.name === chosen)?.instances !== undefined;

/** @type {(zones: Zone[]) => void} */
const showTabs = keyedList(part("zones"), (zone) => zone.name, ({ name }) => {
  const players = make("span", "count"), copies = make("span", "copies");
  const element = make("button", "", name, players, copies);
  element.addEventListener("click", () => choose(name));
  return {
    element,
    update(zone) {
      setText(players, count(zone.players));
      setText(copies, zone.instances === undefined ? "" : ` in ${several(zone.instances, "instance")}`);
      element.ariaCurrent = String(name === chosen);
    },
  };
});

/** @type {(instances: Instance[]) => void} */
const showInstances = keyedList(list, (instance) => instance.name, ({ name }) => {
  const element = Object.assign(make("option", ""), { value: name, title: name });
  return { element, update: ({ key, players }) => setText(element, `${key} · ${several(players, "player")}`) };
});

/** @param {string} name a map's */
function choose(name) {
  chosen = name;
  search.value = "";
  showTabs(zones);
  showInstances([]);
  setText(part("instance-note"), "");
  part("instances").hidden = !instanced();
  map.show(instanced() ? "" : name);
  refresh();
}

/** @type {(mapName: string, zone: string) => void} */
export function reveal(mapName, zone) {
  if (mapName !== chosen) choose(mapName);
  map.show(zone);
}

/**
 * The console opens on the fullest map, but not on one that has no instance to show.
 * @param {Zone} zone
 */
const interest = (zone) => (zone.instances === 0 ? -1 : zone.players);

onWorld(undefined, (status) => {
  zones = status.zones;
  if (!zones.some((zone) => zone.name === chosen)) choose(zones.reduce((a, b) => (interest(b) > interest(a) ? b : a)).name);
  if (part("instances").hidden === instanced()) choose(chosen); // a restart has changed the kind of map
  showTabs(zones);
});

const refresh = poll(1000, fading(part("instances")), async () => {
  if (!instanced()) return;
  const asked = chosen, text = search.value;
  const { total, instances } = await api.instances(asked, text, maxListed);
  if (asked !== chosen || text !== search.value) return;
  showInstances(instances);
  if (!map.shownZone() && total > 0) map.show(instances[0].name);
  list.value = map.shownZone();
  const all = `${count(total)} ${text ? "found" : "running"}`;
  setText(part("instance-note"), total > instances.length ? `fullest ${instances.length} of ${all}` : all);
});

search.addEventListener("input", refresh);
list.addEventListener("change", () => map.show(list.value));
