export function isList(data) {
    return Array.isArray(data);
}
export function fieldsOf(data) {
    return typeof data === "object" && data !== null && !isList(data) ? data : undefined;
}
export function textOf(data) {
    return typeof data === "string" ? data : "";
}
export function healthOf({ properties: { hp, max_hp } }) {
    return typeof hp === "number" && typeof max_hp === "number" && max_hp > 0 ? { hp, max_hp } : undefined;
}
export function isPlayer(entity) {
    return entity.kind === "player";
}
export function nameOf(entity) {
    return entity.name || entity.kind;
}
