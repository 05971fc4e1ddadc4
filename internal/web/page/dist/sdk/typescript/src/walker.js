import { Walk } from "./avatar.js";
import { rounded } from "./bytes.js";
import { messageOf } from "./errors.js";
import * as events from "./events.js";
import * as limits from "./limits.js";
import { alarm } from "./waiting.js";
const grain = 0.001;
const leastSlide = 0.01;
export class Walker {
    #mirror;
    #send;
    #bell;
    #timer;
    #nextStep = -Infinity;
    #striding = false;
    constructor(mirror, send, bell) {
        this.#mirror = mirror;
        this.#send = send;
        this.#bell = bell;
    }
    step(now, to, stop) {
        const ticket = this.#send(events.walk(to, stop));
        this.#mirror.avatar.stepSent(now, ticket.ref, to);
        this.#striding = !stop;
        return ticket;
    }
    start(goal) {
        const { avatar } = this.#mirror;
        let { walk } = avatar;
        if (walk?.goal.x !== goal.x || walk.goal.y !== goal.y || walk.halted) {
            this.end("another walk began");
            walk = avatar.walk = new Walk(goal);
            this.stride();
        }
        return walk;
    }
    end(short) {
        this.#mirror.avatar.endWalk(short);
        this.#bell.ring();
    }
    endSession() {
        clearTimeout(this.#timer);
        this.#timer = undefined;
        this.#striding = false;
    }
    stride() {
        const { avatar } = this.#mirror;
        const { walk } = avatar;
        if (!walk || walk.stepped || avatar.travelling || avatar.steps.length >= limits.maxStepsAhead) {
            return;
        }
        const now = performance.now();
        if (now >= this.#nextStep) {
            this.#advance(now, walk);
            this.#bell.ring();
        }
        if (avatar.walk && !walk.stepped) {
            this.#timer ??= alarm(this.#nextStep, () => {
                this.#timer = undefined;
                this.stride();
            });
        }
    }
    #advance(now, walk) {
        const { avatar } = this.#mirror;
        const next = walk.halted ? undefined : this.#toward(avatar.predicted, walk.goal);
        const to = next ?? avatar.predicted;
        walk.stepped = !next || !this.#toward(next, walk.goal);
        if (next || this.#striding) {
            try {
                void this.step(now, to, walk.stepped);
            }
            catch (error) {
                avatar.endWalk(messageOf(error));
                return;
            }
            this.#nextStep = (now - this.#nextStep > limits.stepInterval / 2 ? now : this.#nextStep) + limits.stepInterval;
        }
        if (walk.stepped && (to.x !== walk.goal.x || to.y !== walk.goal.y)) {
            const obstacle = avatar.entity.speed > 0 ? "a wall or the zone's edge is in the way" : "the player's speed is 0";
            walk.short = walk.halted ? "it was halted" : obstacle;
        }
        avatar.endWalkIfDone();
    }
    #toward(from, goal) {
        const { bounds, walls } = this.#mirror.zone;
        const [right, bottom] = [bounds.minX + bounds.width, bounds.minY + bounds.height];
        const dx = Math.min(Math.max(goal.x, bounds.minX), right - grain) - from.x;
        const dy = Math.min(Math.max(goal.y, bounds.minY), bottom - grain) - from.y;
        const direct = { x: dx, y: dy, least: grain * 0.9 };
        const level = { x: dx, y: 0, least: leastSlide };
        const upright = { x: 0, y: dy, least: leastSlide };
        const ways = Math.abs(dy) > Math.abs(dx) ? [direct, upright, level] : [direct, level, upright];
        const full = (this.#mirror.avatar.entity.speed * limits.stepInterval) / 1000 - grain;
        for (const reach of [full, full / 2, full / 4]) {
            for (const { x, y, least } of ways) {
                const length = Math.hypot(x, y);
                if (Math.min(length, reach) >= least) {
                    const share = Math.min(1, reach / length);
                    const to = rounded({ x: from.x + x * share, y: from.y + y * share, z: from.z, facing: (Math.atan2(y, x) * 180) / Math.PI });
                    if (to.x >= bounds.minX && to.x < right && to.y >= bounds.minY && to.y < bottom && !walls.blocks(from, to)) {
                        return to;
                    }
                }
            }
        }
        return undefined;
    }
}
