// Signing in and out. A token is kept only once the server has taken it.
import { callWith, forgetToken, keepToken, messageOf, Refusal, session, signedIn } from "./call.js";
import { app, find, part, setText } from "./dom.js";

const token = find("token", HTMLInputElement);
const wrongToken = "That is not this server’s admin token.";
let attempts = 0;

/** @param {string} error */
function showPage(error) {
  app.hidden = !signedIn();
  part("sign-in").hidden = signedIn();
  setText(part("sign-in-error"), error);
  token.focus();
}

/**
 * Takes what the page has seen out of it. That needs no server, unlike loading the page again.
 * @param {string} error
 */
function signOut(error) {
  forgetToken();
  app.remove();
  showPage(error);
}

part("sign-in").addEventListener("submit", async (event) => {
  event.preventDefault();
  const given = token.value.trim(), attempt = ++attempts;
  token.value = "";
  if (!/^[ -~]+$/.test(given)) return showPage(wrongToken); // no header could carry it
  const error = await callWith(given, "status").then(() => undefined, (cause) => cause);
  if (attempt !== attempts) return; // a later one decides
  if (error instanceof Refusal && error.status === 401) return showPage(wrongToken);
  if (error) {
    token.value ||= given;
    return showPage(`${messageOf(error)} The token has not been checked; try again.`);
  }
  keepToken(given);
  if (!app.isConnected) return location.reload();
  showPage("");
  part("title").focus();
  session.dispatchEvent(new Event("opened"));
});

part("sign-out").addEventListener("click", () => signOut(""));
session.addEventListener("refused", () => signOut(wrongToken));
showPage("");
