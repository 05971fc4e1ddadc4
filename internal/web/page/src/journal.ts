import { make, part } from "./dom.js";
import * as limits from "./limits.js";
import { printable } from "./text.js";

/** A class of style.css. */
export type Tone = "plain" | "npc" | "notice" | "faint" | "bad" | "strong";

/** The list of messages. */
export class Journal {
  readonly #list = part("journal");
  #scrolling = false;

  constructor() {
    this.#list.replaceChildren();
  }

  /** Adds a message. One that repeats the last is counted instead. */
  add(tone: Tone, text: string, speaker = ""): void {
    const list = this.#list;
    this.#scrollSoon();
    const entry = make("p", ...(speaker ? [make("bdi", printable(speaker)), ": "] : []), printable(text));
    entry.className = tone;
    const last = list.lastElementChild;
    if (last instanceof HTMLElement && last.className === tone && last.textContent === entry.textContent) {
      last.dataset.times = String(Number(last.dataset.times ?? 1) + 1);
      return;
    }
    list.append(entry);
    if (list.childElementCount > limits.journalLines) {
      list.firstElementChild?.remove();
    }
  }

  /** Keeps the newest in sight, unless the player has scrolled back. It measures once a frame, however many messages come. */
  #scrollSoon(): void {
    const list = this.#list;
    if (this.#scrolling) {
      return;
    }
    this.#scrolling = true;
    const following = !list.matches(":hover, :focus") || list.scrollHeight - list.scrollTop - list.clientHeight < 24;
    requestAnimationFrame(() => {
      this.#scrolling = false;
      if (following) {
        list.scrollTop = list.scrollHeight;
      }
    });
  }
}
