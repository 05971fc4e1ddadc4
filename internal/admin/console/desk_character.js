// One character: its whereabouts, its account, and the posts that wait for it.
import { offerActions } from "./desk_account.js";
import * as api from "./desk_api.js";
import { keepCurrent } from "./desk_card.js";
import { fixedValue, moment, stateOf, whereabouts } from "./desk_format.js";
import { here, linkTo, title } from "./desk_pages.js";
import { keyedList, make, part, setText } from "./dom.js";
import { count } from "./format.js";

/** @import {Details, Post} from "./desk_api.js" */
/** @typedef {[label: string, text: string | undefined]} Fact */

/**
 * @param {string} id
 * @returns {(facts: Fact[]) => void} leaves out a fact that has no text
 */
function factList(id) {
  /** @type {(facts: Fact[]) => void} */
  const show = keyedList(part(id), ([label]) => label, ([label]) => {
    const text = make("bdi", "");
    return { element: make("div", "", make("dt", "dim", label), make("dd", "", text)), update: ([, value]) => setText(text, value ?? "") };
  });
  return (facts) => show(facts.filter(([, text]) => text));
}

const showCharacter = factList("character-facts"), showAccount = factList("account-facts");

/** @type {(others: Details["other_characters"]) => void} */
const showOthers = keyedList(part("others"), (other) => other.uid, ({ uid }) => {
  const link = linkTo({ uid }, "");
  return { element: make("li", "", link, make("span", "dim", `other character, uid ${uid}`)), update: ({ name }) => setText(link, name) };
});

/** @param {Details} c */
function showDetails(c) {
  const { account, saved } = c;
  showCharacter([
    ["Uid", String(c.uid)],
    ["State", stateOf(c)],
    ["Where", whereabouts(c)],
    ["Last saved at", saved && `${saved.x.toFixed(1)}, ${saved.y.toFixed(1)} in ${saved.zone}`],
    ["Waiting posts", count(c.waiting_posts)],
  ]);
  showAccount([
    ["Name", account.name],
    ["Number", String(account.id)],
    ["Role", account.role],
    ["Identity", account.identity],
    ["Created", moment(account.created_at)],
    ["Banned for", account.banned ? account.ban_reason ?? "no reason given" : undefined],
  ]);
  showOthers(c.other_characters);
  offerActions(c);
}

keepCurrent(part("profile"), {
  ask: () => api.character(here.of),
  /** @param {Details | undefined} c */
  show(c) {
    part("profile-body").hidden = !c;
    if (here.page === "character") setText(title, c?.name ?? `Character ${here.of}`);
    if (c) showDetails(c);
    return "";
  },
});

/** @type {(posts: Post[]) => void} */
const showPosts = keyedList(part("posts-list"), (post) => post.id, ({ id, topic, data }) => ({
  element: make("li", "", make("b", "", topic), make("span", "dim", `post ${id}`), fixedValue(data)),
  update() {},
}));

keepCurrent(part("posts"), {
  ask: (after) => api.posts(here.of, after),
  show(answer) {
    showPosts(answer?.posts ?? []);
    return answer?.posts.length ? "" : "No post is waiting.";
  },
});
