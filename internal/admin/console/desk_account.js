// Banning, renaming, exporting and deleting.
import { act, actionDialog } from "./actions.js";
import { messageOf, Refusal } from "./call.js";
import * as api from "./desk_api.js";
import { changing } from "./desk_card.js";
import { apart } from "./desk_format.js";
import { title } from "./desk_pages.js";
import { find, make, part, setText } from "./dom.js";

/** @import {Details} from "./desk_api.js" */

const open = actionDialog(find("ask", HTMLDialogElement), title), field = find("ask-text", HTMLInputElement);

/** @type {Details} the character on show. A dialog keeps to the one that it was opened for. */
let shown;

/** @param {Details} c */
export function offerActions(c) {
  shown = c;
  setText(part("ban-account"), c.account.banned ? "Unban" : "Ban");
  part("delete-character").hidden = c.other_characters.length === 0;
  part("rename-account").hidden = c.account.name === c.name;
}

/**
 * @param {object} question
 * @param {[now: string, past: string]} question.verb such as ["Ban", "banned"]
 * @param {string} question.whom such as "the account Ana"
 * @param {string} question.about what will happen
 * @param {string} [question.label] of a field, if there is something to type
 * @param {boolean} [question.grave]
 * @param {(typed: string) => Promise<string>} run returns the message for its success
 */
function ask({ verb: [verb, done], whom, about, label = "", grave = false }, run) {
  setText(part("ask-title"), `${verb} ${whom}?`);
  setText(part("ask-about"), about);
  setText(part("ask-label"), label);
  part("ask-row").hidden = label === "";
  setText(part("ask-confirm"), verb);
  part("ask-confirm").className = `confirm ${grave ? "danger" : "primary"}`;
  open({ refused: `Not ${done}`, unknown: `It may have been ${done}`, run: () => changing(run(field.value)) });
}

/** @param {Details} c */
const theAccount = (c) => `the account ${apart(c.account.name)}`;

/** @param {Details} c */
const theCharacter = (c) => `the character ${apart(c.name)}`;

/** @param {Details} c */
function askToBan(c) {
  const about = "Its session ends, and none of its characters can log in until the ban is lifted.";
  ask({ verb: ["Ban", "banned"], whom: theAccount(c), about, label: "Reason, shown to the player", grave: true }, async (reason) => {
    await api.ban(c.uid, reason);
    return `Banned ${theAccount(c)}.`;
  });
}

/** @param {Details} c */
function askToUnban(c) {
  ask({ verb: ["Unban", "unbanned"], whom: theAccount(c), about: "It will be able to log in again." }, async () => {
    await api.unban(c.uid);
    return `Unbanned ${theAccount(c)}.`;
  });
}

/** @type {(whom: string, who: Parameters<typeof api.rename>[0], about: string) => void} */
function askToRename(whom, who, about) {
  ask({ verb: ["Rename", "renamed"], whom, about, label: "New name" }, async (to) => `Renamed ${whom} to ${apart((await api.rename(who, to)).name)}.`);
}

/** @type {(c: Details, onlyCharacter: boolean) => void} */
function askToDelete(c, onlyCharacter) {
  const [whom, name] = onlyCharacter ? [theCharacter(c), c.name] : [theAccount(c), c.account.name];
  const characters = [c, ...c.other_characters].map((one) => apart(one.name)).join(", ");
  const erased = onlyCharacter ? "Its values and posts are erased, and the account stays." : `All its characters are erased: ${characters}.`;
  ask({ verb: ["Delete", "deleted"], whom, about: `${erased} This cannot be undone.`, label: "Type its name to confirm", grave: true }, async (typed) => {
    // A name that is copied from the title may include the direction marks that `apart` adds.
    if (typed.replace(/[\u2068\u2069]/g, "").trim().normalize() !== name) throw new Refusal(400, `type the name exactly: ${apart(name)}`);
    await api.remove(c.uid, onlyCharacter);
    return `Deleted ${whom}.`;
  });
}

/** @param {Details} c */
async function download(c) {
  const all = await api.exportAccount(c.uid).catch((error) => {
    throw new Refusal(0, messageOf(error)); // an export changes nothing, so its outcome is never in doubt
  });
  const href = URL.createObjectURL(new Blob([JSON.stringify(all, null, 2), "\n"], { type: "application/json" }));
  const file = `account-${c.account.id}.json`;
  Object.assign(make("a", ""), { href, download: file }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return `Exported ${theAccount(c)} as ${file}.`;
}

/** @type {(id: string, handle: (c: Details) => void) => void} */
const onClick = (id, handle) => part(id).addEventListener("click", () => handle(shown));

onClick("ban-account", (c) => (c.account.banned ? askToUnban(c) : askToBan(c)));
onClick("rename-character", (c) => askToRename(theCharacter(c), { uid: c.uid },
  `${c.account.name === c.name ? "The account has the same name, so the name to log in with changes too. " : ""}If it is online, it returns under the new name.`));
onClick("rename-account", (c) => askToRename(theAccount(c), { name: c.account.name },
  "The name to log in with changes. A character that has the same name is renamed too."));
onClick("delete-character", (c) => askToDelete(c, true));
onClick("delete-account", (c) => askToDelete(c, false));
onClick("export-account", (c) => act(part("export-account"), { refused: "Not exported", unknown: "", run: () => download(c) }));
