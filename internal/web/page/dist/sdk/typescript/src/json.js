export function isObject(value) {
    return typeof value === "object" && value !== null && !Array.isArray(value);
}
export function objectIn(text) {
    try {
        const value = JSON.parse(text);
        return isObject(value) ? value : {};
    }
    catch {
        return {};
    }
}
export function stringOf(value) {
    return typeof value === "string" ? value : "";
}
export function numberOf(value) {
    return typeof value === "number" ? value : 0;
}
