// The live map: a zone's players and NPCs over its terrain, with pan and zoom.
import * as api from "./api.js";
import { colour, find, font, freshPen, part, setText } from "./dom.js";
import { count, several } from "./format.js";
import { Terrain } from "./terrain.js";

/** @import {Figure, Scene} from "./api.js" */

/** Milliseconds between looks at the zone. Figures glide from each to the next. */
export const lookEvery = 400;
// Past maxGliding figures they jump instead, and past maxLabels in view they go unnamed.
const maxGliding = 1500, maxLabels = 150;
// In units: a longer move between looks is a teleport.
const longestGlide = 12;
const minScale = 0.05, maxScale = 64;

const canvas = find("map", HTMLCanvasElement);
const ground = document.createElement("canvas");
const stillness = matchMedia("(prefers-reduced-motion: reduce)");
const view = { left: 0, top: 0, scale: 1 };

/** @type {Terrain | undefined} */
let terrain;
/** @type {Scene} */
let scene = { players: [], npcs: [], omitted: 0 };
/** @type {Map<number, Figure>} where each was at the look before */
let origins = new Map();
let zone = "", terrainOf = "", seenAt = 0, frame = 0;
let groundIsStale = true, fitted = true;

/** The zone that is shown, or about to be. */
export const shownZone = () => zone;

/** @param {string} name a zone's id, or "" for none */
export function show(name) {
  [zone, terrainOf, terrain] = [name, "", undefined];
  freshPen(canvas);
  note(name ? `${name}…` : "No instance is shown.", "");
}

/** Has the terrain read again, since a server that has restarted may have another. */
export function interrupt() {
  terrainOf = "";
}

export async function look() {
  const wanted = zone;
  if (!wanted) return;
  try {
    if (terrainOf !== wanted) {
      const chart = await api.map(wanted);
      if (wanted !== zone) return;
      terrain = new Terrain(chart);
      terrainOf = wanted;
      scene = { players: [], npcs: [], omitted: 0 };
      fit();
    }
    const before = [...scene.players, ...scene.npcs];
    const seen = await api.scene(wanted);
    if (wanted !== zone) return;
    scene = seen;
    if (terrainOf === wanted && terrain?.alter(scene.altered ?? [])) groundIsStale = true;
    const glides = before.length <= maxGliding && !stillness.matches;
    origins = new Map(glides ? before.map((f) => [f.id, f]) : []);
    seenAt = performance.now();
    if (fitted && before.length === 0 && !terrain?.map.walls) fit();
    const omitted = scene.omitted ? ` (${count(scene.omitted)} more not shown)` : "";
    note(`${wanted}: ${several(scene.players.length, "player")}, ${several(scene.npcs.length, "NPC")}${omitted}`, "");
    redraw();
  } catch (error) {
    if (wanted !== zone) return;
    scene = { players: [], npcs: [], omitted: 0 };
    redraw();
    note(/** @type {Error} */ (error).message, "bad");
  }
}

/** @type {(text: string, className: string) => void} */
function note(text, className) {
  setText(part("map-note"), text);
  part("map-note").className = className;
}

/** Shows the whole map or, in a zone that has none, everyone in it. */
function fit() {
  if (!terrain) return;
  let { x, y, width, height } = terrain.map;
  if (!terrain.map.walls) {
    const all = [...scene.players, ...scene.npcs], margin = 16;
    const xs = all.length ? all.map((f) => f.x) : [0], ys = all.length ? all.map((f) => f.y) : [0];
    [x, y] = [Math.min(...xs) - margin, Math.min(...ys) - margin];
    [width, height] = [Math.max(...xs) + margin - x, Math.max(...ys) + margin - y];
  }
  const scale = Math.min((canvas.clientWidth - 16) / width, (canvas.clientHeight - 16) / height);
  view.scale = Math.min(maxScale, Math.max(minScale, scale));
  view.left = x + width / 2 - canvas.clientWidth / 2 / view.scale;
  view.top = y + height / 2 - canvas.clientHeight / 2 / view.scale;
  moved(true);
}

/** @type {(factor: number, x?: number, y?: number) => void} */
function zoom(factor, x = canvas.clientWidth / 2, y = canvas.clientHeight / 2) {
  const scale = Math.min(maxScale, Math.max(minScale, view.scale * factor));
  view.left += x / view.scale - x / scale;
  view.top += y / view.scale - y / scale;
  view.scale = scale;
  moved(false);
}

/** @param {boolean} toFit */
function moved(toFit) {
  [fitted, groundIsStale] = [toFit, true];
  redraw();
}

function redraw() {
  frame ||= requestAnimationFrame(draw);
}

function draw() {
  frame = 0;
  const width = canvas.clientWidth, height = canvas.clientHeight;
  if (!terrain || width === 0) return;
  if (groundIsStale) terrain.draw(freshPen(ground, width, height), view, width, height);
  groundIsStale = false;
  const pen = freshPen(canvas);
  pen.drawImage(ground, 0, 0, width, height);

  const remaining = Math.max(0, 1 - (performance.now() - seenAt) / lookEvery);
  let gliding = false;
  const spots = (/** @type {Figure[]} */ figures) => figures.map((f) => {
    let from = origins.get(f.id) ?? f;
    if (Math.hypot(from.x - f.x, from.y - f.y) > longestGlide) from = f;
    gliding ||= remaining > 0 && (from.x !== f.x || from.y !== f.y);
    return { ...f, x: (f.x + (from.x - f.x) * remaining - view.left) * view.scale, y: (f.y + (from.y - f.y) * remaining - view.top) * view.scale };
  }).filter(({ x, y }) => x > -10 && x < width + 10 && y > -10 && y < height + 10);
  const npcs = spots(scene.npcs), players = spots(scene.players);
  const radius = Math.min(9, Math.max(players.length + npcs.length > maxLabels ? 1.5 : 3, view.scale * 0.42));
  mark(pen, npcs, "npc", radius);
  mark(pen, players, "player", radius);
  if (players.length <= maxLabels) label(pen, npcs.length <= maxLabels ? [...players, ...npcs] : players, radius);
  if (gliding) redraw();
}

/** @type {(pen: CanvasRenderingContext2D, spots: Figure[], kind: "npc" | "player", radius: number) => void} */
function mark(pen, spots, kind, radius) {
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
 * @type {(pen: CanvasRenderingContext2D, spots: Figure[], radius: number) => void}
 */
function label(pen, spots, radius) {
  Object.assign(pen, { font: font("600 11px"), textAlign: "center", textBaseline: "middle", lineJoin: "round", lineWidth: 3, strokeStyle: colour("page") });
  const taken = spots.map(({ x, y }) => ({ x, y, half: radius }));
  const [ofPlayer, ofNPC] = [colour("text"), colour("npc")];
  for (const { x, y, name = "", uid } of spots) {
    const text = name.length > 24 ? `${name.slice(0, 23)}…` : name;
    const half = pen.measureText(text).width / 2 + 2;
    const at = [y - radius - 10, y + radius + 11].find((row) => taken.every((t) => Math.abs(t.x - x) > t.half + half || Math.abs(t.y - row) > 11));
    if (at === undefined) continue;
    taken.push({ x, y: at, half });
    pen.fillStyle = uid ? ofPlayer : ofNPC;
    pen.strokeText(text, x, at);
    pen.fillText(text, x, at);
  }
}

canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  zoom(1.002 ** -event.deltaY, event.offsetX, event.offsetY);
}, { passive: false });
canvas.addEventListener("pointerdown", (event) => canvas.setPointerCapture(event.pointerId));
canvas.addEventListener("pointermove", (event) => {
  if (!canvas.hasPointerCapture(event.pointerId)) return;
  view.left -= event.movementX / view.scale;
  view.top -= event.movementY / view.scale;
  moved(false);
});
part("zoom-in").addEventListener("click", () => zoom(1.6));
part("zoom-out").addEventListener("click", () => zoom(1 / 1.6));
part("zoom-fit").addEventListener("click", fit);
new ResizeObserver(() => (fitted ? fit() : moved(false))).observe(canvas);
