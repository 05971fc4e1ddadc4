import type { Actions } from "./actions.js";
import { keyButton, make, part, write } from "./dom.js";
import type { Client, Json, Notice, Properties } from "./sdk.js";
import { brief, explain, printable, zoneTitle } from "./text.js";
import { fieldsOf, healthOf, isList, nameOf, textOf } from "./values.js";

/** The panels round the world: the player, the target, the spells and the connection. */
export class Panels {
  readonly #client: Client;
  readonly #actions: Actions;
  /** What each list of readings shows, as JSON. */
  readonly #shown = new Map<string, string>();
  #status: Properties = {};

  constructor(client: Client, actions: Actions) {
    this.#client = client;
    this.#actions = actions;
    this.#setSpells([]);
    this.#setParty([]);
    this.update();
  }

  /** Returns whether a panel shows the whole notice, so that the journal need not. */
  take({ name, data }: Notice): boolean {
    const fields = fieldsOf(data);
    if (name === "status" && fields) {
      this.#status = fields;
    } else if (name === "party" && fields?.members !== undefined) {
      this.#setParty(isList(fields.members) ? fields.members : []); // Lua's empty list is an object
      return fields.text === undefined;
    } else if (name === "spells" && isList(data) && data.every(textOf)) {
      this.#setSpells(data.map(textOf));
    } else if (name === "spells" && fields && Object.keys(fields).length === 0) {
      this.#setSpells([]); // Lua's empty list
    } else {
      return false;
    }
    return true;
  }

  update(): void {
    const { self, zone } = this.#client.world();
    write("player-name", printable(self.name));
    write("place", `${zoneTitle(zone)} ${Math.floor(self.position.x)}, ${Math.floor(self.position.y)}`);
    this.#list("readings", { ...healthOf(self), ...this.#status });

    const { target } = this.#actions;
    part("target").hidden = !target;
    if (target) {
      write("target-name", printable(nameOf(target)));
      write("target-kind", `id ${target.id}`);
      this.#list("target-readings", { ...healthOf(target) });
    }

    const { inWorld, connected, roundTrip, loginError } = this.#client.stats();
    part("game").classList.toggle("away", !inWorld || !connected);
    write("round-trip", connected ? `${Math.round(roundTrip)} ms` : "offline");
    write("connection", connected ? "" : `Reconnecting… ${loginError ? explain(loginError) : ""}`);
  }

  #setSpells(spells: string[]): void {
    this.#actions.spells = spells;
    const buttons = spells.slice(0, 9).map((spell, i) => keyButton(String(i + 1), printable(spell), () => { this.#actions.cast(spell); }));
    part("spells").replaceChildren(...buttons);
  }

  #setParty(members: readonly Json[]): void {
    const rows = members.map((member) => {
      const { name, hp = "offline", max_hp } = fieldsOf(member) ?? {};
      return reading(textOf(name), hp, max_hp);
    });
    part("party").replaceChildren(...rows);
  }

  #list(id: string, fields: Properties): void {
    const json = JSON.stringify(fields);
    if (this.#shown.get(id) !== json) {
      this.#shown.set(id, json);
      const isMaximum = (name: string): boolean => name.startsWith("max_") && typeof fields[name.slice(4)] === "number";
      const entries = Object.entries(fields).filter(([name]) => !isMaximum(name));
      const rows = entries.map(([name, value]) => reading(name, value, fields[`max_${name}`]));
      part(id).replaceChildren(...rows.toSorted((a, b) => b.childElementCount - a.childElementCount)); // gauges first
    }
  }
}

/** A field `x` with a `max_x` is a gauge. */
function reading(name: string, value: Json, most: Json | undefined): HTMLElement {
  const figure = make("b", brief(textOf(value) || JSON.stringify(value), 60));
  const row = make("div", make("span", brief(name, 30)), figure);
  row.className = name === "hp" ? "reading hp" : "reading";
  if (typeof value === "number" && typeof most === "number") {
    figure.append(` / ${most}`);
    row.append(Object.assign(make("progress"), { max: most, value, ariaHidden: "true" }));
  }
  return row;
}
