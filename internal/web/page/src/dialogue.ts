import type { Actions } from "./actions.js";
import { keyButton, part, write } from "./dom.js";
import type { Client, Prompt } from "./sdk.js";
import { printable } from "./text.js";

/** Shows the question that awaits the player's answer. */
export class Dialogue {
  readonly #client: Client;
  readonly #actions: Actions;
  #shown: Prompt | undefined;

  constructor(client: Client, actions: Actions) {
    this.#client = client;
    this.#actions = actions;
    part("dialogue").hidden = true;
  }

  /** Returns false if there is no question. With 0 it dismisses the question. */
  choose(choice: number): boolean {
    const prompt = this.#shown;
    if (prompt && choice <= prompt.choices.length) {
      this.#actions.answer(prompt, choice);
      this.update();
    }
    return prompt !== undefined;
  }

  update(): void {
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
    // The focus goes to the panel and not to a choice, so that a key meant for the game buys nothing.
    if (document.activeElement === part("world")) {
      part("dialogue").focus();
    }
  }
}
