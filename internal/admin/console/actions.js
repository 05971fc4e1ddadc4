// Changing the world: running an action, and saying how it went.
import { messageOf, Refusal } from "./call.js";
import { focusNear, part, setText } from "./dom.js";

/**
 * @typedef {object} Action
 * @property {string} refused how the message begins if the server refuses, such as "Not kicked"
 * @property {string} unknown what may have happened if no answer came, such as "They may have been kicked"
 * @property {() => Promise<string>} run returns the message for its success
 */

const toast = part("toast");
let fading = 0;
/** @type {Element | undefined} the control whose action the toast reports */
let origin;

/**
 * A failure stays on show until it is dismissed.
 * @type {(text: string, ok: boolean) => void}
 */
function tell(text, ok) {
  setText(part("toast-text"), text);
  Object.assign(toast, { className: ok ? "" : "bad", hidden: false });
  clearTimeout(fading);
  if (ok) fading = setTimeout(dismiss, 5000);
}

function dismiss() {
  if (toast.contains(document.activeElement) && origin) focusNear(origin);
  toast.hidden = true;
}

/**
 * Runs an action, unless its button is busy. The button is not disabled, which would take its focus.
 * @param {HTMLElement} button
 * @param {Action} action
 * @param {typeof tell} report
 */
export async function act(button, { refused, unknown, run }, report = tell) {
  if (button.ariaDisabled === "true") return;
  button.ariaDisabled = "true";
  const [text, ok] = await run().then((done) => [done, true], (error) => {
    const why = messageOf(error);
    return [error instanceof Refusal ? `${refused}: ${why}` : `${unknown}, so check before you try again (${why.replace(/\.$/, "")}).`, false];
  });
  [button.ariaDisabled, origin] = [null, button];
  report(String(text), Boolean(ok));
}

/**
 * Makes a dialog's form run an action. After a failure the dialog stays open with what was typed.
 * It needs a `.confirm` and a `.cancel` button, and a `.failure` for the error.
 * @param {HTMLDialogElement} dialog
 * @param {Element} home gets the focus if what opened the dialog has gone
 * @returns {(action: Action) => void} opens it with an empty form
 */
export function actionDialog(dialog, home) {
  const inside = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (dialog.querySelector(selector));
  const form = /** @type {HTMLFormElement} */ (inside("form"));
  /** @type {Action} */
  let current;
  inside(".cancel").addEventListener("click", () => dialog.close());
  dialog.addEventListener("close", () => {
    if (document.activeElement === document.body || dialog.contains(document.activeElement)) focusNear(home);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const action = current;
    act(inside(".confirm"), action, (text, ok) => {
      const waiting = dialog.open && action === current;
      origin = home;
      if (waiting && !ok) return setText(inside(".failure"), text);
      if (waiting) dialog.close();
      tell(text, ok);
    });
  });
  return (action) => {
    current = action;
    form.reset();
    setText(inside(".failure"), "");
    dialog.showModal();
  };
}

part("toast-close").addEventListener("click", dismiss);
