// The lists of players and of script errors.
import { askToKick } from "./actions.js";
import * as api from "./api.js";
import { find, keyedList, make, part, setText } from "./dom.js";
import { count, milliseconds, span } from "./format.js";

/** @import {Player, ScriptError} from "./api.js" */

// More rows than this are found by searching.
const maxRows = 200;

/** @type {(value: number, fair: number, bad: number) => string} */
const grade = (value, fair, bad) => (value >= bad ? "number bad" : value >= fair ? "number fair" : "number");

/** @type {Record<string, string>} */
const pathNotes = { tcp: " by TCP", none: " (no feed)" };

/** @type {(players: Player[]) => void} */
const showPlayers = keyedList(part("roster"), (p) => p.uid, (player) => {
  const cells = ["", "", "dim", "number dim", "number", "number"].map((className) => make("td", className));
  const kick = make("button", "quiet", "Kick");
  kick.addEventListener("click", () => askToKick(player.uid, cells[0].textContent ?? ""));
  return {
    element: make("tr", "", ...cells, make("td", "", kick)),
    update(p) {
      [
        p.name || `uid ${p.uid}`, p.instance ? `${p.map} · ${p.instance}` : p.zone || "–", p.address + (pathNotes[p.path] ?? "") + (p.gateway ? ` at ${p.gateway}` : ""),
        span(p.online_seconds),
        p.round_trip_seconds ? milliseconds(p.round_trip_seconds) : "–", `${(100 * p.loss).toFixed(1)}%`,
      ].forEach((text, i) => setText(cells[i], text));
      cells[4].className = grade(p.round_trip_seconds, 0.15, 0.3);
      cells[5].className = grade(p.loss, 0.02, 0.1);
      kick.ariaLabel = `Kick ${cells[0].textContent}`;
    },
  };
});

/** @type {(errors: ScriptError[]) => void} */
const showErrors = keyedList(part("errors"), (e) => e.where, ({ where }) => {
  const when = make("span", "dim"), message = make("bdi", "message"), detail = make("pre", "");
  return {
    element: make("details", "", make("summary", "", make("code", "", where), when, message), detail),
    update(e) {
      setText(when, `${count(e.count)}× · ${span((Date.now() - Date.parse(e.at)) / 1000)} ago`);
      setText(message, e.message);
      setText(detail, `in ${e.in}, zone ${e.zone}\n${e.traceback}`);
    },
  };
});

export async function refresh() {
  const search = find("find", HTMLInputElement).value, sort = find("sort", HTMLSelectElement).value;
  const [{ total, players }, { errors }] = await Promise.all([api.players(search, sort, maxRows), api.errors()]);
  showPlayers(players);
  showErrors(errors);
  const all = search ? `${count(total)} found` : count(total);
  setText(part("roster-note"), total > players.length ? `first ${players.length} of ${all}` : all);
}
