import { Queue, shed, weighed } from "./queue.js";
import { altered, byId } from "./world.js";
export function drawn({ entity, track }, now) {
    return { ...entity, position: track.at(now) };
}
export function listed(figures, entityOf = (figure) => figure.entity) {
    return Array.from(figures.values(), entityOf).sort(byId);
}
export class Playout {
    figures = new Map();
    prompt;
    overflows = 0;
    #cues = new Queue();
    #ready = new Queue();
    #self;
    constructor(self) {
        this.#self = self;
    }
    get due() {
        return this.#cues.first?.due ?? Infinity;
    }
    schedule(due, happening, track) {
        this.#cues.push({ ...weighed(happening), due, track });
        this.advance(-Infinity);
    }
    advance(now) {
        for (let cue; (this.due <= now || this.#cues.over(1)) && (cue = this.#cues.take());) {
            this.#apply(cue);
            this.#queue(cue);
        }
    }
    tell(now, happening) {
        this.advance(now);
        this.#queue(weighed(happening));
    }
    take(now) {
        this.advance(now);
        return this.#ready.take()?.happening;
    }
    endPrompt(id) {
        if (this.prompt?.id === id) {
            this.prompt = undefined;
        }
    }
    #apply({ happening: h, track }) {
        if (h.type === "welcome") {
            this.figures.clear();
        }
        else if (h.type === "enter" && track) {
            this.figures.set(h.entity.id, { entity: h.entity, track });
        }
        else if (h.type === "leave") {
            this.figures.delete(h.id);
        }
        else if (h.type === "move" || h.type === "change") {
            const figure = this.figures.get(h.type === "move" ? h.id : h.entity.id);
            if (figure) {
                figure.entity = h.type === "move" ? altered(figure.entity, { position: h.position }) : h.entity;
            }
        }
        else if (h.type === "prompt") {
            this.prompt = h;
        }
        else if (h.type === "prompt_end") {
            this.endPrompt(h.id);
        }
    }
    #queue({ happening, weight }) {
        this.#ready.push({ happening, weight });
        const last = happening.type === "closed" && happening.final;
        if (this.#ready.over(1) && !last) {
            this.overflows++;
            shed(this.#ready, { type: "refresh", self: this.#self.entity, entities: listed(this.figures) });
        }
    }
}
