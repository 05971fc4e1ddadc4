// The charts. The server keeps no history, so they hold what this tab has seen.
import { colour, find, font, freshPen, part, setText } from "./dom.js";
import { count, milliseconds, rate, several, span } from "./format.js";
import { fading } from "./poll.js";
import { onWorld } from "./status.js";

/** @import {Status} from "./api.js" */
/** @typedef {{at: number, players: number, tick: number, in: number, out: number}} Sample */

// In seconds: the time axis grows between the first two, and a line breaks at a longer gap.
const shortest = 30, longest = 600, gap = 10;

/** @type {Sample[]} */
let samples = [];
/** @type {Status | undefined} */
let previous;
let previousAt = 0;

/**
 * Says when each of the totals in a status began to count.
 * @param {Status} status
 */
const origins = (status) => [status.started, ...(status.gateways ?? []).map((g) => g.started)].join();

/** @param {Status} status */
function record(status) {
  const before = previous, now = performance.now() / 1000, late = now - previousAt > gap;
  [previous, previousAt] = [status, now];
  setText(part("players-now"), count(status.sessions));
  if (!before || late || status.uptime_seconds <= before.uptime_seconds || origins(status) !== origins(before)) {
    for (const id of ["players-note", "tick-note", "tick-now", "traffic-in", "traffic-out"]) setText(part(id), ""); // until there are two totals to compare
    return;
  }

  const elapsed = status.uptime_seconds - before.uptime_seconds;
  const slowest = status.zones.map((zone, i) => {
    const was = before.zones[i] ?? zone;
    return { name: zone.name, tick: (zone.tick_seconds - was.tick_seconds) / Math.max(1, zone.ticks - was.ticks) };
  }).reduce((a, b) => (b.tick > a.tick ? b : a));
  const sample = {
    at: now,
    players: status.sessions,
    tick: slowest.tick,
    in: (status.bytes_in - before.bytes_in) / elapsed,
    out: (status.bytes_out - before.bytes_out) / elapsed,
  };
  samples = [...samples.filter((s) => s.at >= sample.at - longest), sample];
  setText(part("players-note"), `${several((status.events - before.events) / elapsed, "event")} a second`);
  setText(part("tick-note"), `slowest zone: ${slowest.name}`);
  setText(part("tick-now"), milliseconds(sample.tick));
  setText(part("traffic-in"), `${rate(sample.in)} in`);
  setText(part("traffic-out"), `${rate(sample.out)} out`);
  draw();
}

function draw() {
  plot("players-chart", count, 2, [["players", "player"]]);
  plot("tick-chart", milliseconds, 0.0001, [["tick", "npc"]]);
  plot("traffic-chart", rate, 100, [["out", "blue"], ["in", "portal"]]);
}

/** @param {number} most */
function roundCeiling(most) {
  const unit = 10 ** Math.floor(Math.log10(most));
  return unit * ([2, 4, 6, 8, 10].find((step) => step * unit >= most) ?? 10);
}

/**
 * @param {string} id
 * @param {(value: number) => string} label
 * @param {number} least the lowest that the top of the chart may be
 * @param {[keyof Sample, string][]} lines each with its colour
 */
function plot(id, label, least, lines) {
  const canvas = find(id, HTMLCanvasElement);
  const pen = freshPen(canvas);
  const left = 68, top = 8, right = canvas.clientWidth - 16, bottom = canvas.clientHeight - 24;
  const now = samples.at(-1)?.at ?? 0;
  const shown = Math.max(shortest, now - (samples[0]?.at ?? 0));
  const ceiling = roundCeiling(Math.max(least, ...lines.flatMap(([key]) => samples.map((s) => s[key] * 1.05))));
  const x = (/** @type {Sample} */ s) => right - ((now - s.at) / shown) * (right - left);
  const y = (/** @type {number} */ value) => bottom - (value / ceiling) * (bottom - top);

  Object.assign(pen, { font: font("11px"), textAlign: "right", textBaseline: "middle", lineWidth: 1.75, lineJoin: "round" });
  for (const value of [0, ceiling / 2, ceiling]) {
    pen.fillStyle = colour("line");
    pen.fillRect(left, Math.round(y(value)), right - left, 1);
    pen.fillStyle = colour("dim");
    pen.fillText(value ? label(value) : "0", left - 8, y(value));
  }
  pen.fillText("now", right, bottom + 13);
  pen.textAlign = "left";
  pen.fillText(`${span(shown)} ago`, left, bottom + 13);

  /** @type {Sample[][]} */
  const runs = [];
  samples.forEach((s, i) => (i === 0 || s.at - samples[i - 1].at > gap ? runs.push([s]) : runs[runs.length - 1].push(s)));
  for (const [key, name] of lines) {
    const shade = pen.createLinearGradient(0, top, 0, bottom);
    shade.addColorStop(0, `${colour(name)}55`);
    shade.addColorStop(1, `${colour(name)}05`);
    Object.assign(pen, { strokeStyle: colour(name), fillStyle: shade });
    for (const run of runs) {
      pen.beginPath();
      for (const s of run) pen.lineTo(x(s), y(s[key]));
      pen.stroke();
      pen.lineTo(x(run[run.length - 1]), bottom);
      pen.lineTo(x(run[0]), bottom);
      pen.fill();
    }
  }
}

onWorld(fading(part("charts")), record);
new ResizeObserver(draw).observe(part("charts"));
