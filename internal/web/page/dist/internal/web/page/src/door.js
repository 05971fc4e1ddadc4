import { element, part, write } from "./dom.js";
import { Game } from "./game.js";
import { browserGuest, keepLogin, tab } from "./kept.js";
import { Roster } from "./roster.js";
import { ClientError, connect, listCharacters, newGuestSecret } from "./sdk.js";
import { configOf, offer } from "./server.js";
import { brief, explain } from "./text.js";
const endings = new Map([
    ["replaced", "Your account logged in somewhere else."],
    ["kicked", "You were kicked."],
    ["banned", "You are banned."],
    ["bad_token", "Your login is no longer valid. Log in again."],
    ["logoff", "You are logged off."],
]);
const guestNames = 5;
export class Door {
    #password = element("password", HTMLInputElement);
    open() {
        part("as-guest").addEventListener("click", () => void this.#enter(choosingGuest));
        part("continue").addEventListener("click", () => void this.#enter(returning));
        part("login").addEventListener("submit", (event) => {
            event.preventDefault();
            const who = { name: element("name", HTMLInputElement).value.trim(), password: this.#password.value, register: offer.registration };
            void this.#enter(() => (offer.severalCharacters ? choose(who) : join(who)));
        });
        write("open-roster", offer.severalCharacters ? "Characters" : "Account");
        this.#show("");
        if (tab.token.value) {
            void this.#enter(returning);
        }
        else if (guestLink()) {
            void this.#enter(guest);
        }
    }
    async #enter(way) {
        try {
            let next = await this.#wait(way);
            this.#password.value = "";
            while (typeof next !== "string") {
                part("door").hidden = true;
                next = "client" in next ? await this.#play(next.client, next.who.guest) : await new Roster(next.who, next.account).show();
            }
            this.#show(next);
        }
        catch (error) {
            this.#show(explain(error));
        }
    }
    #wait(way) {
        part("door").hidden = false;
        element("ways-in", HTMLFieldSetElement).disabled = true;
        write("door-message", "Connecting…");
        return way();
    }
    async #play(client, secret) {
        keepLogin({ token: client.token, name: client.self().name, guest: secret });
        const end = await new Game(client).play();
        if (end === "open-roster") {
            return this.#wait(() => choose(keptLogin()));
        }
        const { reason, detail } = end === "log-off" ? { reason: "logoff", detail: "" } : end;
        if (end === "log-off" || reason === "bad_token") {
            keepLogin({});
        }
        return `${endings.get(reason) ?? `The session ended: ${reason}.`} ${brief(detail, 300)}`;
    }
    #show(message) {
        const [known, guests] = [tab.token.value !== "", guestsPlay()];
        part("door").hidden = false;
        element("ways-in", HTMLFieldSetElement).disabled = false;
        write("door-message", message);
        write("continue", `Continue as ${tab.name.value}`);
        write("by-name", `${guests ? "or with a name of your own. " : ""}${offer.registration ? "A new name makes an account." : "This server takes no new accounts."}`);
        part("continue").hidden = !known;
        part("as-guest").hidden = !guests;
        part("as-guest").classList.toggle("primary", !known);
        part("play").classList.toggle("primary", !known && !guests);
        (this.#password.value ? this.#password : part(known ? "continue" : guests ? "as-guest" : "name")).focus();
    }
}
function guestsPlay() {
    return offer.guests || browserGuest.value !== "";
}
function guestLink() {
    return location.hash === "#guest" && guestsPlay();
}
function failedAs(kind, error) {
    return error instanceof ClientError && error.kind === kind;
}
async function join(who) {
    return { who: { guest: who.guest }, client: await connect(configOf(who)) };
}
async function choose(who) {
    return { who, account: await listCharacters(configOf(who)) };
}
async function guest() {
    browserGuest.value ||= newGuestSecret();
    for (let tries = 1;; tries++) {
        try {
            return await join({ guest: browserGuest.value, name: `Guest${100_000 + Math.floor(Math.random() * 900_000)}` });
        }
        catch (error) {
            if (!failedAs("name_taken", error) || tries === guestNames) {
                throw error;
            }
        }
    }
}
async function choosingGuest() {
    try {
        return offer.severalCharacters && browserGuest.value ? await choose({ guest: browserGuest.value }) : await guest();
    }
    catch (error) {
        if (failedAs("wrong_password", error)) {
            return guest();
        }
        throw error;
    }
}
function keptLogin() {
    return tab.guest.value ? { guest: tab.guest.value } : { token: tab.token.value };
}
async function returning() {
    try {
        return { ...(await join({ token: tab.token.value })), who: keptLogin() };
    }
    catch (error) {
        if (failedAs("bad_token", error)) {
            keepLogin({});
            if (guestLink()) {
                return guest();
            }
        }
        throw error;
    }
}
