import { part } from "./dom.js";
import { ClientError, distance } from "./sdk.js";
import { explain } from "./text.js";
import { healthOf, isPlayer } from "./values.js";
export class Actions {
    spells = [];
    #client;
    #steering;
    #journal;
    #target = 0;
    #firstZone;
    constructor(client, steering, journal) {
        this.#client = client;
        this.#steering = steering;
        this.#journal = journal;
    }
    get target() {
        return this.#client.entity(this.#target);
    }
    happen(h) {
        if (h.type === "welcome" || (h.type === "leave" && h.id === this.#target)) {
            this.clearTarget();
        }
        if (h.type === "welcome" && (this.#firstZone ??= h.zone) !== h.zone) {
            part("hint").hidden = true;
        }
    }
    attempt(send) {
        try {
            send();
            return true;
        }
        catch (error) {
            const away = error instanceof ClientError && error.kind === "not_in_world";
            this.#journal.add("bad", `Not sent. ${away ? "There is no connection just now." : explain(error)}`);
            return false;
        }
    }
    pick(entity) {
        if (isPlayer(entity) || (healthOf(entity) && entity.id !== this.#target)) {
            this.#target = entity.id;
        }
        else {
            this.#visit(entity);
        }
    }
    clearTarget() {
        this.#target = 0;
    }
    nextTarget() {
        const others = this.#nearby();
        this.#target = others[others.findIndex(({ id }) => id === this.#target) + 1]?.id ?? 0;
    }
    talk() {
        const npcs = this.#nearby().filter((entity) => !isPlayer(entity));
        const npc = npcs.find(({ id }) => id === this.#target) ?? npcs.find((each) => !healthOf(each)) ?? npcs[0];
        if (npc) {
            this.#visit(npc);
        }
        else {
            this.#journal.add("faint", "There is no NPC in sight to talk to.");
        }
    }
    cast(spell) {
        if (spell === undefined) {
            this.#journal.add("faint", "No spell has that number. Type :cast and a spell's name.");
        }
        else {
            this.attempt(() => this.#client.cast(spell, this.#target));
        }
    }
    answer(prompt, choice) {
        const chosen = prompt.choices[choice - 1];
        if (this.attempt(() => this.#client.answer(prompt.id, choice)) && chosen !== undefined) {
            this.#journal.add("npc", prompt.text, prompt.name);
            this.#journal.add("faint", `> ${chosen}`);
        }
    }
    #visit({ id }) {
        part("hint").hidden = true;
        this.#steering.approach(id, () => this.attempt(() => this.#client.interact(id)));
    }
    #nearby() {
        const { self, entities } = this.#client.world();
        return entities.toSorted((a, b) => distance(self.position, a.position) - distance(self.position, b.position));
    }
}
