import { keyButton, part, write } from "./dom.js";
import { printable } from "./text.js";
export class Dialogue {
    #client;
    #actions;
    #shown;
    constructor(client, actions) {
        this.#client = client;
        this.#actions = actions;
        part("dialogue").hidden = true;
    }
    choose(choice) {
        const prompt = this.#shown;
        if (prompt && choice <= prompt.choices.length) {
            this.#actions.answer(prompt, choice);
            this.update();
        }
        return prompt !== undefined;
    }
    update() {
        const prompt = this.#client.prompt();
        if (prompt?.id === this.#shown?.id) {
            return;
        }
        this.#shown = prompt;
        if (part("dialogue").contains(document.activeElement)) {
            part("world").focus();
        }
        part("dialogue").hidden = !prompt;
        if (!prompt) {
            return;
        }
        const buttons = prompt.choices.map((text, i) => keyButton(i < 9 ? String(i + 1) : "", printable(text), () => { this.choose(i + 1); }));
        write("asker", printable(prompt.name) || "Question");
        write("question", printable(prompt.text));
        part("choices").replaceChildren(...buttons);
        if (document.activeElement === part("world")) {
            part("dialogue").focus();
        }
    }
}
