import { failure } from "./errors.js";
import { numberOf, stringOf } from "./json.js";
import * as limits from "./limits.js";
export const Hope = { none: 0, away: 1, stranger: 2, slow: 3, later: 4 };
export function isRefusal(outcome) {
    return "hope" in outcome;
}
export function refusalOf(code, answer) {
    const message = stringOf(answer.message);
    const reason = stringOf(answer.reason);
    const final = (error) => ({ error, hope: Hope.none, code, reason });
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
