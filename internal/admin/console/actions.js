// Kick, announce and reload, and the word on how each went.
import * as api from "./api.js";
import { find, part, setText } from "./dom.js";
import { several } from "./format.js";

const toast = part("toast");
const dialog = find("kick", HTMLDialogElement);
const reason = find("kick-reason", HTMLInputElement);
const announcement = find("announcement", HTMLInputElement);
let fading = 0, target = { uid: 0, name: "" };

/**
 * Runs an action with its button disabled. A failure stays on show until it is dismissed.
 * @param {EventTarget | null} button
 * @param {string} failed
 * @param {() => Promise<string>} action
 */
async function act(button, failed, action) {
  if (button instanceof HTMLButtonElement) button.disabled = true;
  const [text, ok] = await action().then((done) => [done, true], (error) => [`${failed}: ${error.message}`, false]);
  if (button instanceof HTMLButtonElement) button.disabled = false;
  setText(part("toast-text"), String(text));
  Object.assign(toast, { className: ok ? "" : "bad", hidden: false });
  clearTimeout(fading);
  if (ok) fading = setTimeout(() => (toast.hidden = true), 5000);
}

/** @type {(uid: number, name: string) => void} */
export function askToKick(uid, name) {
  target = { uid, name };
  setText(part("kick-name"), name);
  reason.value = "";
  dialog.showModal();
}

part("kick-cancel").addEventListener("click", () => dialog.close());
part("toast-close").addEventListener("click", () => (toast.hidden = true));

part("kick-form").addEventListener("submit", (event) => {
  event.preventDefault();
  dialog.close();
  const { uid, name } = target;
  act(event.submitter, "Not kicked", async () => {
    await api.kick(uid, reason.value);
    return `Kicked ${name}.`;
  });
});

part("announce").addEventListener("submit", (event) => {
  event.preventDefault();
  act(event.submitter, "Not announced", async () => {
    const { players } = await api.announce(announcement.value);
    announcement.value = "";
    return `Announced to ${several(players, "player")}.`;
  });
});

part("reload").addEventListener("click", (event) => act(event.currentTarget, "Not reloaded", async () => {
  const { warnings = [] } = await api.reload();
  return ["Reloaded the scripts and the certificate.", ...warnings.map((warning) => `Warning: ${warning}.`)].join(" ");
}));
