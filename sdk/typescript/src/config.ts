import type { Wait } from "./client.js";
import { ClientError, oneLine } from "./errors.js";
import * as limits from "./limits.js";

/** What the SDK uses of a WebSocket. A browser's, Node's and that of the package `ws` all fit. */
export interface WebSocketLike {
  binaryType: string;
  send(data: string | ArrayBuffer): void;
  close(): void;
  addEventListener(type: "open", listener: () => void): void;
  addEventListener(type: "message", listener: (event: { data: unknown }) => void): void;
  addEventListener(type: "error", listener: (event: object) => void): void;
  addEventListener(type: "close", listener: (event: { code: number }) => void): void;
}

/**
 * Where to play and as whom. It needs a name and a password, a guest's secret, or a token. Its `signal` cancels only the call that is given
 * the config, and not the client afterwards.
 */
export interface Config extends Wait {
  /**
   * The login's URL, "host:port" or "host"; "localhost" if left out. `ws://` and `http://` are for loopback only.
   * Of several, in an array or separated by commas, one is picked at random and the others stand by.
   */
  readonly server?: string | readonly string[] | undefined;
  readonly name?: string | undefined;
  readonly password?: string | undefined;
  /** From `Client.token`. It is used if there is no password or guest. */
  readonly token?: string | undefined;
  /** A secret from `newGuestSecret`. It is used if there is no password. With a name, the first login makes the account, if the server takes guests. */
  readonly guest?: string | undefined;
  /** The name of the character to play. The default is the one last played. */
  readonly character?: string | undefined;
  /** Creates the account if there is none. */
  readonly register?: boolean | undefined;
  /** How long other entities' actions are held back, so that they move smoothly: 200 ms if left out, and from 0 to 5,000. */
  readonly playoutDelay?: number | undefined;
  /**
   * Lengthens that delay, up to 1,000 ms, while the server's updates come late, so that others do not pause on a lossy link.
   * In a crowd, where the server sends the moves of distant entities less often, it also makes those glide.
   * With a delay of 0 it does nothing.
   */
  readonly adaptivePlayout?: boolean | undefined;
  /**
   * Draws the player's own steps as late as other players see them, and only once the server has accepted them. By default they are drawn
   * at once, and undone if rejected.
   */
  readonly holdSteps?: boolean | undefined;
  /** How long logging in may take, and then entering: 30,000 ms if left out, and at most a day. */
  readonly timeout?: number | undefined;
  /** The class to use in place of the global `WebSocket`. */
  readonly WebSocket?: (new (url: string, protocol: string) => WebSocketLike) | undefined;
  /** What `listCharacters` and the other account functions use in place of the global `fetch`. */
  readonly fetch?: ((url: string, init: RequestInit) => Promise<Response>) | undefined;
}

export type SocketClass = NonNullable<Config["WebSocket"]>;
export type Fetch = NonNullable<Config["fetch"]>;

/** The fields of a request that say whose it is. */
export type Credentials = Pick<Config, "name" | "password" | "register" | "guest" | "token">;

/** A checked config. It leaves out the password, which the client must not keep. */
export interface Settings {
  readonly servers: string[];
  readonly playoutDelay: number;
  readonly adaptivePlayout: boolean;
  readonly holdSteps: boolean;
  readonly timeout: number;
  readonly WebSocket: SocketClass;
  readonly fetch: Fetch;
}

function bad(detail: string): ClientError {
  return new ClientError("bad_config", detail);
}

export function settingsOf(config: Config): Settings {
  const { playoutDelay = limits.defaultPlayoutDelay, timeout = limits.defaultTimeout, server = "" } = config;
  if (!(Number.isFinite(playoutDelay) && playoutDelay >= 0 && playoutDelay <= limits.maxPlayoutDelay)) {
    throw bad(`playoutDelay must be from 0 to ${limits.maxPlayoutDelay} ms`);
  }
  if (!(Number.isFinite(timeout) && timeout > 0 && timeout <= limits.maxTimeout)) {
    throw bad(`timeout must be above 0 and at most ${limits.maxTimeout} ms`);
  }
  const servers = ([server].flat().join() || "localhost").split(",").map((address) => playURL(address.trim()));
  const WebSocket = config.WebSocket ?? (globalThis.WebSocket as SocketClass | undefined);
  if (!WebSocket) {
    throw bad('there is no WebSocket here: use Node 22 or later, run Node 20 with --experimental-websocket, or give the class from the package "ws" as the config\'s WebSocket');
  }
  const { adaptivePlayout = false, holdSteps = false, fetch = globalThis.fetch } = config;
  return { servers, playoutDelay, adaptivePlayout, holdSteps, timeout, WebSocket, fetch };
}

export function credentialsOf({ name, password, guest, token, register = false }: Config): Credentials {
  if (name && password) {
    return { name, password, register };
  }
  if (guest && !password) {
    return { name, guest };
  }
  if (password || !token?.trim()) {
    throw bad("give a name and a password, a guest's secret, or a token");
  }
  return { token: token.trim() }; // one that was saved in a file may end in a newline
}

/** Gives a bare host the login's port. A URL without a port means its scheme's, as everywhere. */
function playURL(address: string): string {
  if (address.includes("@")) {
    throw bad("the server's address holds an @: give the name and password apart from it");
  }
  let text = address;
  if (!text.includes("://")) {
    text = text.replace(/^[\da-f]*:[\da-f]*:[\da-f:.]*$/i, "[$&]"); // an IPv6 address
    text = `wss://${/:\d+(\/|$)/.test(text) ? text : text.replace(/\/|$/, `:${limits.defaultPort}/`)}`;
  }
  let url: URL;
  try {
    url = new URL(text.replace(/^http/i, "ws"));
  } catch {
    throw bad(`"${oneLine(address)}" is not a server's address: write it like wss://example.com:${limits.defaultPort}`);
  }
  const loopback = /^(localhost|127\.\d+\.\d+\.\d+|\[::1\])$/.test(url.hostname);
  if (url.protocol !== "wss:" && !(url.protocol === "ws:" && loopback)) {
    throw bad(`"${oneLine(address)}" would not keep the password secret: begin it with wss://, since ws:// is for loopback only`);
  }
  return `${url.origin}${url.pathname.replace(/\/*(\/v1\/play)?$/, "")}/v1/play`;
}
