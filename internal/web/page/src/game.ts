import { Actions } from "./actions.js";
import { Dialogue } from "./dialogue.js";
import { part } from "./dom.js";
import { listen } from "./input.js";
import { Journal } from "./journal.js";
import { Line } from "./line.js";
import { Narrator } from "./narrator.js";
import { Panels } from "./panels.js";
import { Scene } from "./scene.js";
import type { Client, Closed, Happening } from "./sdk.js";
import { Steering } from "./steering.js";

/** How often the walk and the panels are brought up to date. It is well under a step's 100 ms. */
const beat = 40;
const [slowFrame, longestRest] = [40, 300];

/** The buttons by which the player leaves the world. */
const exits = ["log-off", "open-roster"] as const;
type Exit = (typeof exits)[number];

/** Joins the page's parts to one client, from its login until it has closed for good. */
export class Game {
  readonly #client: Client;
  readonly #end = new AbortController();
  readonly #journal = new Journal();
  readonly #steering: Steering;
  readonly #actions: Actions;
  readonly #scene: Scene;
  readonly #panels: Panels;
  readonly #dialogue: Dialogue;
  readonly #narrator: Narrator;
  #exit: Exit | undefined;

  constructor(client: Client) {
    this.#client = client;
    this.#steering = new Steering(client);
    this.#actions = new Actions(client, this.#steering, this.#journal);
    this.#scene = new Scene(this.#journal);
    this.#panels = new Panels(client, this.#actions);
    this.#dialogue = new Dialogue(client, this.#actions);
    this.#narrator = new Narrator(client, this.#journal);
  }

  /** Resolves with the end of the last session, or with the button by which the player left. */
  async play(): Promise<Closed | Exit> {
    this.#start();
    const timer = setInterval(() => {
      this.#steering.advance();
      this.#dialogue.update();
      this.#panels.update();
    }, beat);
    let closed: Closed | undefined;
    try {
      for await (const happening of this.#client) {
        closed = happening.type === "closed" ? happening : undefined;
        this.#happen(happening);
      }
    } finally {
      clearInterval(timer);
      this.#end.abort();
      part("game").hidden = true;
      void this.#client.close();
    }
    return this.#exit ?? closed ?? "log-off";
  }

  #start(): void {
    const { signal } = this.#end;
    const [client, actions, steering, scene] = [this.#client, this.#actions, this.#steering, this.#scene];
    const line = new Line(client, actions, this.#journal, signal);
    listen({ actions, steering, scene, line, dialogue: this.#dialogue }, signal);
    for (const exit of exits) {
      part(exit).addEventListener("click", () => {
        this.#exit = exit;
        void client.close();
      }, { signal });
    }
    // Otherwise the player would stand there until the session timed out.
    addEventListener("pagehide", () => void client.close(), { signal });

    part("game").hidden = false;
    part("world").focus();
    this.#frame();
  }

  /** After a slow frame it rests for as long again, so that a slow machine still has time to send steps and read verdicts. */
  #frame(): void {
    const start = performance.now();
    const next = (): void => { requestAnimationFrame(() => { this.#frame(); }); };
    if (!this.#end.signal.aborted) {
      setTimeout(() => {
        const took = performance.now() - start; // a timer runs after the browser has painted
        if (took > slowFrame) {
          setTimeout(next, Math.min(took, longestRest));
        } else {
          next();
        }
      });
      this.#scene.draw(this.#client.world(), this.#actions.target?.id, this.#steering.goal);
    }
  }

  #happen(happening: Happening): void {
    this.#steering.happen(happening);
    this.#actions.happen(happening);
    this.#scene.happen(happening);
    const shown = happening.type === "notice" && this.#panels.take(happening);
    if (!shown) {
      this.#narrator.happen(happening);
    }
  }
}
