export function distance(a, b) {
    return Math.hypot(a.x - b.x, a.y - b.y);
}
export function samePosition(a, b) {
    return a.x === b.x && a.y === b.y && a.z === b.z && a.facing === b.facing;
}
export function byId(a, b) {
    return a.id - b.id;
}
export function altered(entity, changes) {
    return Object.freeze({ ...entity, ...changes });
}
