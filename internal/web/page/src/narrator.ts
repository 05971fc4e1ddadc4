import { write } from "./dom.js";
import type { Journal, Tone } from "./journal.js";
import type { Client, Emit, Happening, Notice, Verdict } from "./sdk.js";
import { brief, zoneTitle } from "./text.js";
import { fieldsOf, isPlayer, textOf } from "./values.js";

const builtIn = new Set(["walk", "talk", "cast", "interact", "answer"]);
const announcementTime = 10_000;

/** Puts happenings into words. */
export class Narrator {
  readonly #client: Client;
  readonly #journal: Journal;
  #announcement: number | undefined;

  constructor(client: Client, journal: Journal) {
    this.#client = client;
    this.#journal = journal;
  }

  happen(h: Happening): void {
    if (h.type === "welcome") {
      this.#journal.add("strong", `You are in ${zoneTitle(h.zone)}.`);
    } else if (h.type === "talk") {
      const speaker = this.#client.entity(h.id);
      this.#journal.add(speaker && !isPlayer(speaker) ? "npc" : "plain", h.text, h.name);
    } else if (h.type === "cast" && h.target === this.#client.self().id && h.id !== h.target) {
      this.#journal.add("plain", `${h.name} casts ${h.spell} at you.`);
    } else if (h.type === "emit" || h.type === "notice") {
      this.#message(h);
    } else if (h.type === "verdict") {
      this.#verdict(h);
    } else if (h.type === "gap") {
      this.#journal.add("bad", `${h.notices + h.verdicts + h.other} messages were lost.`);
    } else if (h.type === "closed" && !h.final) {
      this.#journal.add("bad", `The session ended (${h.detail || h.reason}).`);
    }
  }

  #message({ type, name, data }: Emit | Notice): void {
    const text = textOf(fieldsOf(data)?.text);
    if (!text) {
      this.#journal.add("faint", `${name} ${data === undefined ? "" : JSON.stringify(data)}`);
    } else if (name === "$announcement") {
      this.#journal.add("strong", `Announcement: ${text}`);
      write("announcement", brief(text, 300));
      clearTimeout(this.#announcement);
      this.#announcement = setTimeout(() => { write("announcement", ""); }, announcementTime);
    } else {
      this.#journal.add(type === "notice" ? "notice" : "plain", text);
    }
  }

  #verdict(verdict: Verdict): void {
    const words = wordsFor(verdict);
    if (words) {
      this.#journal.add(...words);
    }
  }
}

function wordsFor({ event, accepted, reply, reason, detail }: Verdict): [Tone, string] | undefined {
  if (accepted) {
    return builtIn.has(event) ? undefined : ["faint", `${event}: ${reply === undefined ? "accepted" : JSON.stringify(reply)}`];
  }
  if (event === "walk" && (reason === "stale" || reason === "unknown")) {
    return undefined; // steps under way at a portal or a restart are rejected routinely, so that is not shown
  }
  if (reason === "unknown") {
    return ["bad", `${event}: the session ended first, so it may or may not have happened.`];
  }
  if (event === "interact" && reason === "no_target") {
    return ["faint", "There is no answer."];
  }
  const subject = event === "talk" ? "That" : event; // a /command is sent as talk
  return ["bad", detail ? `${detail} (${reason})` : `${subject} was rejected: ${reason}`];
}
