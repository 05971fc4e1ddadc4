import { Avatar } from "./avatar.js";
import { Malformed, rounded } from "./bytes.js";
import { Clock } from "./clock.js";
import { Delay } from "./delay.js";
import type { Happening } from "./happening.js";
import * as limits from "./limits.js";
import { noticeOf } from "./notices.js";
import { listed, Playout, type Figure } from "./playout.js";
import { difference, isEmpty, merged, noProperties } from "./properties.js";
import { correction, entry, teleport, type Arrival, type Placement, type WorldRecord } from "./records.js";
import { Track, travelTime } from "./track.js";
import { Grid } from "./walls.js";
import { altered, byId, distance, samePosition, type Entity, type Position, type Properties, type World } from "./world.js";

/** An entity as of the newest record, with no delay. */
interface Tracked extends Figure {
  /** When its last move was due, or -Infinity if it stands still. */
  movedAt: number;
}

/** Gathers all that the player sees, so that the game is never shown a partial snapshot. */
interface Snapshot {
  welcome: Arrival;
  began: number;
  tick: number;
  walls: Grid;
  entities: Map<number, Entity>;
}

const nowhere = Object.freeze({ minX: 0, minY: 0, width: 0, height: 0 });

/** Turns the server's records and placements into the newest state of the world, and into happenings for the playout. */
export class Mirror {
  readonly avatar: Avatar;
  readonly playout: Playout;
  readonly entities = new Map<number, Tracked>();
  zone: Omit<World, "self" | "entities" | "walls"> & { walls: Grid } = { zone: "", map: "", bounds: nowhere, walls: new Grid(nowhere), view: 0 };
  clock: Clock | undefined;
  /** A snapshot has come in this session. */
  welcomed = false;
  lastNotice = 0;
  readonly #delay: Delay;
  #tick = 0;
  #snapshot: Snapshot | undefined;
  /** The last placement that overtook its zone's snapshot. */
  #early: Placement | undefined;

  constructor(delay: number, adaptive: boolean, holdSteps: boolean) {
    this.#delay = new Delay(delay, adaptive);
    this.avatar = new Avatar(holdSteps, delay);
    this.playout = new Playout(this.avatar);
  }

  /** Keeps the world as it was last seen, for the game to draw meanwhile. */
  endSession(now: number): void {
    this.playout.advance(Infinity);
    this.playout.prompt = this.#snapshot = this.#early = undefined;
    this.welcomed = false;
    this.lastNotice = 0;
    this.avatar.endSession(now);
  }

  read(now: number, r: WorldRecord): void {
    if (r.type === "tick") {
      this.#tick = r.tick;
      if (this.welcomed && this.clock) {
        this.clock.observe(now, r.tick);
        this.#delay.observe(now, now - this.clock.arrival(r.tick));
      }
    } else if (r.type === "notice_gap") {
      this.#missNotices(now, r.through);
    } else if (r.type === "notice") {
      if (r.number > this.lastNotice) {
        this.#missNotices(now, r.number - 1);
        this.lastNotice = r.number;
        this.#schedule(now, noticeOf(r.name, r.data));
      }
    } else if (r.type === "welcome") {
      this.#snapshot = { welcome: r, began: now, tick: this.#tick, walls: new Grid(r.bounds), entities: new Map() };
    } else if (this.#snapshot) {
      this.#gather(now, this.#snapshot, r);
    } else if (this.welcomed) {
      this.#follow(now, r);
    }
  }

  /**
   * Takes a placement, or keeps it back if it is in a zone whose snapshot has yet to come. Until then events
   * bear the old generation, and are rejected as meant for the zone that the game still shows.
   */
  place(now: number, placement: Placement): void {
    if (placement.generation <= this.avatar.generation) {
      return;
    }
    if (placement.cause === entry) {
      this.avatar.entry = placement.generation;
    }
    if (this.welcomed && !this.avatar.travelling) {
      this.#put(now, placement);
    } else {
      this.#early = placement;
    }
  }

  pace(now: number, generation: number, speed: number): void {
    if (generation === this.#early?.generation) {
      this.#early.speed = speed;
    } else if (generation === this.avatar.generation) {
      this.#change(now, this.avatar, speed, noProperties);
    }
  }

  #missNotices(now: number, through: number): void {
    if (through > this.lastNotice) {
      this.#schedule(now, { type: "gap", notices: through - this.lastNotice, verdicts: 0, other: 0 });
      this.lastNotice = through;
    }
  }

  #gather(now: number, s: Snapshot, r: WorldRecord): void {
    if (r.type === "walls" || r.type === "altered") {
      s.walls.gather(r.type, r.runs);
    } else if (r.type === "enter") {
      checkRoom(s.entities);
      s.entities.set(r.entity.id, r.entity);
    } else if (r.type === "snapshot_end") {
      const { zone, map, bounds, view, self } = s.welcome;
      if (this.welcomed && zone === this.zone.zone && self.id === this.avatar.entity.id) {
        this.#catchUp(now, s);
      } else {
        this.#arrive(now, s);
      }
      this.zone = { zone, map, bounds, view, walls: s.walls };
      this.#snapshot = undefined;
      this.#placeEarly(now);
    }
  }

  /** Starts afresh in a zone. What is left of the last one plays out at once. */
  #arrive(now: number, s: Snapshot): void {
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

  /** Tells only what changed while the connection was away. */
  #catchUp(now: number, s: Snapshot): void {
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

  /** Applies the placement that was kept back for the snapshot that has now come. */
  #placeEarly(now: number): void {
    const early = this.#early;
    if (early && !this.avatar.travelling) {
      this.#early = undefined;
      if (early.generation === this.avatar.generation) {
        this.#change(now, this.avatar, early.speed, noProperties); // the speed may have changed since the snapshot
      }
      this.#put(now, early);
    }
  }

  /** Moves the player within the zone, unless a newer placement has been applied. */
  #put(now: number, { generation, cause, position, speed }: Omit<Placement, "type" | "zone">): void {
    if (generation > this.avatar.generation) {
      this.avatar.place(now, generation, position, cause);
      this.playout.tell(now, { type: "placed", position, correction: cause === correction });
      this.#change(now, this.avatar, speed, noProperties);
    }
  }

  /** Takes a record that comes between snapshots. */
  #follow(now: number, r: WorldRecord): void {
    const known = "id" in r ? this.entities.get(r.id) : undefined;
    const own = "id" in r && r.id === this.avatar.entity.id;
    if (r.type === "move" && known) {
      const { x, y, z } = known.entity.position;
      this.#move(now, known, rounded({ x: x + r.dx, y: y + r.dy, z: z + r.dz, facing: r.facing }), r.stop, r.jump);
    } else if (r.type === "enter") {
      checkRoom(this.entities);
      this.#see(now, this.#due(now), r.entity);
    } else if (r.type === "leave" && known) {
      this.#leave(now, known.entity);
    } else if (r.type === "change" && own) {
      this.#change(now, this.avatar, this.avatar.entity.speed, r.changed); // the player's speed comes in replies
    } else if (r.type === "change" && known) {
      this.#change(now, known, r.speed, r.changed);
    } else if (r.type === "talk" || r.type === "cast") {
      this.#schedule(now, { ...r, name: (own ? this.avatar : known)?.entity.name ?? "" });
    } else if (r.type === "emit") {
      this.#schedule(now, r);
    } else if (r.type === "clock") {
      this.clock?.rebase(this.#tick, r.time);
    } else if (r.type === "wall_change") {
      // Not delayed, so that the next step is planned as the server will judge it.
      this.zone = { ...this.zone, walls: this.zone.walls.changed(r.runs, r.blocked) };
      this.playout.tell(now, { type: "wall_change" });
    }
  }

  /** Makes an entity known, or tells how it differs from what was known. */
  #see(now: number, due: number, entity: Entity): void {
    const known = this.entities.get(entity.id);
    if (known) {
      if (!samePosition(known.entity.position, entity.position)) {
        const walked = travelTime(distance(known.entity.position, entity.position), entity.speed) <= limits.maxLag;
        this.#move(now, known, entity.position, walked, !walked);
      }
      this.#change(now, known, entity.speed, difference(known.entity.properties, entity.properties));
    } else if (entity.id !== this.avatar.entity.id) {
      const track = new Track(entity.position);
      this.entities.set(entity.id, { entity, track, movedAt: -Infinity });
      this.playout.schedule(due, { type: "enter", entity }, track);
    }
  }

  #leave(now: number, { id, name }: Entity): void {
    this.entities.delete(id);
    this.#schedule(now, { type: "leave", id, name });
  }

  #move(now: number, known: Tracked, position: Position, stop: boolean, jump: boolean): void {
    const { id, name, speed, position: from } = known.entity;
    const due = this.#due(now);
    const travel = travelTime(distance(from, position), speed);
    const glide = Math.min(travel, due - known.movedAt, limits.maxLag);
    if (jump || this.#delay.current === 0) {
      known.track.jump(now, due, position);
    } else if (this.#delay.adaptive && Number.isFinite(known.movedAt) && glide > limits.maxMoveTime) {
      // The server has combined many steps into this move. At the entity's own speed, it lasts until the next one.
      const start = due - limits.stepInterval;
      known.track.walk(now, start, start + glide, position, speed);
    } else {
      // A move takes the time since the entity's previous move. If that is not recent, its speed decides.
      let start = known.movedAt;
      if (due - start > limits.maxMoveTime || start >= due) {
        start = due - Math.min(Math.max(travel, this.clock?.interval ?? 0), limits.maxMoveTime);
      }
      known.track.walk(now, start, due, position, speed);
    }
    known.entity = altered(known.entity, { position });
    known.movedAt = stop || jump ? -Infinity : due;
    this.playout.schedule(due, { type: "move", id, name, position, stop, jump });
  }

  /** The player's own changes are not delayed, as their placements are not. */
  #change(now: number, figure: Figure, speed: number, changed: Properties): void {
    if (speed === figure.entity.speed && isEmpty(changed)) {
      return;
    }
    figure.entity = altered(figure.entity, { speed, properties: merged(figure.entity.properties, changed) });
    const happening = { type: "change", entity: figure.entity, changed } as const;
    if (figure === this.avatar) {
      this.playout.tell(now, happening);
    } else {
      this.#schedule(now, happening);
    }
  }

  /** When the current tick is played. */
  #due(now: number): number {
    return this.#delay.current > 0 && this.clock ? Math.min(this.clock.arrival(this.#tick), now) + this.#delay.current : now;
  }

  #schedule(now: number, happening: Happening): void {
    this.playout.schedule(this.#due(now), happening);
  }
}

function checkRoom(entities: ReadonlyMap<number, unknown>): void {
  if (entities.size >= limits.maxEntities) {
    throw new Malformed(`over ${limits.maxEntities} entities are in view`);
  }
}
