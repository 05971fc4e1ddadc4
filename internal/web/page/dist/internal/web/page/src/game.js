import { Actions } from "./actions.js";
import { Dialogue } from "./dialogue.js";
import { part } from "./dom.js";
import { listen } from "./input.js";
import { Journal } from "./journal.js";
import { Line } from "./line.js";
import { Narrator } from "./narrator.js";
import { Panels } from "./panels.js";
import { Scene } from "./scene.js";
import { Steering } from "./steering.js";
const beat = 40;
const [slowFrame, longestRest] = [40, 300];
const exits = ["log-off", "open-roster"];
export class Game {
    #client;
    #end = new AbortController();
    #journal = new Journal();
    #steering;
    #actions;
    #scene;
    #panels;
    #dialogue;
    #narrator;
    #exit;
    constructor(client) {
        this.#client = client;
        this.#steering = new Steering(client);
        this.#actions = new Actions(client, this.#steering, this.#journal);
        this.#scene = new Scene(this.#journal);
        this.#panels = new Panels(client, this.#actions);
        this.#dialogue = new Dialogue(client, this.#actions);
        this.#narrator = new Narrator(client, this.#journal);
    }
    async play() {
        this.#start();
        const timer = setInterval(() => {
            this.#steering.advance();
            this.#dialogue.update();
            this.#panels.update();
        }, beat);
        let closed;
        try {
            for await (const happening of this.#client) {
                closed = happening.type === "closed" ? happening : undefined;
                this.#happen(happening);
            }
        }
        finally {
            clearInterval(timer);
            this.#end.abort();
            part("game").hidden = true;
            void this.#client.close();
        }
        return this.#exit ?? closed ?? "log-off";
    }
    #start() {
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
        addEventListener("pagehide", () => void client.close(), { signal });
        part("game").hidden = false;
        part("world").focus();
        this.#frame();
    }
    #frame() {
        const start = performance.now();
        const next = () => { requestAnimationFrame(() => { this.#frame(); }); };
        if (!this.#end.signal.aborted) {
            setTimeout(() => {
                const took = performance.now() - start;
                if (took > slowFrame) {
                    setTimeout(next, Math.min(took, longestRest));
                }
                else {
                    next();
                }
            });
            this.#scene.draw(this.#client.world(), this.#actions.target?.id, this.#steering.goal);
        }
    }
    #happen(happening) {
        this.#steering.happen(happening);
        this.#actions.happen(happening);
        this.#scene.happen(happening);
        const shown = happening.type === "notice" && this.#panels.take(happening);
        if (!shown) {
            this.#narrator.happen(happening);
        }
    }
}
