// The live map: a zone's players and NPCs over its terrain.
import * as api from "./api.js";
import { messageOf, Refusal } from "./call.js";
import { Camera, zoomStep } from "./camera.js";
import { find, freshPen, part, setText } from "./dom.js";
import { drawFigures } from "./figures.js";
import { count, several } from "./format.js";
import { fading, poll } from "./poll.js";
import { onWorld } from "./status.js";
import { Terrain } from "./terrain.js";

/** @import {Figure, Scene} from "./api.js" */

// Milliseconds between looks at the zone. Figures glide from each to the next.
const lookEvery = 400;
// With more figures than this, they jump instead.
const maxGliding = 1500;
// In units: a longer move between looks is a teleport.
const longestGlide = 12;

const canvas = find("map", HTMLCanvasElement);
const ground = document.createElement("canvas");
const stillness = matchMedia("(prefers-reduced-motion: reduce)");
const camera = new Camera(canvas, moved, fit);
/** @type {Scene} */
const nobody = { players: [], npcs: [], omitted: 0 };

/** @type {Terrain | undefined} */
let terrain;
let scene = nobody;
/** @type {Map<number, Figure>} where each was at the look before */
let origins = new Map();
/** @type {Map<number | undefined, string>} names by uid */
let marks = new Map();
/** @type {string | undefined} */
let worldStarted;
let zone = "", seenAt = 0, frame = 0, sought = 0;
let groundIsStale = true;
// Counts the fresh starts, so that an answer from before one is dropped.
let edition = 0;

/** The zone that is shown, or about to be. */
export const shownZone = () => zone;

/** @param {string} name a zone's id, or "" for none */
export function show(name) {
  if (name === zone && name) return;
  zone = name;
  startAfresh();
}

/** @param {typeof marks} players */
export function mark(players) {
  marks = players;
  redraw();
}

/**
 * Moves the view to a player at the next look, unless it shows the whole map.
 * @param {number} uid
 */
export function bringIntoView(uid) {
  sought = uid;
}

function startAfresh() {
  [terrain, scene, sought] = [undefined, nobody, 0];
  edition++;
  freshPen(canvas);
  note(zone ? `${zone}…` : "No instance is shown.", "");
  lookNow();
}

async function look() {
  const asked = edition;
  if (!terrain) {
    const chart = await api.map(zone);
    if (asked !== edition) return;
    terrain = new Terrain(chart);
    fit();
  }
  const before = [...scene.players, ...scene.npcs], seen = await api.scene(zone);
  if (asked !== edition) return;
  scene = seen;
  if (terrain.alter(scene.altered ?? [])) groundIsStale = true;
  const glides = before.length <= maxGliding && !stillness.matches;
  origins = new Map(glides ? before.map((f) => [f.id, f]) : []);
  seenAt = performance.now();
  if (camera.fitted && before.length === 0 && !terrain.map.walls) fit();
  const target = scene.players.find((p) => p.uid === sought);
  if (target && !(camera.fitted && terrain.map.walls)) camera.centre(target);
  if (target) sought = 0;
  const omitted = scene.omitted ? ` (${count(scene.omitted)} more not shown)` : "";
  const here = scene.players.filter((p) => marks.has(p.uid));
  const marked = here.length === 1 ? ` · ${marks.get(here[0].uid)} is at ${here[0].x.toFixed(1)}, ${here[0].y.toFixed(1)}` : "";
  note(`${zone}: ${several(scene.players.length, "player")}, ${several(scene.npcs.length, "NPC")}${omitted}${marked}`, "");
  redraw();
}

const lookNow = poll(lookEvery, fading(part("map-stage")), async () => {
  if (!zone) return;
  const asked = edition;
  await look().catch((error) => {
    if (asked !== edition) return;
    note(messageOf(error), "bad");
    if (!(error instanceof Refusal)) throw error;
    scene = nobody; // as in an instance that has ended
    redraw();
  });
});

// A server that has restarted may have other maps.
onWorld(undefined, ({ started }) => {
  if (worldStarted && started !== worldStarted) startAfresh();
  worldStarted = started;
});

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
  camera.fit({ x, y, width, height });
}

function moved() {
  groundIsStale = true;
  redraw();
}

function redraw() {
  frame ||= requestAnimationFrame(draw);
}

function draw() {
  frame = 0;
  const { view } = camera, width = canvas.clientWidth, height = canvas.clientHeight;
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
  const players = spots(scene.players);
  const marked = players.filter((p) => marks.has(p.uid)).map((p) => ({ ...p, name: marks.get(p.uid) }));
  drawFigures(pen, { players, npcs: spots(scene.npcs), marked }, view.scale);
  if (gliding) redraw();
}

part("zoom-in").addEventListener("click", () => camera.zoom(zoomStep));
part("zoom-out").addEventListener("click", () => camera.zoom(1 / zoomStep));
part("zoom-fit").addEventListener("click", fit);
