// Draws what floats over figures: names, health bars and speech. Sizes are in CSS pixels.
import type { Camera } from "./camera.js";
import type { Figure } from "./figure.js";
import * as limits from "./limits.js";
import { brief } from "./text.js";
import { healthOf, isPlayer, nameOf } from "./values.js";

const night = "#1d1a2b";
const [bubbleWidth, lineHeight] = [190, 16];

interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

export function outlined(context: CanvasRenderingContext2D, text: string, x: number, y: number, colour: string): void {
  context.textAlign = "center";
  context.lineJoin = "round";
  context.lineWidth = 3;
  context.strokeStyle = night;
  context.strokeText(text, x, y);
  context.fillStyle = colour;
  context.fillText(text, x, y);
}

export function drawLabels(camera: Camera, figures: Figure[], self: number, now: number): void {
  const { context, density } = camera;
  const heads = figures.map((figure) => {
    const { x, y } = figure.entity.position;
    return { figure, x: camera.x(x) / density, y: camera.y(y - figure.height) / density };
  });
  context.save();
  context.scale(density, density);
  context.font = "700 12px system-ui, sans-serif";
  for (const { figure: { entity }, x, y } of heads) {
    const health = healthOf(entity);
    const other = isPlayer(entity) ? "#bfe3ff" : "#f9dc8a";
    outlined(context, brief(nameOf(entity), limits.nameLength), x, y - (health ? 11 : 5), entity.id === self ? "#ffffff" : other);
    if (health) {
      drawBar(context, x, y - 7, Math.min(Math.max(health.hp / health.max_hp, 0), 1));
    }
  }
  context.font = "13px system-ui, sans-serif";
  const bubbles: Box[] = [];
  for (const { figure, x, y } of heads.toReversed()) {
    if (now < figure.speech.until) {
      bubbles.push(drawBubble(context, figure.speech.text, x, y - 25, context.canvas.width / density, bubbles));
    }
  }
  context.restore();
}

function drawBar(context: CanvasRenderingContext2D, x: number, y: number, share: number): void {
  context.fillStyle = night;
  context.fillRect(x - 15, y, 30, 5);
  context.fillStyle = share > 0.35 ? "#7ed667" : "#f2594b";
  context.fillRect(x - 14, y + 1, Math.ceil(28 * share), 3);
}

/** The bubble stays on the screen, and rises above those that are drawn already. */
function drawBubble(context: CanvasRenderingContext2D, text: string, x: number, y: number, screenWidth: number, others: Box[]): Box {
  const lines = wrap(context, text);
  const width = Math.max(12, ...lines.map((line) => context.measureText(line).width)) + 16;
  const height = lines.length * lineHeight + 9;
  const left = Math.max(2, Math.min(x - width / 2, screenWidth - width - 2));
  let top = y - height - 6;
  for (const other of others.toSorted((a, b) => b.top - a.top)) {
    if (left < other.left + other.width && other.left < left + width && top < other.top + other.height && other.top < top + height) {
      top = other.top - height - 7;
    }
  }
  context.beginPath();
  context.roundRect(left, top, width, height, 8);
  context.moveTo(x - 5, top + height);
  context.lineTo(x, top + height + 6);
  context.lineTo(x + 5, top + height);
  context.strokeStyle = night;
  context.stroke();
  context.fillStyle = "#fffaf0";
  context.fill();
  context.fillStyle = night;
  for (const [i, line] of lines.entries()) {
    context.fillText(line, left + width / 2, top + (i + 1) * lineHeight + 1);
  }
  return { left, top, width, height };
}

/** Breaks at spaces, and within a word that is too long for a line. */
function wrap(context: CanvasRenderingContext2D, text: string): string[] {
  const lines: string[] = [];
  let line = "";
  for (const piece of text.match(/\S{1,14}\s*/gu) ?? []) {
    if (line && context.measureText(line + piece).width > bubbleWidth) {
      lines.push(line.trim());
      line = "";
    }
    line += piece;
  }
  return [...lines, line.trim()];
}
