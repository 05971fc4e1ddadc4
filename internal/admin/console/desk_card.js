// Keeping a card of the desk current while it is on show, a page of its list at a time.
import { messageOf, Refusal } from "./call.js";
import { desk, here, title } from "./desk_pages.js";
import { make, setText } from "./dom.js";
import { freshness, poll } from "./poll.js";

/** @import {Page} from "./desk_api.js" */

/**
 * @template T
 * @typedef {object} View
 * @property {(after: string) => Promise<T & Page>} ask
 * @property {(answer: T | undefined) => string} show gets undefined to show nothing, and gives a note such as "Nobody is found."
 * @property {HTMLInputElement} [search] a field whose text is a part of the question
 */

/**
 * When the question changes, the card is emptied at once and a late answer is dropped. So it never shows one character's data under another's name.
 * @template T
 * @param {HTMLElement} card
 * @param {View<T>} view
 */
export function keepCurrent(card, { ask, show, search }) {
  const note = make("p", "note"), age = make("span", "age"), back = make("button", "back", "Previous"), on = make("button", "on", "Next");
  note.role = "status";
  card.append(note, make("div", "bar pager", back, on), age);
  /** @type {string[]} where each page after the first begins, up to the one on show */
  let starts = [];
  let next = "", question = 0, filled = false;
  const fresh = freshness((words) => {
    card.classList.toggle("old", filled && words !== "");
    setText(age, filled ? words : "");
  });

  /** @type {(answer: (T & Page) | undefined, instead?: string) => void} */
  function fill(answer, instead = "") {
    const focused = card.contains(document.activeElement) ? document.activeElement : null;
    const words = show(answer);
    setText(note, !answer ? instead : words && starts.length > 0 ? "There are no more." : words);
    [filled, next] = [answer !== undefined, String(answer?.next ?? "")];
    [back.hidden, on.hidden] = [starts.length === 0, next === ""];
    fresh.renew();
    const now = document.activeElement;
    if (focused && (now === document.body || !now?.checkVisibility())) (card.hidden ? title : card).focus({ preventScroll: true });
  }

  // The job updates `fresh` itself, since a run whose answer is dropped says nothing of the data's age.
  const hurry = poll(2000, { renew() {}, fail() {} }, async () => {
    if (card.hidden) return;
    const asked = question;
    try {
      const answer = await ask(starts.at(-1) ?? "");
      if (asked === question) fill(answer);
    } catch (error) {
      if (asked !== question) return;
      const refused = error instanceof Refusal && error.status < 500;
      if (filled && !refused) fresh.fail();
      else fill(undefined, refused ? `Nothing to show: ${messageOf(error)}.` : `No data yet: ${messageOf(error)}`);
    }
  });

  /** @param {string[]} pages */
  function begin(pages) {
    [starts, question] = [pages, question + 1];
    fill(undefined, "Loading…");
    hurry();
  }

  let subject = "";
  function turned() {
    const same = card.hidden || subject === JSON.stringify(here);
    if (!card.hidden) subject = JSON.stringify(here);
    begin(same ? starts : []);
  }
  back.addEventListener("click", () => begin(starts.slice(0, -1)));
  on.addEventListener("click", () => begin([...starts, next]));
  search?.addEventListener("input", () => begin([]));
  desk.addEventListener("turned", turned);
  desk.addEventListener("changed", () => {
    question++; // an answer that is under way may be from before the change
    hurry();
  });
  turned();
}

/**
 * Has the cards look again after a request that may have changed something, however it ends.
 * @template T
 * @param {Promise<T>} request
 */
export const changing = (request) => request.finally(() => desk.dispatchEvent(new Event("changed")));
