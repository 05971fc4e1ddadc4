import type { Actions } from "./actions.js";
import { element, make, part } from "./dom.js";
import type { Journal } from "./journal.js";
import * as limits from "./limits.js";
import type { Client, Ticket } from "./sdk.js";

/** The line in which the player types talk, or a colon and an event. */
export class Line {
  readonly #client: Client;
  readonly #actions: Actions;
  readonly #journal: Journal;
  readonly #input = element("line", HTMLInputElement);
  /** The newest first. */
  #earlier: string[] = [];
  #recalled = -1;
  #command = "";

  constructor(client: Client, actions: Actions, journal: Journal, signal: AbortSignal) {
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

  begin(text: string): void {
    this.#input.value = text || this.#input.value;
    this.#input.focus();
  }

  /** Repeats the last /command or event. */
  again(): void {
    if (this.#command) {
      this.#actions.attempt(() => this.#send(this.#command));
    }
  }

  #key(event: KeyboardEvent): void {
    if (event.isComposing) {
      return;
    }
    if (event.key === "Escape") {
      part("world").focus();
    } else if (event.key === "ArrowUp" || event.key === "ArrowDown") {
      event.preventDefault();
      this.#recalled = Math.max(-1, Math.min(this.#recalled + (event.key === "ArrowUp" ? 1 : -1), this.#earlier.length - 1));
      this.#input.value = this.#earlier[this.#recalled] ?? "";
    }
  }

  /** A line that cannot be sent stays, to be mended. */
  #submit(): void {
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

  /** An event's name begins with a letter, so ":)" is talk. */
  #send(text: string): Ticket {
    const [, name, rest = ""] = /^:(\p{L}[^\s{]*)\s*(.*)$/su.exec(text) ?? [];
    if (name === undefined) {
      return this.#client.talk(text);
    }
    return name === "cast" ? this.#client.cast(rest, this.#actions.target?.id) : this.#client.send(name, argumentsOf(name, rest));
  }
}

function argumentsOf(name: string, text: string): object {
  try {
    const value: unknown = JSON.parse(text || "{}");
    if (typeof value === "object" && value !== null && !Array.isArray(value)) {
      return value;
    }
  } catch {
    // The advice below says more than the parser would.
  }
  throw new Error(`write the event's name and then a JSON object, such as :${name} {"a":1}`);
}
