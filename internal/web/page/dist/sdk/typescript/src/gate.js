import { diagnose, explain } from "./diagnosis.js";
import { failure } from "./errors.js";
import * as limits from "./limits.js";
import { describe, Link } from "./link.js";
import { numberOf, stringOf } from "./json.js";
import { Hope, isRefusal, refusalOf } from "./refusals.js";
import { pause } from "./waiting.js";
const tryAgainLater = 1013;
export class Gate {
    #servers;
    #WebSocket;
    #diagnoses;
    constructor({ servers, WebSocket }, diagnoses) {
        this.#servers = servers
            .map((url) => ({ url, rank: Math.random() }))
            .sort((a, b) => a.rank - b.rank)
            .map(({ url }) => url);
        this.#WebSocket = WebSocket;
        this.#diagnoses = diagnoses;
    }
    admit(credentials, character, timeout, signal) {
        return this.retry(this.#login({ ...credentials, character }), "token" in credentials, true, timeout, signal);
    }
    return(last, hurried, signal) {
        return this.#try(this.#login({ token: last.token, return_to: last.login }), true, hurried, Infinity, signal);
    }
    async retry(ask, byToken, hurry, timeout, signal) {
        const began = performance.now();
        const deadline = began + timeout;
        let refused;
        for (let hurried = hurry;;) {
            const outcome = await this.#try(ask, byToken, hurried, deadline, signal);
            if (!isRefusal(outcome)) {
                return outcome;
            }
            const wait = (outcome.retryAfter ?? 0) * (1 + Math.random() / 4);
            const now = performance.now();
            if (outcome.hope === Hope.slow && now < Math.min(began + limits.requestTimeout, deadline)) {
                hurried = false;
            }
            else if (wait > 0 && now + wait < deadline) {
                refused = outcome.error;
                await pause(wait, signal);
            }
            else if (outcome.hope === Hope.away) {
                throw (await this.#diagnose(Math.min(now + limits.requestTimeout, deadline), signal)) ?? outcome.error;
            }
            else {
                throw refused && outcome.hope === Hope.slow ? refused : outcome.error;
            }
        }
    }
    async #try(ask, byToken, hurried, deadline, signal) {
        let openWait = limits.requestTimeout;
        let answerWait = limits.requestTimeout;
        if (this.#servers.length > 1) {
            openWait = hurried ? limits.hurriedOpenWait : limits.openWait;
            answerWait = hurried ? (byToken ? limits.tokenWait : limits.passwordWait) : answerWait;
        }
        const refusals = [];
        for (const [i, url] of this.#servers.entries()) {
            signal?.throwIfAborted();
            const outcome = await ask(url, { open: openWait, answer: answerWait }, deadline, signal);
            if (!isRefusal(outcome) || outcome.hope === Hope.none) {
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
    #login(request) {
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
    async #diagnose(deadline, signal) {
        if (!this.#diagnoses) {
            return undefined;
        }
        const findings = await Promise.all(this.#servers.map((url) => diagnose(url, deadline, signal)));
        return findings.find((error) => error && error.kind !== "unreachable") ?? findings.find((error) => error);
    }
}
function silenceOf({ loss }) {
    if (loss?.code === tryAgainLater) {
        return { error: failure("busy"), hope: Hope.later, retryAfter: 1000 };
    }
    const error = explain(loss?.cause);
    return error ? { error, hope: Hope.stranger } : { error: failure("unreachable", describe(loss)), hope: loss ? Hope.away : Hope.slow };
}
function outcomeOf(answer, link, url) {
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
