import { make, part, write } from "./dom.js";
import { forget, keepLogin } from "./kept.js";
import { request } from "./request.js";
import { type Account, changePassword, type Character, type Client, connect, createCharacter, deleteAccount, deleteCharacter } from "./sdk.js";
import { configOf, type Who } from "./server.js";
import { brief, explain } from "./text.js";
import { fieldsOf } from "./values.js";

/** A player in the world, or else why they are back at the login screen. */
type Outcome = { readonly who: Who; readonly client: Client } | string;

const longestSummary = 120;

/** The character screen, which also changes the password and deletes the account. It holds the password only while it is shown. */
export class Roster {
  readonly #shown = new AbortController();
  #who: Who;
  #account: Account;
  #outcome: Outcome | undefined;

  constructor(who: Who, account: Account) {
    this.#who = { ...who, register: false };
    this.#account = account;
  }

  async show(): Promise<Outcome> {
    const { signal } = this.#shown;
    const buttons = {
      "new-character": () => this.#create(),
      "change-password": () => this.#changePassword(),
      "delete-account": () => this.#deleteAccount(),
      "leave-roster": () => { this.#leave(); },
    };
    for (const [id, work] of Object.entries(buttons)) {
      part(id).addEventListener("click", () => void this.#run(work), { signal });
    }
    part("roster").hidden = false;
    write("roster-message", "");
    const [latest] = this.#account.characters.toSorted((a, b) => (b.lastPlayed ?? 0) - (a.lastPlayed ?? 0));
    this.#draw(latest?.uid);
    await new Promise((resolve) => { signal.addEventListener("abort", resolve); });
    part("roster").hidden = true;
    part("characters").replaceChildren();
    return this.#outcome ?? "";
  }

  /** Does one thing at a time. The buttons stay enabled meanwhile, so that they keep the focus. */
  async #run(work: () => Promise<void> | void): Promise<void> {
    const list = part("characters");
    if (list.ariaBusy === "true") {
      return;
    }
    list.ariaBusy = "true";
    write("roster-message", "");
    try {
      await work();
    } catch (error) {
      write("roster-message", explain(error));
      part("roster-message").scrollIntoView({ block: "nearest" });
    }
    list.ariaBusy = "false";
    if (this.#outcome !== undefined) {
      this.#shown.abort();
    }
  }

  /** Gives the focus to one character, or else to the first. */
  #draw(focused?: number): void {
    const { name, guest, maxCharacters, characters } = this.#account;
    write("account-name", name);
    write("character-count", maxCharacters > 1 ? `${characters.length} of ${maxCharacters}` : "");
    write("change-password", guest ? "Set a password" : "Change the password");
    part("guest-note").hidden = !guest;
    part("new-character").hidden = characters.length >= maxCharacters;
    const rows = characters.map((character) => this.#row(character));
    part("characters").replaceChildren(...rows);
    (rows[characters.findIndex(({ uid }) => uid === focused)] ?? rows[0])?.querySelector("button")?.focus();
  }

  #row(character: Character): HTMLElement {
    const play = make("button", make("span", "Play as ", make("bdi", character.name)), ...describe(character).map((line) => make("small", line)));
    play.addEventListener("click", () => void this.#run(() => this.#play(character)));
    const remove = make("button", "Delete");
    remove.ariaLabel = `Delete ${character.name}`;
    remove.addEventListener("click", () => void this.#run(() => this.#delete(character)));
    return make("li", play, ...(this.#account.characters.length > 1 ? [remove] : []));
  }

  /** Applies a change to the list locally. Fetching the list again could fail, and hide that the change was made. */
  #changed(change: Partial<Account>, message: string, focused?: number): void {
    this.#account = { ...this.#account, ...change };
    write("roster-message", message);
    this.#draw(focused);
  }

  async #play({ name }: Character): Promise<void> {
    write("roster-message", "Connecting…");
    this.#outcome = { who: { guest: this.#who.guest }, client: await connect({ ...configOf(this.#who), character: name }) };
  }

  #leave(): void {
    keepLogin({});
    this.#outcome = "You are logged off.";
  }

  async #create(): Promise<void> {
    let made: Character | undefined;
    await request({
      title: "New character", text: "Other players will see this name.", fields: [["Name", "off"]], confirm: "Create",
      act: async ([name = ""]) => { made = await createCharacter(configOf(this.#who), name.trim()); },
    });
    if (made) {
      this.#changed({ characters: [...this.#account.characters, made] }, `${made.name} is ready.`, made.uid);
    }
  }

  async #delete({ uid, name }: Character): Promise<void> {
    const deleted = await request({
      title: `Delete ${name}?`, text: "The character and all that it has will be gone for good.", fields: [], confirm: "Delete",
      act: () => deleteCharacter(configOf(this.#who), name),
    });
    if (deleted) {
      this.#changed({ characters: this.#account.characters.filter((other) => other.uid !== uid) }, `${name} is deleted.`);
    }
  }

  async #changePassword(): Promise<void> {
    const { name, guest } = this.#account;
    const changed = await request({
      title: guest ? "Set a password" : "Change the password", text: `You will log in with the name ${name} and this password.`,
      fields: [...this.#proofFields(), ["New password", "new-password"], ["New password again", "new-password"]], confirm: "Save",
      act: async (values) => {
        const [password = "", again] = values.slice(-2);
        if (password !== again) {
          throw new Error("the two new passwords differ");
        }
        await changePassword(configOf(this.#proof(values)), password);
        forget(this.#who.guest);
        this.#who = { name, password };
      },
    });
    if (changed) {
      this.#changed({ guest: false }, `The password is saved. Your name for logging in is ${name}.`);
    }
  }

  async #deleteAccount(): Promise<void> {
    const deleted = await request({
      title: "Delete the account?", text: `${this.#account.name} and all its characters will be gone for good.`, fields: this.#proofFields(), confirm: "Delete",
      act: (values) => deleteAccount(configOf(this.#proof(values))),
    });
    if (deleted) {
      forget(this.#who.guest);
      this.#outcome = "Your account is deleted.";
    }
  }

  #proofFields(): [string, "current-password"][] {
    return this.#account.guest ? [] : [["Current password", "current-password"]];
  }

  #proof([password]: string[]): Who {
    return this.#account.guest ? this.#who : { name: this.#account.name, password };
  }
}

/** Returns a line for the world's summary, if it has one, and a line for where and when the character last played. */
function describe({ zone, lastPlayed, summary }: Character): string[] {
  const plain = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));
  const fields = fieldsOf(summary);
  const told = fields ? Object.entries(fields).map(([key, value]) => `${key} ${plain(value)}`).join(", ") : plain(summary ?? "");
  const when = lastPlayed ? new Date(lastPlayed).toLocaleDateString(undefined, { dateStyle: "medium" }) : "";
  return [brief(told, longestSummary), [zone, when].filter(Boolean).join(", ") || "New"].filter(Boolean);
}
