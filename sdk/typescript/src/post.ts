// One HTTP request to the login.
import type { Fetch } from "./config.js";
import { explain } from "./diagnosis.js";
import { failure, messageOf } from "./errors.js";
import { objectIn } from "./json.js";
import * as limits from "./limits.js";
import { Hope, refusalOf, type Refusal } from "./refusals.js";
import { timeLimit } from "./waiting.js";
import type { Properties } from "./world.js";

/** Posts JSON to an account route. It rejects only if the signal aborts. */
export async function post(fetch: Fetch, url: string, body: object, deadline: number, signal: AbortSignal | undefined): Promise<{ body: Properties } | Refusal> {
  signal?.throwIfAborted();
  const request = timeLimit(deadline, signal);
  try {
    const response = await fetch(url, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ ...body, protocol: 1 }),
      credentials: "omit",
      redirect: "manual", // a redirect could take the password elsewhere
      signal: request.signal,
    });
    return outcomeOf(response, objectIn(await textOf(response)));
  } catch (error) {
    signal?.throwIfAborted();
    if (request.signal.aborted) {
      return { error: failure("unreachable", "it did not answer in time"), hope: Hope.slow };
    }
    const cause = (error instanceof Error ? error.cause : undefined) ?? error;
    const explained = explain(cause);
    return explained ? { error: explained, hope: Hope.stranger } : { error: failure("unreachable", messageOf(cause)), hope: Hope.away };
  } finally {
    request.release();
  }
}

/** Returns the body, or nothing if it is too long. */
async function textOf({ body }: Response): Promise<string> {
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

function outcomeOf({ ok, status, headers }: Response, body: Properties): { body: Properties } | Refusal {
  if (ok && typeof body.name === "string") {
    return { body };
  }
  const code = typeof body.error === "string" ? body.error : status === 429 ? "busy" : "";
  if (code) {
    return refusalOf(code, { ...body, retry_after: Number(headers.get("Retry-After")) || 0 });
  }
  // A proxy gives 5xx while its server is away.
  return status >= 500
    ? { error: failure("unreachable", `HTTP status ${status}`), hope: Hope.away }
    : { error: failure("wrong_protocol", ok ? "its reply is about no account" : `HTTP status ${status}`), hope: Hope.stranger };
}
