import { type ClientError, failure } from "./errors.js";
import { numberOf, stringOf } from "./json.js";
import * as limits from "./limits.js";
import type { Properties } from "./world.js";

/** Why a login, or a request about an account, failed. */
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
export const Hope = { none: 0, away: 1, stranger: 2, slow: 3, later: 4 };

export function isRefusal(outcome: object): outcome is Refusal {
  return "hope" in outcome;
}

/** Turns the server's code into the client's words. */
export function refusalOf(code: string, answer: Properties): Refusal {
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
    case "no_guests":
    case "no_character":
    case "too_many_characters":
    case "last_character":
    case "in_world":
    case "needs_password":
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
      return final(failure("bad_request", message));
    default:
      return final(failure("wrong_protocol", `it refused the request: ${message || code}`));
  }
}
