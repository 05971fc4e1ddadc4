import type { Config } from "./sdk.js";

/** An account's credentials. */
export type Who = Pick<Config, "name" | "password" | "register" | "guest" | "token">;

const { registration, guests, maxCharacters } = document.body.dataset;

/** What the server allows. It writes that into the page. */
export const offer = { registration: registration === "true", guests: guests === "true", severalCharacters: Number(maxCharacters) > 1 };

/** Returns the config for the server that the page came from. */
export function configOf(who: Who): Config {
  return { ...who, server: new URL(".", location.href).href, timeout: 15_000, adaptivePlayout: true };
}
