import { explain } from "./diagnosis.js";
import { failure, messageOf } from "./errors.js";
import { objectIn } from "./json.js";
import * as limits from "./limits.js";
import { Hope, refusalOf } from "./refusals.js";
import { timeLimit } from "./waiting.js";
export async function post(fetch, url, body, deadline, signal) {
    signal?.throwIfAborted();
    const request = timeLimit(deadline, signal);
    try {
        const response = await fetch(url, {
            method: "POST",
            headers: { "Content-Type": "application/json" },
            body: JSON.stringify({ ...body, protocol: 1 }),
            credentials: "omit",
            redirect: "manual",
            signal: request.signal,
        });
        return outcomeOf(response, objectIn(await textOf(response)));
    }
    catch (error) {
        signal?.throwIfAborted();
        if (request.signal.aborted) {
            return { error: failure("unreachable", "it did not answer in time"), hope: Hope.slow };
        }
        const cause = (error instanceof Error ? error.cause : undefined) ?? error;
        const explained = explain(cause);
        return explained ? { error: explained, hope: Hope.stranger } : { error: failure("unreachable", messageOf(cause)), hope: Hope.away };
    }
    finally {
        request.release();
    }
}
async function textOf({ body }) {
    const [reader, decoder] = [body?.getReader(), new TextDecoder()];
    let [text, size] = ["", 0];
    for (let piece = await reader?.read(); piece?.value; piece = await reader?.read()) {
        size += piece.value.length;
        if (size > limits.maxAnswer) {
            await reader?.cancel();
            return "";
        }
        text += decoder.decode(piece.value, { stream: true });
    }
    return text;
}
function outcomeOf({ ok, status, headers }, body) {
    if (ok && typeof body.name === "string") {
        return { body };
    }
    const code = typeof body.error === "string" ? body.error : status === 429 ? "busy" : "";
    if (code) {
        return refusalOf(code, { ...body, retry_after: Number(headers.get("Retry-After")) || 0 });
    }
    return status >= 500
        ? { error: failure("unreachable", `HTTP status ${status}`), hope: Hope.away }
        : { error: failure("wrong_protocol", ok ? "its reply is about no account" : `HTTP status ${status}`), hope: Hope.stranger };
}
