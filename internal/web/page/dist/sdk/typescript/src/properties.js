import { isObject } from "./json.js";
export const noProperties = propertiesOf(undefined);
export function propertiesOf(value) {
    return build(isObject(value) ? Object.entries(value) : []);
}
export function isEmpty(properties) {
    return Object.keys(properties).length === 0;
}
export function merged(old, changed) {
    return build(Object.entries({ ...old, ...changed }).filter(([, value]) => value !== null));
}
export function difference(old, next) {
    const names = Object.keys({ ...old, ...next }).filter((name) => JSON.stringify(old[name]) !== JSON.stringify(next[name]));
    return build(names.map((name) => [name, next[name] ?? null]));
}
function build(entries) {
    return frozen(Object.setPrototypeOf(Object.fromEntries(entries), null));
}
function frozen(value) {
    if (typeof value === "object" && value !== null && !Object.isFrozen(value)) {
        Object.values(Object.freeze(value)).forEach(frozen);
    }
    return value;
}
