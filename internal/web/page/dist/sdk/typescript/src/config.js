import { ClientError, oneLine } from "./errors.js";
import * as limits from "./limits.js";
function bad(detail) {
    return new ClientError("bad_config", detail);
}
export function settingsOf(config) {
    const { playoutDelay = limits.defaultPlayoutDelay, timeout = limits.defaultTimeout, server = "" } = config;
    if (!(Number.isFinite(playoutDelay) && playoutDelay >= 0 && playoutDelay <= limits.maxPlayoutDelay)) {
        throw bad(`playoutDelay must be from 0 to ${limits.maxPlayoutDelay} ms`);
    }
    if (!(Number.isFinite(timeout) && timeout > 0 && timeout <= limits.maxTimeout)) {
        throw bad(`timeout must be above 0 and at most ${limits.maxTimeout} ms`);
    }
    const servers = ([server].flat().join() || "localhost").split(",").map((address) => playURL(address.trim()));
    const WebSocket = config.WebSocket ?? globalThis.WebSocket;
    if (!WebSocket) {
        throw bad('there is no WebSocket here: use Node 22 or later, run Node 20 with --experimental-websocket, or give the class from the package "ws" as the config\'s WebSocket');
    }
    const { adaptivePlayout = false, holdSteps = false, fetch = globalThis.fetch } = config;
    return { servers, playoutDelay, adaptivePlayout, holdSteps, timeout, WebSocket, fetch };
}
export function credentialsOf({ name, password, guest, token, register = false }) {
    if (name && password) {
        return { name, password, register };
    }
    if (guest && !password) {
        return { name, guest };
    }
    if (password || !token?.trim()) {
        throw bad("give a name and a password, a guest's secret, or a token");
    }
    return { token: token.trim() };
}
function playURL(address) {
    if (address.includes("@")) {
        throw bad("the server's address holds an @: give the name and password apart from it");
    }
    let text = address;
    if (!text.includes("://")) {
        text = text.replace(/^[\da-f]*:[\da-f]*:[\da-f:.]*$/i, "[$&]");
        text = `wss://${/:\d+(\/|$)/.test(text) ? text : text.replace(/\/|$/, `:${limits.defaultPort}/`)}`;
    }
    let url;
    try {
        url = new URL(text.replace(/^http/i, "ws"));
    }
    catch {
        throw bad(`"${oneLine(address)}" is not a server's address: write it like wss://example.com:${limits.defaultPort}`);
    }
    const loopback = /^(localhost|127\.\d+\.\d+\.\d+|\[::1\])$/.test(url.hostname);
    if (url.protocol !== "wss:" && !(url.protocol === "ws:" && loopback)) {
        throw bad(`"${oneLine(address)}" would not keep the password secret: begin it with wss://, since ws:// is for loopback only`);
    }
    return `${url.origin}${url.pathname.replace(/\/*(\/v1\/play)?$/, "")}/v1/play`;
}
