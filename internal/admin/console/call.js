// Requests to the admin port. The token stays in this tab and travels in a header.

const tokenKey = "superserver-admin-token";
// In milliseconds. It is beyond the longest that a gateway waits for its manager.
const usualTimeout = 10_000;

/** Fires "opened" after a sign-in, and "refused" when the server no longer takes the token that is kept. */
export const session = new EventTarget();

export const signedIn = () => sessionStorage.getItem(tokenKey) !== null;
export const forgetToken = () => sessionStorage.removeItem(tokenKey);

/** @param {string} token */
export const keepToken = (token) => sessionStorage.setItem(tokenKey, token);

/** The server refused the request, and changed nothing. After any other error, a request may have taken effect. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * A GET, or with a body a POST. It throws an Error whose message is for the operator.
 * @param {string} token
 * @param {string} route
 * @param {object} [body]
 * @returns {Promise<any>}
 */
export async function callWith(token, route, body, timeout = usualTimeout) {
  // With the cache, a browser holds a request back while another for the same URL is open.
  /** @type {RequestInit} */
  const request = { headers: { Authorization: `Bearer ${token}` }, cache: "no-store", signal: AbortSignal.timeout(timeout) };
  let response, result;
  try {
    response = await fetch(`v1/${route}`, body ? { ...request, method: "POST", body: JSON.stringify(body) } : request);
    result = await response.json();
  } catch (cause) {
    throw new Error("The server does not answer.", { cause });
  }
  if (response.ok) return result;
  // A 5xx may be a gateway that has passed the request on, and heard nothing since. "busy" says that nothing changed.
  throw response.status < 500 || result.error === "busy" ? new Refusal(response.status, result.message) : new Error(result.message);
}

/**
 * Like callWith, but sends the token that this tab signed in with.
 * @type {(route: string, body?: object, timeout?: number) => Promise<any>}
 */
export async function call(route, body, timeout) {
  const token = sessionStorage.getItem(tokenKey);
  try {
    return await callWith(token ?? "", route, body, timeout);
  } catch (error) {
    const current = token !== null && token === sessionStorage.getItem(tokenKey);
    if (current && error instanceof Refusal && error.status === 401) session.dispatchEvent(new Event("refused"));
    throw error;
  }
}
