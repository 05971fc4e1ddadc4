// Lists and changes an account's characters, changes its password, or deletes it. None of this starts a session.
import { credentialsOf, settingsOf, type Config } from "./config.js";
import { ClientError, messageOf } from "./errors.js";
import { Gate, type Ask } from "./gate.js";
import { isObject, numberOf, stringOf } from "./json.js";
import { post } from "./post.js";
import { Hope, isRefusal } from "./refusals.js";
import type { Json, Properties } from "./world.js";

/** An account and its characters, as a character selection screen needs them. */
export interface Account {
  readonly name: string;
  /** It has no password yet. */
  readonly guest: boolean;
  readonly maxCharacters: number;
  /** Oldest first. */
  readonly characters: readonly Character[];
}

/** One of an account's characters. Only {@link listCharacters} sets the optional fields, where the character has them. */
export interface Character {
  readonly uid: number;
  readonly name: string;
  /** The name of the map that it was last in. */
  readonly zone?: string | undefined;
  /** In Unix milliseconds. */
  readonly lastPlayed?: number | undefined;
  /** What the world's scripts stored as `$summary`. */
  readonly summary?: Json | undefined;
}

const [list, create] = ["characters/list", "characters/create"];

/** Returns a secret for the config's `guest`. Store it on the device before the first login, and keep it as secret as a password. */
export function newGuestSecret(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * Returns the account that the config logs in to. Like the other account functions, it starts no session, and waits for a busy server as
 * `login` does. After `unreachable`, a change may or may not have been made.
 */
export async function listCharacters(config: Config): Promise<Account> {
  const { name, guest, max_characters, characters } = await call(config, list, {});
  return {
    name: stringOf(name),
    guest: guest === true,
    maxCharacters: numberOf(max_characters),
    characters: (Array.isArray(characters) ? characters : []).filter(isObject).map((listed) => ({
      ...named(listed),
      zone: stringOf(listed.zone) || undefined,
      lastPlayed: Date.parse(stringOf(listed.last_played)) || undefined,
      summary: listed.summary ?? undefined,
    })),
  };
}

/** Adds a character to the account. The options go as a JSON object of up to 4 KiB, which the world's scripts get as `$options`. */
export async function createCharacter(config: Config, name: string, options?: object): Promise<Character> {
  try {
    JSON.stringify(options);
  } catch (error) {
    throw new ClientError("bad_request", `the options cannot be sent as JSON: ${messageOf(error)}`);
  }
  return named(await call(config, create, { character: name, options }));
}

/** Deletes a character for good. It fails for the account's last character, and for one that is in the world. */
export async function deleteCharacter(config: Config, name: string): Promise<void> {
  await call(config, "characters/delete", { character: name });
}

/**
 * Sets the account's password. The config must hold the old password or a guest's secret, which then stops working. Every token is revoked,
 * and the account's session ends. It resolves with the name to log in with.
 */
export async function changePassword(config: Config, password: string): Promise<string> {
  return stringOf((await call(config, "password", { new_password: password })).name);
}

/** Deletes the account and its characters for good. It needs the config to have the password or a guest's secret. */
export async function deleteAccount(config: Config): Promise<void> {
  await call(config, "account/delete", {});
}

function named({ uid, name }: Properties): Character {
  return { uid: numberOf(uid), name: stringOf(name) };
}

async function call(config: Config, route: string, fields: object): Promise<Properties> {
  const { register, ...credentials } = credentialsOf(config);
  const settings = settingsOf(config);
  // A selection screen comes before the first login, so its two requests may make the account.
  const registers = register === true && (route === list || route === create);
  const ask: Ask<{ body: Properties }> = async (play, { open, answer }, deadline, signal) => {
    const send = (to: string, body: object) => post(settings.fetch, play.replace(/^ws/, "http").replace(/play$/, to), body, Math.min(performance.now() + open + answer, deadline), signal);
    const registered = registers ? await send("register", credentials) : undefined;
    // Even if registering is refused, the account may exist already, so the request goes on.
    const unregistered = registered && isRefusal(registered) ? registered : undefined;
    if (unregistered && (unregistered.hope === Hope.away || unregistered.hope === Hope.slow)) {
      return unregistered;
    }
    const outcome = await send(route, { ...credentials, ...fields });
    return unregistered && isRefusal(outcome) && outcome.error.kind === "wrong_password" ? unregistered : outcome;
  };
  // Only a list may give up early on a slow server. A change could still succeed there, and fail at the next.
  const gate = new Gate(settings, settings.fetch === globalThis.fetch);
  return (await gate.retry(ask, "token" in credentials, route === list, settings.timeout, config.signal)).body;
}
