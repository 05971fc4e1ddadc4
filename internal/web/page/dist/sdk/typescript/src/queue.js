import * as limits from "./limits.js";
export function weighed(happening) {
    const light = happening.type === "move" || happening.type === "leave" || happening.type === "refresh";
    return { happening, weight: light ? 0 : JSON.stringify(happening).length };
}
export class Queue {
    #items = [];
    #head = 0;
    #bytes = 0;
    get first() {
        return this.#items[this.#head];
    }
    over(share) {
        return this.#items.length - this.#head > limits.maxQueued * share || this.#bytes > limits.maxQueuedBytes * share;
    }
    push(item) {
        this.#items.push(item);
        this.#bytes += item.weight;
    }
    take() {
        const item = this.first;
        if (item) {
            this.#bytes -= item.weight;
            this.#items[this.#head++] = undefined;
            if (this.#head * 2 >= this.#items.length) {
                this.#items = this.#items.slice(this.#head);
                this.#head = 0;
            }
        }
        return item;
    }
    drop(unwanted) {
        for (let left = this.#items.length - this.#head; left > 0; left--) {
            const item = this.take();
            if (item && !unwanted(item)) {
                this.push(item);
            }
        }
    }
    prepend(item) {
        this.#items.splice(this.#head, 0, item);
        this.#bytes += item.weight;
    }
}
export function shed(queue, view) {
    const gap = { type: "gap", notices: 0, verdicts: 0, other: 0 };
    const count = (h) => {
        if (h.type === "gap") {
            gap.notices += h.notices;
            gap.verdicts += h.verdicts;
            gap.other += h.other;
        }
        else if (h.type === "verdict") {
            gap.verdicts++;
        }
        else {
            gap[["notice", "prompt", "prompt_end"].includes(h.type) ? "notices" : "other"]++;
        }
        return true;
    };
    queue.drop(({ happening: h }) => ["enter", "leave", "move", "change", "wall_change", "refresh"].includes(h.type));
    queue.drop(({ happening: h }) => ["talk", "cast", "emit"].includes(h.type) && queue.over(0.5) && count(h));
    let welcome;
    for (let item; queue.over(0.5) && (item = queue.take());) {
        if (item.happening.type === "welcome") {
            [welcome, item] = [item, welcome];
        }
        if (item) {
            count(item.happening);
        }
    }
    if (gap.notices + gap.verdicts + gap.other > 0) {
        queue.prepend(weighed(gap));
    }
    if (welcome) {
        queue.prepend(welcome);
    }
    queue.push(weighed(view));
}
