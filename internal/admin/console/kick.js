// Ending a player's session.
import { actionDialog } from "./actions.js";
import * as api from "./api.js";
import { find, part, setText } from "./dom.js";

const open = actionDialog(find("kick", HTMLDialogElement), part("roster"));

/** @type {(uid: number, name: string) => void} */
export function askToKick(uid, name) {
  setText(part("kick-name"), name);
  open({
    refused: "Not kicked",
    unknown: `${name} may have been kicked`,
    async run() {
      await api.kick(uid, find("kick-reason", HTMLInputElement).value);
      return `Kicked ${name}.`;
    },
  });
}
