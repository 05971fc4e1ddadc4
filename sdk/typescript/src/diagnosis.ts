// Explains a WebSocket that did not open. The standard one gives no cause, so plain requests, which carry no secret, look for it.
import { ClientError, failure, messageOf, oneLine } from "./errors.js";
import * as limits from "./limits.js";
import { timeLimit } from "./waiting.js";

/** Explains one of Node's errors, which have codes, if the server was reached. */
export function explain(cause: unknown): ClientError | undefined {
  const code = cause instanceof Error && "code" in cause ? String(cause.code) : "";
  const message = messageOf(cause);
  if (/WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG|EPROTO/.test(code)) {
    return failure("wrong_protocol", `that port does not speak TLS; the login's is ${limits.defaultPort} by default`);
  }
  if (/^Unexpected server response: [1-4]|subprotocol/.test(message)) {
    return failure("wrong_protocol", message);
  }
  if (!/CERT|UNABLE_TO_VERIFY|INVALID_CA/.test(code)) {
    return undefined;
  }
  let advice = "start Node with NODE_EXTRA_CA_CERTS set to the server's CA file, which is data/ca.pem for a development server";
  if (code.includes("ALTNAME")) {
    advice = "use a host name that it was made for";
  } else if (/EXPIRED|NOT_YET_VALID/.test(code)) {
    advice = "check this computer's clock, or tell the server's operator";
  }
  return untrusted(`${advice} (${oneLine(message)})`);
}

/** Returns a better error than "unreachable" for the WebSocket at a URL, if it finds one. */
export async function diagnose(play: string, deadline: number, signal: AbortSignal | undefined): Promise<ClientError | undefined> {
  const { href, origin, protocol, hostname, port } = new URL(play.replace(/^ws/, "http"));
  const answer = await probe(href, deadline, signal);
  if (answer instanceof Response) {
    // A proxy gives 5xx while its server is away. A browser hides the status.
    const detail = `${origin} answers HTTP but takes no WebSocket: it may be an older server, or a proxy that cannot pass one on`;
    return answer.status >= 500 ? undefined : failure("wrong_protocol", detail);
  }
  if (!(answer instanceof TypeError) || protocol !== "https:") {
    return undefined;
  }
  if (answer.cause) {
    return explain(answer.cause);
  }
  // Only a browser gets here. The login answers plain HTTP with an error page, which proves that TLS is what failed.
  const advice = `make the browser trust the server's CA (data/ca.pem for a development server), or start the server with --web and use that address; open ${origin} to see the browser's reason`;
  if ((await probe(`http://${hostname}:${port || "443"}/`, deadline, signal)) instanceof Response) {
    return untrusted(advice);
  }
  return new ClientError("unreachable", `${failure("unreachable").message}. A browser hides the cause, which may also be the certificate: open ${origin} to see`);
}

function untrusted(advice: string): ClientError {
  return new ClientError("untrusted", `${failure("untrusted").message}: ${advice}`);
}

/** Returns the response, or why there is none. */
async function probe(url: string, deadline: number, signal: AbortSignal | undefined): Promise<unknown> {
  const request = timeLimit(deadline, signal);
  try {
    return await fetch(url, { method: "HEAD", mode: "no-cors", credentials: "omit", cache: "no-store", signal: request.signal });
  } catch (error) {
    signal?.throwIfAborted();
    return error;
  } finally {
    request.release();
  }
}
