// The console's pages. The address names one, as in #/character/7, so Back and links work.
import { make, part, setText } from "./dom.js";

/** @import {Owner} from "./desk_api.js" */

/** @type {Record<string, {title: string, cards: string[]}>} */
const deskPages = {
  characters: { title: "Characters", cards: ["found"] },
  character: { title: "Character", cards: ["profile", "values", "posts", "changes"] },
  objects: { title: "Shared objects", cards: ["objects"] },
  object: { title: "Shared object", cards: ["values", "changes"] },
  jobs: { title: "Jobs", cards: ["stored", "failing"] },
  changes: { title: "Changes", cards: ["changes"] },
};

export const title = part("desk-title");

/** The page on show, and the uid or name of what it is about. */
export const here = { page: "world", of: "" };

/** Fires "turned" after a change of page, and "changed" when the console may have changed something. */
export const desk = new EventTarget();

/** @type {(owner: Owner, text: string) => HTMLAnchorElement} */
export function linkTo({ uid, object }, text) {
  const href = object === undefined ? `#/character/${uid}` : `#/object/${encodeURIComponent(object)}`;
  return Object.assign(make("a", "", text), { href });
}

/** An address that names no page is the world's. */
function readAddress() {
  const world = { page: "world", of: "" };
  const [, page = "", of = ""] = /^#\/(characters|objects|jobs|changes|character(?=\/[1-9]\d*$)|object(?=\/.))(?:\/(.*))?$/.exec(location.hash) ?? [];
  try {
    return page ? { page, of: decodeURIComponent(of) } : world;
  } catch {
    return world;
  }
}

function turn() {
  const { page, of } = Object.assign(here, readAddress());
  const shown = deskPages[page];
  [part("overview").hidden, part("desk").hidden] = [Boolean(shown), !shown];
  part("desk").dataset.page = page;
  for (const card of part("desk").querySelectorAll("section")) card.hidden = !shown?.cards.includes(card.id);
  for (const link of part("pages").querySelectorAll("a")) link.ariaCurrent = link.dataset.pages?.split(" ").includes(page) ? "page" : null;
  setText(title, `${shown?.title ?? ""} ${of}`.trim());
  desk.dispatchEvent(new Event("turned"));
}

addEventListener("hashchange", () => {
  if (!title.isConnected) return; // signed out
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  turn();
  scrollTo(0, 0);
  (here.page === "world" ? part("title") : title).focus();
});
turn();
