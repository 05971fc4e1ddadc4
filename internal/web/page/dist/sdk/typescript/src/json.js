export function isObject(value) {
    return typeof value === "object" && value !== null && !Array.isArray(value);
}
export function stringOf(value) {
    return typeof value === "string" ? value : "";
}
export function numberOf(value) {
    return typeof value === "number" ? value : 0;
}
