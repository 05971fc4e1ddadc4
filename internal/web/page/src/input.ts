import type { Actions } from "./actions.js";
import type { Dialogue } from "./dialogue.js";
import { element, part } from "./dom.js";
import type { Line } from "./line.js";
import type { Scene } from "./scene.js";
import type { Point } from "./sdk.js";
import type { Steering } from "./steering.js";

interface Controls {
  readonly actions: Actions;
  readonly dialogue: Dialogue;
  readonly line: Line;
  readonly scene: Scene;
  readonly steering: Steering;
}

const [up, left, down, right] = [{ x: 0, y: -1 }, { x: -1, y: 0 }, { x: 0, y: 1 }, { x: 1, y: 0 }];
/** By the key's place, so that W, A, S and D lie together in every layout. */
const directions = new Map<string, Point>(Object.entries({
  ArrowUp: up, ArrowLeft: left, ArrowDown: down, ArrowRight: right, KeyW: up, KeyA: left, KeyS: down, KeyD: right,
}));

/** Listens to keys, buttons and the pointer until the signal aborts. */
export function listen(controls: Controls, signal: AbortSignal): void {
  const { actions, dialogue, line, steering } = controls;
  const help = element("help", HTMLDialogElement);
  signal.addEventListener("abort", () => { help.close(); });
  const buttons = {
    "talk": () => { actions.talk(); },
    "next-target": () => { actions.nextTarget(); },
    "again": () => { line.again(); },
    "dismiss": () => { dialogue.choose(0); },
    "open-help": () => { help.showModal(); },
    "close-hint": () => { part("hint").hidden = true; },
  };
  for (const [id, click] of Object.entries(buttons)) {
    part(id).addEventListener("click", click, { signal });
  }
  // A clicked button takes no focus, so that Space and Enter stay the game's.
  part("game").addEventListener("mousedown", (event) => {
    if (event.target instanceof Element && event.target.closest("button")) {
      event.preventDefault();
    }
  }, { signal });

  addEventListener("keydown", (event) => {
    const command = event.metaKey || event.ctrlKey !== event.altKey; // both at once are AltGr
    if (!command && !help.open && !(event.target instanceof HTMLInputElement) && press(controls, event)) {
      event.preventDefault();
    }
  }, { signal });
  addEventListener("keyup", ({ code }) => { steering.release(code); }, { signal });
  addEventListener("blur", () => { steering.release(); }, { signal });
  listenToPointer(controls, signal);
}

/** Returns whether the key is the game's. */
function press({ actions, dialogue, line, steering }: Controls, { key, code, repeat, target }: KeyboardEvent): boolean {
  const direction = directions.get(code);
  if (target === part("journal") || (target instanceof HTMLButtonElement && (key === " " || key === "Enter"))) {
    return false;
  }
  if (direction) {
    steering.hold(code, direction);
    return true;
  }
  const number = Number(/^(?:Digit|Numpad)([1-9])$/.exec(code)?.[1]);
  const action = new Map(Object.entries({
    "e": () => { actions.talk(); },
    "f": () => { actions.nextTarget(); },
    "escape": () => { if (!dialogue.choose(0)) { actions.clearTarget(); } },
    "enter": () => { line.begin(""); },
    "/": () => { line.begin("/"); },
    ":": () => { line.begin(":"); },
    " ": () => { line.again(); },
    "?": () => { part("open-help").click(); },
  })).get(key.toLowerCase());
  if (!repeat && action) {
    action();
  } else if (!repeat && number && !dialogue.choose(number)) {
    actions.cast(actions.spells[number - 1]);
  }
  return action !== undefined || number > 0;
}

function listenToPointer({ actions, scene, steering }: Controls, signal: AbortSignal): void {
  const canvas = part("world");
  canvas.addEventListener("pointerdown", ({ button, offsetX, offsetY }) => {
    if (button === 0) {
      const { point, entity } = scene.under(offsetX, offsetY);
      if (entity) {
        actions.pick(entity);
      } else {
        steering.goTo(point);
      }
    }
  }, { signal });
  canvas.addEventListener("pointermove", ({ offsetX, offsetY }) => {
    canvas.style.cursor = scene.under(offsetX, offsetY).entity ? "pointer" : "";
  }, { signal });
}
