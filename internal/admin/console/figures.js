// Drawing players and NPCs, whose x and y are in pixels here.
import { colour, font } from "./dom.js";

/** @import {Figure} from "./api.js" */

// With more than this in view, only marked figures are named.
const maxLabels = 150;

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {{players: Figure[], npcs: Figure[], marked: Figure[]}} spots where marked is some of the players
 * @param {number} scale
 */
export function drawFigures(pen, { players, npcs, marked }, scale) {
  const radius = Math.min(9, Math.max(players.length + npcs.length > maxLabels ? 1.5 : 3, scale * 0.42));
  dots(pen, npcs, "npc", radius);
  dots(pen, players, "player", radius);
  Object.assign(pen, { strokeStyle: colour("marked"), lineWidth: 3 });
  for (const { x, y } of marked) {
    pen.beginPath();
    pen.arc(x, y, radius + 4, 0, 2 * Math.PI);
    pen.stroke();
  }
  const others = players.length > maxLabels ? [] : players.filter((p) => !marked.some(({ id }) => id === p.id));
  const named = [...marked, ...others, ...(players.length > maxLabels || npcs.length > maxLabels ? [] : npcs)];
  label(pen, named, marked, marked.length > 0 ? radius + 3 : radius);
}

/** @type {(pen: CanvasRenderingContext2D, spots: Figure[], kind: "npc" | "player", radius: number) => void} */
function dots(pen, spots, kind, radius) {
  Object.assign(pen, { fillStyle: colour(kind), strokeStyle: `${colour(kind)}33`, lineWidth: radius * 1.3 });
  for (const { x, y, hidden } of spots) {
    pen.globalAlpha = hidden ? 0.35 : 1;
    pen.beginPath();
    if (kind === "player") {
      pen.arc(x, y, radius, 0, 2 * Math.PI);
      if (spots.length <= maxLabels) pen.stroke();
    } else {
      for (const [dx, dy] of [[0, -1.2], [1.2, 0], [0, 1.2], [-1.2, 0]]) pen.lineTo(x + dx * radius, y + dy * radius);
    }
    pen.fill();
  }
  pen.globalAlpha = 1;
}

/**
 * Names each spot above or else below it, where that covers no earlier name and no figure.
 * If only one figure is marked, it is named even where its name covers others.
 * @type {(pen: CanvasRenderingContext2D, spots: Figure[], marked: Figure[], radius: number) => void}
 */
function label(pen, spots, marked, radius) {
  Object.assign(pen, { font: font("600 11px"), textAlign: "center", textBaseline: "middle", lineJoin: "round", lineWidth: 3, strokeStyle: colour("page") });
  const taken = spots.map(({ x, y }) => ({ x, y, half: radius }));
  const [ofPlayer, ofNPC, ofMarked] = [colour("text"), colour("npc"), colour("marked")];
  for (const { id, x, y, name = "", uid } of spots) {
    const isMarked = marked.some((m) => m.id === id);
    const text = name.length > 24 ? `${name.slice(0, 23)}…` : name;
    const half = pen.measureText(text).width / 2 + 2;
    const free = (/** @type {number} */ row) => taken.every((t) => Math.abs(t.x - x) > t.half + half || Math.abs(t.y - row) > 11);
    const rows = [y - radius - 10, y + radius + 11];
    const at = rows.find(free) ?? (isMarked && marked.length === 1 ? rows[0] : undefined);
    if (at === undefined) continue;
    taken.push({ x, y: at, half });
    pen.fillStyle = isMarked ? ofMarked : uid ? ofPlayer : ofNPC;
    pen.strokeText(text, x, at);
    pen.fillText(text, x, at);
  }
}
