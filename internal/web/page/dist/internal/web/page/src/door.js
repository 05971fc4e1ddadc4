import { element, part, write } from "./dom.js";
import { ClientError, connect } from "./sdk.js";
import { brief, explain } from "./text.js";
const endings = new Map([
    ["replaced", "Your account logged in somewhere else."],
    ["kicked", "You were kicked."],
    ["banned", "You are banned."],
    ["bad_token", "Your login is no longer valid. Log in again."],
    ["logoff", "You are logged off."],
]);
export class Door {
    #play;
    #password = element("password", HTMLInputElement);
    constructor(play) {
        this.#play = play;
        part("guest").addEventListener("click", () => void this.#enter(guest));
        part("continue").addEventListener("click", () => void this.#enter(returning));
        part("login").addEventListener("submit", (event) => {
            event.preventDefault();
            const [name, password] = [element("name", HTMLInputElement).value.trim(), this.#password.value];
            void this.#enter(() => join({ name, password, register: true }));
        });
    }
    open() {
        if (saved("token")) {
            void this.#enter(returning);
        }
        else if (location.hash === "#guest") {
            void this.#enter(guest);
        }
        else {
            this.#show("");
        }
    }
    async #enter(way) {
        element("ways-in", HTMLFieldSetElement).disabled = true;
        write("door-message", "Connecting…");
        try {
            const client = await way();
            this.#password.value = "";
            save({ token: client.token, name: client.self().name });
            part("door").hidden = true;
            const closed = await this.#play(client);
            if (!closed || closed.reason === "bad_token") {
                save({});
            }
            const { reason = "logoff", detail = "" } = closed ?? {};
            this.#show(`${endings.get(reason) ?? `The session ended: ${reason}.`} ${brief(detail, 300)}`);
        }
        catch (error) {
            this.#show(explain(error));
        }
    }
    #show(message) {
        const known = saved("token") !== "";
        part("door").hidden = false;
        element("ways-in", HTMLFieldSetElement).disabled = false;
        write("door-message", message);
        write("continue", `Continue as ${saved("name")}`);
        part("continue").hidden = !known;
        part("guest").classList.toggle("primary", !known);
        (this.#password.value ? this.#password : part(known ? "continue" : "guest")).focus();
    }
}
function join(who) {
    return connect({ ...who, server: new URL(".", location.href).href, timeout: 15_000, adaptivePlayout: true });
}
function guest() {
    const [number = 0, ...secret] = crypto.getRandomValues(new Uint32Array(5));
    return join({ name: `Guest${100_000 + (number % 900_000)}`, password: secret.join("-"), register: true });
}
async function returning() {
    try {
        return await join({ token: saved("token") });
    }
    catch (error) {
        if (error instanceof ClientError && error.kind === "bad_token") {
            save({});
            if (location.hash === "#guest") {
                return guest();
            }
        }
        throw error;
    }
}
function saved(key) {
    try {
        return sessionStorage.getItem(`superserver.${key}`) ?? "";
    }
    catch {
        return "";
    }
}
function save({ token = "", name = "" }) {
    try {
        sessionStorage.setItem("superserver.token", token);
        sessionStorage.setItem("superserver.name", name);
    }
    catch {
    }
}
