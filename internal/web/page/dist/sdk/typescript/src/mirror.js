import { Avatar } from "./avatar.js";
import { Malformed, rounded } from "./bytes.js";
import { Clock } from "./clock.js";
import * as limits from "./limits.js";
import { noticeOf } from "./notices.js";
import { listed, Playout } from "./playout.js";
import { difference, isEmpty, merged, noProperties } from "./properties.js";
import { correction, entry, teleport } from "./records.js";
import { Track, travelTime } from "./track.js";
import { Grid } from "./walls.js";
import { altered, byId, distance, samePosition } from "./world.js";
const nowhere = Object.freeze({ minX: 0, minY: 0, width: 0, height: 0 });
export class Mirror {
    avatar;
    playout;
    entities = new Map();
    zone = { zone: "", map: "", bounds: nowhere, walls: new Grid(nowhere), view: 0 };
    clock;
    welcomed = false;
    lastNotice = 0;
    #delay;
    #tick = 0;
    #snapshot;
    #early;
    constructor(delay, holdSteps) {
        this.#delay = delay;
        this.avatar = new Avatar(holdSteps, delay);
        this.playout = new Playout(this.avatar);
    }
    endSession(now) {
        this.playout.advance(Infinity);
        this.playout.prompt = this.#snapshot = this.#early = undefined;
        this.welcomed = false;
        this.lastNotice = 0;
        this.avatar.endSession(now);
    }
    read(now, r) {
        if (r.type === "tick") {
            this.#tick = r.tick;
            if (this.welcomed) {
                this.clock?.observe(now, r.tick);
            }
        }
        else if (r.type === "notice_gap") {
            this.#missNotices(now, r.through);
        }
        else if (r.type === "notice") {
            if (r.number > this.lastNotice) {
                this.#missNotices(now, r.number - 1);
                this.lastNotice = r.number;
                this.#schedule(now, noticeOf(r.name, r.data));
            }
        }
        else if (r.type === "welcome") {
            this.#snapshot = { welcome: r, began: now, tick: this.#tick, walls: new Grid(r.bounds), entities: new Map() };
        }
        else if (this.#snapshot) {
            this.#gather(now, this.#snapshot, r);
        }
        else if (this.welcomed) {
            this.#follow(now, r);
        }
    }
    place(now, placement) {
        if (placement.generation <= this.avatar.generation) {
            return;
        }
        if (placement.cause === entry) {
            this.avatar.entry = placement.generation;
        }
        if (this.welcomed && !this.avatar.travelling) {
            this.#put(now, placement);
        }
        else {
            this.#early = placement;
        }
    }
    pace(now, generation, speed) {
        if (generation === this.#early?.generation) {
            this.#early.speed = speed;
        }
        else if (generation === this.avatar.generation) {
            this.#change(now, this.avatar, speed, noProperties);
        }
    }
    #missNotices(now, through) {
        if (through > this.lastNotice) {
            this.#schedule(now, { type: "gap", notices: through - this.lastNotice, verdicts: 0, other: 0 });
            this.lastNotice = through;
        }
    }
    #gather(now, s, r) {
        if (r.type === "walls" || r.type === "altered") {
            s.walls.gather(r.type, r.runs);
        }
        else if (r.type === "enter") {
            checkRoom(s.entities);
            s.entities.set(r.entity.id, r.entity);
        }
        else if (r.type === "snapshot_end") {
            const { zone, map, bounds, view, self } = s.welcome;
            if (this.welcomed && zone === this.zone.zone && self.id === this.avatar.entity.id) {
                this.#catchUp(now, s);
            }
            else {
                this.#arrive(now, s);
            }
            this.zone = { zone, map, bounds, view, walls: s.walls };
            this.#snapshot = undefined;
            this.#placeEarly(now);
        }
    }
    #arrive(now, s) {
        const { self, generation, zone, map, bounds, time, rate } = s.welcome;
        this.playout.advance(Infinity);
        this.clock = new Clock(s.began, s.tick, time, rate);
        this.welcomed = true;
        this.entities.clear();
        this.avatar.entity = self;
        this.avatar.place(now, generation, self.position, entry);
        this.playout.schedule(now, { type: "welcome", self, zone, map, bounds });
        for (const entity of [...s.entities.values()].sort(byId)) {
            this.#see(now, now, entity);
        }
    }
    #catchUp(now, s) {
        const { self, generation, time } = s.welcome;
        this.clock?.rebase(s.tick, time);
        if (!s.walls.equals(this.zone.walls)) {
            this.playout.tell(now, { type: "wall_change" });
        }
        for (const was of listed(this.entities)) {
            const is = s.entities.get(was.id);
            if (is?.name !== was.name || is.kind !== was.kind) {
                this.#leave(now, was);
            }
        }
        for (const entity of [...s.entities.values()].sort(byId)) {
            this.#see(now, this.#due(now), entity);
        }
        this.#change(now, this.avatar, this.avatar.entity.speed, difference(this.avatar.entity.properties, self.properties));
        this.#put(now, { generation, cause: teleport, position: self.position, speed: self.speed });
    }
    #placeEarly(now) {
        const early = this.#early;
        if (early && !this.avatar.travelling) {
            this.#early = undefined;
            if (early.generation === this.avatar.generation) {
                this.#change(now, this.avatar, early.speed, noProperties);
            }
            this.#put(now, early);
        }
    }
    #put(now, { generation, cause, position, speed }) {
        if (generation > this.avatar.generation) {
            this.avatar.place(now, generation, position, cause);
            this.playout.tell(now, { type: "placed", position, correction: cause === correction });
            this.#change(now, this.avatar, speed, noProperties);
        }
    }
    #follow(now, r) {
        const known = "id" in r ? this.entities.get(r.id) : undefined;
        const own = "id" in r && r.id === this.avatar.entity.id;
        if (r.type === "move" && known) {
            const { x, y, z } = known.entity.position;
            this.#move(now, known, rounded({ x: x + r.dx, y: y + r.dy, z: z + r.dz, facing: r.facing }), r.stop, r.jump);
        }
        else if (r.type === "enter") {
            checkRoom(this.entities);
            this.#see(now, this.#due(now), r.entity);
        }
        else if (r.type === "leave" && known) {
            this.#leave(now, known.entity);
        }
        else if (r.type === "change" && own) {
            this.#change(now, this.avatar, this.avatar.entity.speed, r.changed);
        }
        else if (r.type === "change" && known) {
            this.#change(now, known, r.speed, r.changed);
        }
        else if (r.type === "talk" || r.type === "cast") {
            this.#schedule(now, { ...r, name: (own ? this.avatar : known)?.entity.name ?? "" });
        }
        else if (r.type === "emit") {
            this.#schedule(now, r);
        }
        else if (r.type === "clock") {
            this.clock?.rebase(this.#tick, r.time);
        }
        else if (r.type === "wall_change") {
            this.zone = { ...this.zone, walls: this.zone.walls.changed(r.runs, r.blocked) };
            this.playout.tell(now, { type: "wall_change" });
        }
    }
    #see(now, due, entity) {
        const known = this.entities.get(entity.id);
        if (known) {
            if (!samePosition(known.entity.position, entity.position)) {
                const walked = travelTime(distance(known.entity.position, entity.position), entity.speed) <= limits.maxLag;
                this.#move(now, known, entity.position, walked, !walked);
            }
            this.#change(now, known, entity.speed, difference(known.entity.properties, entity.properties));
        }
        else if (entity.id !== this.avatar.entity.id) {
            const track = new Track(entity.position);
            this.entities.set(entity.id, { entity, track, movedAt: -Infinity });
            this.playout.schedule(due, { type: "enter", entity }, track);
        }
    }
    #leave(now, { id, name }) {
        this.entities.delete(id);
        this.#schedule(now, { type: "leave", id, name });
    }
    #move(now, known, position, stop, jump) {
        const { id, name, speed, position: from } = known.entity;
        const due = this.#due(now);
        if (jump || this.#delay === 0) {
            known.track.jump(now, due, position);
        }
        else {
            let start = known.movedAt;
            if (due - start > limits.maxMoveTime || start >= due) {
                start = due - Math.min(Math.max(travelTime(distance(from, position), speed), this.clock?.interval ?? 0), limits.maxMoveTime);
            }
            known.track.walk(now, start, due, position, speed);
        }
        known.entity = altered(known.entity, { position });
        known.movedAt = stop || jump ? -Infinity : due;
        this.playout.schedule(due, { type: "move", id, name, position, stop, jump });
    }
    #change(now, figure, speed, changed) {
        if (speed === figure.entity.speed && isEmpty(changed)) {
            return;
        }
        figure.entity = altered(figure.entity, { speed, properties: merged(figure.entity.properties, changed) });
        const happening = { type: "change", entity: figure.entity, changed };
        if (figure === this.avatar) {
            this.playout.tell(now, happening);
        }
        else {
            this.#schedule(now, happening);
        }
    }
    #due(now) {
        return this.#delay > 0 && this.clock ? Math.min(this.clock.arrival(this.#tick), now) + this.#delay : now;
    }
    #schedule(now, happening) {
        this.playout.schedule(this.#due(now), happening);
    }
}
function checkRoom(entities) {
    if (entities.size >= limits.maxEntities) {
        throw new Malformed(`over ${limits.maxEntities} entities are in view`);
    }
}
