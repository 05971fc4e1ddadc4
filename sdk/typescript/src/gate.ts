import type { Settings, SocketClass } from "./config.js";
import { diagnose, explain } from "./diagnosis.js";
import { ClientError, failure, oneLine } from "./errors.js";
import * as limits from "./limits.js";
import { describe, Link } from "./link.js";
import { numberOf, stringOf } from "./json.js";
import { pause } from "./waiting.js";
import type { Properties } from "./world.js";

/** What a login gives. */
export interface Grant {
  readonly link: Link;
  readonly url: string;
  readonly session: string;
  readonly secret: string;
  readonly token: string;
  /** Its number, for a return. */
  readonly login: number;
  readonly timeout: number;
}

/** Why a login failed. */
export interface Refusal {
  readonly error: ClientError;
  /** One of `Hope`. */
  readonly hope: number;
  /** The server's code and the operator's words, if the server answered. */
  readonly code?: string;
  readonly reason?: string;
  /** How long the server asks the client to wait. */
  readonly retryAfter?: number;
}

/** Ranks failures by how likely a later try is to succeed. With none, every other server would say the same. */
const Hope = { none: 0, away: 1, stranger: 2, slow: 3, later: 4 };

/** The close code of a server at which too many connections have yet to log in. */
const tryAgainLater = 1013;

/** Logs in at one of the servers. */
export class Gate {
  /** In the order of the next try. */
  #servers: string[];
  readonly #WebSocket: SocketClass;

  constructor({ servers, WebSocket }: Settings) {
    this.#servers = servers
      .map((url) => ({ url, rank: Math.random() }))
      .sort((a, b) => a.rank - b.rank)
      .map(({ url }) => url);
    this.#WebSocket = WebSocket;
  }

  /** Logs in for the first time, waiting as the server asks while the timeout allows. */
  async admit(credentials: object, timeout: number, signal: AbortSignal | undefined): Promise<Grant> {
    const began = performance.now();
    const deadline = began + timeout;
    let refused: ClientError | undefined;
    for (let hurried = true; ; ) {
      const outcome = await this.try(credentials, hurried, deadline, signal);
      if ("link" in outcome) {
        return outcome;
      }
      const wait = (outcome.retryAfter ?? 0) * (1 + Math.random() / 4);
      const now = performance.now();
      if (outcome.hope === Hope.slow && now < Math.min(began + limits.requestTimeout, deadline)) {
        hurried = false; // no other server is better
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
   * Asks each server in turn, until one gives an answer that the others would repeat. Failing that, it returns
   * the refusal that leaves the most hope. In a hurry, a server that is slow gives way to the next.
   */
  async try(credentials: object, hurried: boolean, deadline: number, signal: AbortSignal | undefined): Promise<Grant | Refusal> {
    let openWait = limits.requestTimeout;
    let answerWait = limits.requestTimeout;
    if (this.#servers.length > 1) {
      openWait = hurried ? limits.hurriedOpenWait : limits.openWait;
      answerWait = hurried ? ("token" in credentials ? limits.tokenWait : limits.passwordWait) : answerWait;
    }
    const refusals: Refusal[] = [];
    for (const [i, url] of this.#servers.entries()) {
      signal?.throwIfAborted();
      const link = new Link(this.#WebSocket, url);
      const answer = await link.ask({ ...credentials, protocol: 1 }, openWait, answerWait, deadline, signal);
      const outcome = answer ? outcomeOf(answer, link, url) : silenceOf(link);
      if (!("link" in outcome)) {
        link.close();
      }
      if ("link" in outcome || outcome.hope === Hope.none) {
        // Should the session fail, this server is the likeliest to have failed with it.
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

  async #diagnose(deadline: number, signal: AbortSignal | undefined): Promise<ClientError | undefined> {
    // A game's own class may trust other authorities than fetch does, and reports its own causes.
    if (this.#WebSocket !== globalThis.WebSocket) {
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
  return { link, url, session, secret, token, login: numberOf(answer.login), timeout: numberOf(answer.timeout_ms) };
}

function refusalOf(code: string, answer: Properties): Refusal {
  const message = stringOf(answer.message);
  const reason = stringOf(answer.reason);
  const final = (error: ClientError): Refusal => ({ error, hope: Hope.none, code, reason });
  const retryAfter = Math.min(Math.max(numberOf(answer.retry_after), 1) * 1000, limits.maxRetryAfter);
  switch (code) {
    case "full":
    case "busy":
    case "too_many_attempts":
      return { error: failure(code === "full" ? "full" : "busy"), hope: Hope.later, retryAfter };
    case "wrong_credentials":
      return final(failure("wrong_password"));
    case "bad_token":
    case "name_taken":
    case "registration_closed":
      return final(failure(code));
    case "banned":
      return final(failure(code, reason));
    case "bad_name":
    case "bad_password":
      return final(failure(code, message));
    case "wrong_protocol":
      return { ...final(failure(code, message)), reason: message };
    case "bad_request":
    case "too_large":
      return final(new ClientError("bad_config", `the server refused the login: ${oneLine(message)}`));
    default:
      return final(failure("wrong_protocol", `it refused the login: ${message || code}`));
  }
}
