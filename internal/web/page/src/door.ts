import { element, part, write } from "./dom.js";
import { Game } from "./game.js";
import { browserGuest, keepLogin, tab } from "./kept.js";
import { Roster } from "./roster.js";
import { type Account, type Client, ClientError, connect, type ErrorKind, listCharacters, newGuestSecret } from "./sdk.js";
import { configOf, offer, type Who } from "./server.js";
import { brief, explain } from "./text.js";

/** A player in the world, or on the character screen. */
type Arrival = { readonly who: Who; readonly client: Client } | { readonly who: Who; readonly account: Account };

const endings = new Map([
  ["replaced", "Your account logged in somewhere else."],
  ["kicked", "You were kicked."],
  ["banned", "You are banned."],
  ["bad_token", "Your login is no longer valid. Log in again."],
  ["logoff", "You are logged off."],
]);

/** How many made-up names a new guest tries. */
const guestNames = 5;

/** The login screen, which logs in as a guest, by name, or by the token that this tab has kept. */
export class Door {
  readonly #password = element("password", HTMLInputElement);

  open(): void {
    part("as-guest").addEventListener("click", () => void this.#enter(choosingGuest));
    part("continue").addEventListener("click", () => void this.#enter(returning));
    part("login").addEventListener("submit", (event) => {
      event.preventDefault();
      const who = { name: element("name", HTMLInputElement).value.trim(), password: this.#password.value, register: offer.registration };
      void this.#enter(() => (offer.severalCharacters ? choose(who) : join(who)));
    });
    write("open-roster", offer.severalCharacters ? "Characters" : "Account");

    this.#show("");
    if (tab.token.value) {
      void this.#enter(returning);
    } else if (guestLink()) {
      void this.#enter(guest);
    }
  }

  /** Runs the character screen and the game in turn, until one of them returns to the login screen with a reason. */
  async #enter(way: () => Promise<Arrival>): Promise<void> {
    try {
      let next: Arrival | string = await this.#wait(way);
      this.#password.value = "";
      while (typeof next !== "string") {
        part("door").hidden = true;
        next = "client" in next ? await this.#play(next.client, next.who.guest) : await new Roster(next.who, next.account).show();
      }
      this.#show(next);
    } catch (error) {
      this.#show(explain(error));
    }
  }

  #wait(way: () => Promise<Arrival>): Promise<Arrival> {
    part("door").hidden = false;
    element("ways-in", HTMLFieldSetElement).disabled = true;
    write("door-message", "Connecting…");
    return way();
  }

  async #play(client: Client, secret: string | undefined): Promise<Arrival | string> {
    keepLogin({ token: client.token, name: client.self().name, guest: secret });
    const end = await new Game(client).play();
    if (end === "open-roster") {
      return this.#wait(() => choose(keptLogin()));
    }
    const { reason, detail } = end === "log-off" ? { reason: "logoff", detail: "" } : end;
    if (end === "log-off" || reason === "bad_token") {
      keepLogin({});
    }
    return `${endings.get(reason) ?? `The session ended: ${reason}.`} ${brief(detail, 300)}`;
  }

  #show(message: string): void {
    const [known, guests] = [tab.token.value !== "", guestsPlay()];
    part("door").hidden = false;
    element("ways-in", HTMLFieldSetElement).disabled = false;
    write("door-message", message);
    write("continue", `Continue as ${tab.name.value}`);
    write("by-name", `${guests ? "or with a name of your own. " : ""}${offer.registration ? "A new name makes an account." : "This server takes no new accounts."}`);
    part("continue").hidden = !known;
    part("as-guest").hidden = !guests;
    part("as-guest").classList.toggle("primary", !known);
    part("play").classList.toggle("primary", !known && !guests);
    (this.#password.value ? this.#password : part(known ? "continue" : guests ? "as-guest" : "name")).focus();
  }
}

/** A server that makes no new guests still lets in those that it has. */
function guestsPlay(): boolean {
  return offer.guests || browserGuest.value !== "";
}

function guestLink(): boolean {
  return location.hash === "#guest" && guestsPlay();
}

function failedAs(kind: ErrorKind, error: unknown): boolean {
  return error instanceof ClientError && error.kind === kind;
}

async function join(who: Who): Promise<Arrival> {
  return { who: { guest: who.guest }, client: await connect(configOf(who)) };
}

async function choose(who: Who): Promise<Arrival> {
  return { who, account: await listCharacters(configOf(who)) };
}

/** The secret is kept before it is sent, since the answer may be lost. The server ignores the name if it knows the secret. */
async function guest(): Promise<Arrival> {
  browserGuest.value ||= newGuestSecret();
  for (let tries = 1; ; tries++) {
    try {
      return await join({ guest: browserGuest.value, name: `Guest${100_000 + Math.floor(Math.random() * 900_000)}` });
    } catch (error) {
      if (!failedAs("name_taken", error) || tries === guestNames) {
        throw error;
      }
    }
  }
}

/** A guest who has been here before may have characters to choose from. */
async function choosingGuest(): Promise<Arrival> {
  try {
    return offer.severalCharacters && browserGuest.value ? await choose({ guest: browserGuest.value }) : await guest();
  } catch (error) {
    if (failedAs("wrong_password", error)) {
      return guest();
    }
    throw error;
  }
}

/** Prefers a guest's secret, because a token cannot set a password or delete the account. */
function keptLogin(): Who {
  return tab.guest.value ? { guest: tab.guest.value } : { token: tab.token.value };
}

async function returning(): Promise<Arrival> {
  try {
    return { ...(await join({ token: tab.token.value })), who: keptLogin() };
  } catch (error) {
    if (failedAs("bad_token", error)) {
      keepLogin({});
      if (guestLink()) {
        return guest(); // each demo is a new world at the same address
      }
    }
    throw error;
  }
}
