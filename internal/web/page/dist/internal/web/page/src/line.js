import { element, make, part } from "./dom.js";
import * as limits from "./limits.js";
export class Line {
    #client;
    #actions;
    #journal;
    #input = element("line", HTMLInputElement);
    #earlier = [];
    #recalled = -1;
    #command = "";
    constructor(client, actions, journal, signal) {
        this.#client = client;
        this.#actions = actions;
        this.#journal = journal;
        this.#input.value = "";
        part("again").hidden = true;
        part("say").addEventListener("submit", (event) => {
            event.preventDefault();
            this.#submit();
        }, { signal });
        this.#input.addEventListener("keydown", (event) => { this.#key(event); }, { signal });
    }
    begin(text) {
        this.#input.value = text || this.#input.value;
        this.#input.focus();
    }
    again() {
        if (this.#command) {
            this.#actions.attempt(() => this.#send(this.#command));
        }
    }
    #key(event) {
        if (event.isComposing) {
            return;
        }
        if (event.key === "Escape") {
            part("world").focus();
        }
        else if (event.key === "ArrowUp" || event.key === "ArrowDown") {
            event.preventDefault();
            this.#recalled = Math.max(-1, Math.min(this.#recalled + (event.key === "ArrowUp" ? 1 : -1), this.#earlier.length - 1));
            this.#input.value = this.#earlier[this.#recalled] ?? "";
        }
    }
    #submit() {
        const text = this.#input.value.trim();
        if (text) {
            if (!this.#actions.attempt(() => this.#send(text))) {
                return;
            }
            this.#earlier = [text, ...this.#earlier].slice(0, limits.earlierLines);
        }
        if (/^(\/|:\p{L})/u.test(text)) {
            this.#command = text;
            this.#journal.add("faint", `> ${text}`);
            part("again").replaceChildren(make("kbd", "Space"), text);
            part("again").hidden = false;
        }
        this.#recalled = -1;
        this.#input.value = "";
        part("world").focus();
    }
    #send(text) {
        const [, name, rest = ""] = /^:(\p{L}[^\s{]*)\s*(.*)$/su.exec(text) ?? [];
        if (name === undefined) {
            return this.#client.talk(text);
        }
        return name === "cast" ? this.#client.cast(rest, this.#actions.target?.id) : this.#client.send(name, argumentsOf(name, rest));
    }
}
function argumentsOf(name, text) {
    try {
        const value = JSON.parse(text || "{}");
        if (typeof value === "object" && value !== null && !Array.isArray(value)) {
            return value;
        }
    }
    catch {
    }
    throw new Error(`write the event's name and then a JSON object, such as :${name} {"a":1}`);
}
