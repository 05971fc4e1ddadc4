// Properties have no prototype, so that names like "__proto__" and "constructor" are data like any other.
import { isObject } from "./json.js";
import type { Json, Properties } from "./world.js";

export const noProperties = propertiesOf(undefined);

/** Takes anything but a JSON object for an empty one. */
export function propertiesOf(value: Json | undefined): Properties {
  return build(isObject(value) ? Object.entries(value) : []);
}

export function isEmpty(properties: Properties): boolean {
  return Object.keys(properties).length === 0;
}

/** Applies a change, in which null removes a property. */
export function merged(old: Properties, changed: Properties): Properties {
  return build(Object.entries({ ...old, ...changed }).filter(([, value]) => value !== null));
}

/** Returns the change that makes old into next. */
export function difference(old: Properties, next: Properties): Properties {
  const names = Object.keys({ ...old, ...next }).filter((name) => JSON.stringify(old[name]) !== JSON.stringify(next[name]));
  return build(names.map((name) => [name, next[name] ?? null]));
}

function build(entries: [string, Json][]): Properties {
  return frozen(Object.setPrototypeOf(Object.fromEntries(entries), null) as Properties);
}

function frozen<T extends Json>(value: T): T {
  if (typeof value === "object" && value !== null && !Object.isFrozen(value)) {
    Object.values(Object.freeze(value) as Properties).forEach(frozen);
  }
  return value;
}
