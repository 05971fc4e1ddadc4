import { findPath } from "./path.js";
import { ClientError, distance } from "./sdk.js";
const talkingDistance = 1.4;
export class Steering {
    #client;
    #held = new Map();
    #path = [];
    #aim;
    #errand;
    constructor(client) {
        this.#client = client;
    }
    get goal() {
        return this.#errand ? undefined : this.#path.at(-1);
    }
    hold(key, direction) {
        this.#forget();
        this.#held.set(key, direction);
        this.advance();
    }
    release(key) {
        const before = this.#held.size;
        if (key === undefined) {
            this.#held.clear();
        }
        else {
            this.#held.delete(key);
        }
        if (before > 0 && this.#held.size === 0) {
            this.#client.halt();
        }
    }
    goTo(goal) {
        this.#forget();
        this.#plan(goal);
    }
    approach(id, arrive) {
        this.#forget();
        this.#errand = { id, arrive };
    }
    happen(h) {
        if (h.type === "welcome" || h.type === "placed" || h.type === "closed" || (h.type === "verdict" && h.event === "walk" && !h.accepted)) {
            this.#forget();
        }
        else if (h.type === "wall_change" && this.#aim && this.#path.length > 0) {
            this.#plan(this.#aim);
        }
    }
    advance() {
        try {
            if (this.#held.size > 0) {
                this.#followKeys();
            }
            else {
                this.#runErrand();
                this.#followPath();
            }
        }
        catch (error) {
            if (!(error instanceof ClientError)) {
                throw error;
            }
            this.#forget();
        }
    }
    #forget() {
        this.#path = [];
        this.#errand = undefined;
    }
    #plan(goal) {
        this.#aim = goal;
        this.#path = findPath(this.#client.world(), this.#client.position(), goal);
    }
    #followKeys() {
        let { x, y } = this.#client.position();
        const { speed } = this.#client.self();
        for (const direction of new Set(this.#held.values())) {
            x += (direction.x * speed) / 2;
            y += (direction.y * speed) / 2;
        }
        this.#client.walkToward(x, y);
    }
    #followPath() {
        const [corner] = this.#path;
        if (corner && distance(corner, this.#client.position()) < 0.01) {
            this.#path.shift();
        }
        const [next] = this.#path;
        if (next) {
            this.#client.walkToward(next.x, next.y);
        }
    }
    #runErrand() {
        const errand = this.#errand;
        if (!errand) {
            return;
        }
        const at = this.#client.entity(errand.id)?.position;
        const near = at && distance(at, this.#client.position()) <= talkingDistance;
        if (!at) {
            this.#errand = undefined;
        }
        else if (near || (errand.at && this.#path.length === 0)) {
            errand.at = at;
            this.#path = [];
            this.#client.halt();
            if (!this.#client.walking()) {
                this.#errand = undefined;
                errand.arrive();
            }
        }
        else if (!errand.at || distance(at, errand.at) > 1) {
            errand.at = at;
            this.#plan(at);
        }
    }
}
