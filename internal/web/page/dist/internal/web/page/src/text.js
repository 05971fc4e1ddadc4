const unprintable = /(?!\n)[\p{Cc}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]/gu;
export function printable(text) {
    return text.replace(unprintable, " ");
}
export function brief(text, most) {
    const characters = Array.from(printable(text).replaceAll("\n", " "));
    return characters.slice(0, most).join("") + (characters.length > most ? "…" : "");
}
export function zoneTitle(zone) {
    return zone.replace(/#.*/, "");
}
export function explain(error) {
    const message = error instanceof Error ? error.message : String(error);
    return `${message.charAt(0).toUpperCase()}${message.slice(1)}.`;
}
export function hash(name) {
    let sum = 0;
    for (let i = 0; i < name.length; i++) {
        sum = (sum * 31 + name.charCodeAt(i)) % 65521;
    }
    return sum;
}
