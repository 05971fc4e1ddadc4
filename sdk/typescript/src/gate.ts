import type { Character } from "./account.js";
import type { Credentials, Settings, SocketClass } from "./config.js";
import { diagnose, explain } from "./diagnosis.js";
import { type ClientError, failure } from "./errors.js";
import * as limits from "./limits.js";
import { describe, Link } from "./link.js";
import { numberOf, stringOf } from "./json.js";
import { Hope, isRefusal, refusalOf, type Refusal } from "./refusals.js";
import { pause } from "./waiting.js";
import type { Properties } from "./world.js";

/** The result of a successful login. */
export interface Grant {
  readonly link: Link;
  readonly url: string;
  readonly session: string;
  readonly secret: string;
  readonly token: string;
  /** The login's number, which is sent as `return_to` when logging in again. */
  readonly login: number;
  readonly timeout: number;
  readonly character: Character;
}

/** How long one server has to take a connection, and then to answer. */
interface Patience {
  readonly open: number;
  readonly answer: number;
}

/** Makes a request of one server, given the URL of its WebSocket. */
export type Ask<T> = (url: string, patience: Patience, deadline: number, signal: AbortSignal | undefined) => Promise<T | Refusal>;

/** The close code of a server at which too many connections have yet to log in. */
const tryAgainLater = 1013;

/** Logs in, or asks about an account, at one of the servers. */
export class Gate {
  /** In the order of the next try. */
  #servers: string[];
  readonly #WebSocket: SocketClass;
  readonly #diagnoses: boolean;

  /**
   * With `diagnoses`, it probes why a connection failed. That must be off for a game's own WebSocket or fetch, which may trust
   * other CAs than the probe would.
   */
  constructor({ servers, WebSocket }: Settings, diagnoses: boolean) {
    this.#servers = servers
      .map((url) => ({ url, rank: Math.random() }))
      .sort((a, b) => a.rank - b.rank)
      .map(({ url }) => url);
    this.#WebSocket = WebSocket;
    this.#diagnoses = diagnoses;
  }

  /** Logs in for the first time. */
  admit(credentials: Credentials, character: string | undefined, timeout: number, signal: AbortSignal | undefined): Promise<Grant> {
    return this.retry(this.#login({ ...credentials, character }), "token" in credentials, true, timeout, signal);
  }

  /** Names the login that it returns to, which also brings back the same character. */
  return(last: Grant, hurried: boolean, signal: AbortSignal): Promise<Grant | Refusal> {
    return this.#try(this.#login({ token: last.token, return_to: last.login }), true, hurried, Infinity, signal);
  }

  /** Repeats a request, waiting as the server asks while the timeout allows. */
  async retry<T extends object>(ask: Ask<T>, byToken: boolean, hurry: boolean, timeout: number, signal: AbortSignal | undefined): Promise<T> {
    const began = performance.now();
    const deadline = began + timeout;
    let refused: ClientError | undefined;
    for (let hurried = hurry; ; ) {
      const outcome = await this.#try(ask, byToken, hurried, deadline, signal);
      if (!isRefusal(outcome)) {
        return outcome;
      }
      const wait = (outcome.retryAfter ?? 0) * (1 + Math.random() / 4);
      const now = performance.now();
      if (outcome.hope === Hope.slow && now < Math.min(began + limits.requestTimeout, deadline)) {
        hurried = false; // all were slow, so give each its full time
      } else if (wait > 0 && now + wait < deadline) {
        refused = outcome.error;
        await pause(wait, signal);
      } else if (outcome.hope === Hope.away) {
        throw (await this.#diagnose(Math.min(now + limits.requestTimeout, deadline), signal)) ?? outcome.error;
      } else {
        throw refused && outcome.hope === Hope.slow ? refused : outcome.error;
      }
    }
  }

  /**
   * Asks each server in turn, until one succeeds or gives a refusal that all would give, such as a wrong password. Otherwise it returns the
   * refusal that is the likeliest to be temporary. A hurried try gives up early on a slow server.
   */
  async #try<T extends object>(ask: Ask<T>, byToken: boolean, hurried: boolean, deadline: number, signal: AbortSignal | undefined): Promise<T | Refusal> {
    let openWait = limits.requestTimeout;
    let answerWait = limits.requestTimeout;
    if (this.#servers.length > 1) {
      openWait = hurried ? limits.hurriedOpenWait : limits.openWait;
      answerWait = hurried ? (byToken ? limits.tokenWait : limits.passwordWait) : answerWait;
    }
    const refusals: Refusal[] = [];
    for (const [i, url] of this.#servers.entries()) {
      signal?.throwIfAborted();
      const outcome = await ask(url, { open: openWait, answer: answerWait }, deadline, signal);
      if (!isRefusal(outcome) || outcome.hope === Hope.none) {
        // This server goes last: if its session is lost, it is the likeliest to be down.
        this.#servers = [...this.#servers.slice(i + 1), ...this.#servers.slice(0, i + 1)];
        return outcome;
      }
      refusals.push(outcome);
      if (performance.now() >= deadline) {
        break;
      }
    }
    return refusals.reduce((best, r) => (r.hope > best.hope || (r.retryAfter ?? Infinity) < (best.retryAfter ?? 0) ? r : best));
  }

  #login(request: Credentials & { character?: string | undefined; return_to?: number }): Ask<Grant> {
    return async (url, patience, deadline, signal) => {
      const link = new Link(this.#WebSocket, url);
      const answer = await link.ask({ ...request, protocol: 1 }, patience.open, patience.answer, deadline, signal);
      let outcome = answer ? outcomeOf(answer, link, url) : silenceOf(link);
      if (!isRefusal(outcome) && request.character && !outcome.character.name) {
        outcome = refusalOf("wrong_protocol", { message: "it is too old to choose a character" });
      }
      if (isRefusal(outcome)) {
        link.close();
      }
      return outcome;
    };
  }

  async #diagnose(deadline: number, signal: AbortSignal | undefined): Promise<ClientError | undefined> {
    if (!this.#diagnoses) {
      return undefined;
    }
    const findings = await Promise.all(this.#servers.map((url) => diagnose(url, deadline, signal)));
    return findings.find((error) => error && error.kind !== "unreachable") ?? findings.find((error) => error);
  }
}

function silenceOf({ loss }: Link): Refusal {
  if (loss?.code === tryAgainLater) {
    return { error: failure("busy"), hope: Hope.later, retryAfter: 1000 };
  }
  const error = explain(loss?.cause);
  return error ? { error, hope: Hope.stranger } : { error: failure("unreachable", describe(loss)), hope: loss ? Hope.away : Hope.slow };
}

function outcomeOf(answer: Properties, link: Link, url: string): Grant | Refusal {
  const { protocol, session, secret, token } = answer;
  if (typeof answer.error === "string") {
    return refusalOf(answer.error, answer);
  }
  if (typeof protocol === "number" && protocol !== 1) {
    return refusalOf("wrong_protocol", { message: `version ${protocol}, not 1` });
  }
  if (protocol !== 1 || typeof session !== "string" || typeof secret !== "string" || typeof token !== "string") {
    return { error: failure("wrong_protocol", "its answer is no login"), hope: Hope.stranger };
  }
  const character = { uid: numberOf(answer.uid), name: stringOf(answer.character) };
  return { link, url, session, secret, token, login: numberOf(answer.login), timeout: numberOf(answer.timeout_ms), character };
}
