import { rounded } from "./bytes.js";
import { oneLine } from "./errors.js";
import * as limits from "./limits.js";
import { noProperties } from "./properties.js";
import { correction, push } from "./records.js";
import { Track, travelTime } from "./track.js";
import { altered, distance, samePosition } from "./world.js";
export class Walk {
    goal;
    halted = false;
    stepped = false;
    ended = false;
    short = "";
    constructor(goal) {
        this.goal = goal;
    }
}
export class Avatar {
    entity = Object.freeze({ id: 0, kind: "", name: "", position: rounded({ x: 0, y: 0 }), speed: 0, properties: noProperties });
    track = new Track(this.entity.position);
    generation = 0;
    entry = 0;
    steps = [];
    lateSteps = 0;
    walk;
    #hold;
    #delay;
    constructor(hold, delay) {
        this.#hold = hold;
        this.#delay = delay;
    }
    get travelling() {
        return this.entry > this.generation;
    }
    get predicted() {
        return this.steps.reduce((at, step) => (step.doubted ? at : step.to), this.entity.position);
    }
    place(now, generation, position, cause) {
        this.generation = generation;
        this.entity = altered(this.entity, { position });
        this.steps = [];
        if (cause === correction || cause === push) {
            this.track.divert(now, position);
            this.endWalk(cause === push ? "the player was pushed" : "a step was rejected");
        }
        else {
            this.track = new Track(position);
            this.endWalk("the player was put elsewhere");
        }
    }
    endSession(now) {
        if (this.steps.length > 0 && !this.#hold) {
            this.track.divert(now, this.entity.position);
        }
        this.generation = this.entry = 0;
        this.steps = [];
        this.endWalk("the session ended");
    }
    stepSent(now, ref, to) {
        this.steps.push({ ref, to, sent: now, doubted: false });
        if (!this.#hold) {
            this.#play(now, now, to);
        }
    }
    judge(now, { ref, accepted, reason }, trip) {
        const i = this.steps.findIndex((s) => s.ref === ref);
        const step = this.steps[i];
        if (!step) {
            return;
        }
        const before = this.predicted;
        this.steps.splice(i, 1);
        if (accepted) {
            this.entity = altered(this.entity, { position: step.to });
            if (this.#hold) {
                const start = step.sent + trip + this.#delay;
                this.#play(now, start, step.to);
                this.lateSteps += now > start ? 1 : 0;
            }
        }
        else if (!step.doubted) {
            for (const later of this.steps.slice(i)) {
                later.doubted = true;
            }
            this.endWalk(`a step was rejected as ${oneLine(reason)}`);
        }
        if (!this.#hold && !samePosition(this.predicted, before)) {
            this.track.divert(now, this.predicted);
        }
        this.endWalkIfDone();
    }
    endWalk(short) {
        if (this.walk) {
            this.walk.short = short;
            this.walk.ended = true;
            this.walk = undefined;
        }
    }
    endWalkIfDone() {
        if (this.walk?.stepped && this.steps.length === 0) {
            this.endWalk(this.walk.short);
        }
    }
    #play(now, start, to) {
        const { speed } = this.entity;
        const takes = Math.min(travelTime(distance(this.track.last.position, to), speed), limits.stepInterval);
        this.track.walk(now, start, start + takes, to, speed);
    }
}
