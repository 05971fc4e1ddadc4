// The list of who is online. Those who are found or picked in it are marked on the map.
import * as api from "./api.js";
import { find, keyedList, make, part, setText } from "./dom.js";
import { count, milliseconds, span } from "./format.js";
import { askToKick } from "./kick.js";
import * as map from "./map.js";
import { fading, poll } from "./poll.js";
import * as zones from "./zones.js";

/** @import {Player} from "./api.js" */

// More rows than this are found by searching.
const maxRows = 200;
// In seconds: an older round trip is shown with its age.
const recent = 10;

const search = find("find", HTMLInputElement), sort = find("sort", HTMLSelectElement);
/** @type {Record<string, string>} */
const pathNotes = { tcp: " by TCP", websocket: " by WebSocket", none: " (no feed)" };

/** @type {Player[]} */
let listed = [];
let searched = false, picked = 0, revealed = "";

/** @param {Player} p */
const nameOf = (p) => p.name || `uid ${p.uid}`;

/** @type {(value: number, fair: number, bad: number) => string} */
const grade = (value, fair, bad) => (value >= bad ? "bad" : value >= fair ? "fair" : "");

/** @type {(p: Player) => [text: string, className: string]} */
function roundTrip({ round_trip_seconds: seconds, round_trip_age_seconds: age }) {
  if (!seconds) return ["–", "dim"];
  return age > recent ? [`${milliseconds(seconds)}, ${span(age)} ago`, "dim"] : [milliseconds(seconds), grade(seconds, 0.15, 0.3)];
}

/**
 * TCP hides what it loses.
 * @type {(p: Player) => [text: string, className: string]}
 */
const loss = (p) => (p.path === "tcp" || p.path === "websocket" ? ["–", "dim"] : [`${(100 * p.loss).toFixed(1)}%`, grade(p.loss, 0.02, 0.1)]);

/** @type {[className: string, cell: (p: Player) => [text: string, className: string]][]} */
const columns = [
  ["zone", (p) => [p.instance ? `${p.map} · ${p.instance}` : p.zone || "–", ""]],
  ["address", (p) => [p.address + (pathNotes[p.path] ?? "") + (p.gateway ? ` at ${p.gateway}` : ""), "dim"]],
  ["online number", (p) => [span(p.online_seconds), "dim"]],
  ["round-trip number", roundTrip],
  ["loss number", loss],
];

/** @type {(players: Player[]) => void} */
const showRows = keyedList(part("roster"), (p) => p.uid, ({ uid }) => {
  const name = make("button", "name"), kick = make("button", "quiet kick", "Kick");
  const cells = columns.map(() => make("td", ""));
  name.title = "Show on the map";
  name.addEventListener("click", () => pick(uid));
  kick.addEventListener("click", () => askToKick(uid, name.textContent ?? ""));
  return {
    element: make("tr", "", make("td", "", name), ...cells, make("td", "", kick)),
    update(p) {
      setText(name, nameOf(p));
      name.ariaPressed = String(uid === picked);
      kick.ariaLabel = `Kick ${nameOf(p)}`;
      columns.forEach(([column, cell], i) => {
        const [text, className] = cell(p);
        setText(cells[i], text);
        cells[i].className = `${column} ${className}`;
      });
    },
  };
});

/** @param {number} uid */
function pick(uid) {
  [picked, revealed] = [uid === picked ? 0 : uid, ""];
  show();
  if (picked) part("map").scrollIntoView({ block: "nearest" });
}

/** The map goes to a player who is the only one marked, and again when they travel. */
function show() {
  showRows(listed);
  const marked = listed.filter((p) => (picked ? p.uid === picked : searched));
  map.mark(new Map(marked.map((p) => [p.uid, nameOf(p)])));
  const only = marked.length === 1 && marked[0].zone ? marked[0] : undefined;
  const place = only ? `${only.uid} ${only.zone}` : "";
  if (only && place !== revealed) {
    zones.reveal(only.map ?? only.zone, only.zone);
    map.bringIntoView(only.uid);
  }
  revealed = place;
}

const refresh = poll(1000, fading(part("online")), async () => {
  const text = search.value.trim();
  const { total, players, silent_gateways: silent } = await api.players(text, sort.value, maxRows);
  [listed, searched] = [players, text !== ""];
  show();
  const all = searched ? `${count(total)} found` : count(total);
  const missing = silent ? `, without those of ${silent.join(", ")} (no answer)` : "";
  setText(part("roster-note"), (total > players.length ? `first ${players.length} of ${all}` : all) + missing);
});

search.addEventListener("input", () => {
  picked = 0;
  refresh();
});
sort.addEventListener("change", refresh);
part("skip-roster").addEventListener("click", () => part("errors").focus());
