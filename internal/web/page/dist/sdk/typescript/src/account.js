import { credentialsOf, settingsOf } from "./config.js";
import { ClientError, messageOf } from "./errors.js";
import { Gate } from "./gate.js";
import { isObject, numberOf, stringOf } from "./json.js";
import { post } from "./post.js";
import { Hope, isRefusal } from "./refusals.js";
const [list, create] = ["characters/list", "characters/create"];
export function newGuestSecret() {
    return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
export async function listCharacters(config) {
    const { name, guest, max_characters, characters } = await call(config, list, {});
    return {
        name: stringOf(name),
        guest: guest === true,
        maxCharacters: numberOf(max_characters),
        characters: (Array.isArray(characters) ? characters : []).filter(isObject).map((listed) => ({
            ...named(listed),
            zone: stringOf(listed.zone) || undefined,
            lastPlayed: Date.parse(stringOf(listed.last_played)) || undefined,
            summary: listed.summary ?? undefined,
        })),
    };
}
export async function createCharacter(config, name, options) {
    try {
        JSON.stringify(options);
    }
    catch (error) {
        throw new ClientError("bad_request", `the options cannot be sent as JSON: ${messageOf(error)}`);
    }
    return named(await call(config, create, { character: name, options }));
}
export async function deleteCharacter(config, name) {
    await call(config, "characters/delete", { character: name });
}
export async function changePassword(config, password) {
    return stringOf((await call(config, "password", { new_password: password })).name);
}
export async function deleteAccount(config) {
    await call(config, "account/delete", {});
}
function named({ uid, name }) {
    return { uid: numberOf(uid), name: stringOf(name) };
}
async function call(config, route, fields) {
    const { register, ...credentials } = credentialsOf(config);
    const settings = settingsOf(config);
    const registers = register === true && (route === list || route === create);
    const ask = async (play, { open, answer }, deadline, signal) => {
        const send = (to, body) => post(settings.fetch, play.replace(/^ws/, "http").replace(/play$/, to), body, Math.min(performance.now() + open + answer, deadline), signal);
        const registered = registers ? await send("register", credentials) : undefined;
        const unregistered = registered && isRefusal(registered) ? registered : undefined;
        if (unregistered && (unregistered.hope === Hope.away || unregistered.hope === Hope.slow)) {
            return unregistered;
        }
        const outcome = await send(route, { ...credentials, ...fields });
        return unregistered && isRefusal(outcome) && outcome.error.kind === "wrong_password" ? unregistered : outcome;
    };
    const gate = new Gate(settings, settings.fetch === globalThis.fetch);
    return (await gate.retry(ask, "token" in credentials, route === list, settings.timeout, config.signal)).body;
}
