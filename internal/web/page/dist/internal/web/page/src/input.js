import { element, part } from "./dom.js";
const [up, left, down, right] = [{ x: 0, y: -1 }, { x: -1, y: 0 }, { x: 0, y: 1 }, { x: 1, y: 0 }];
const directions = new Map(Object.entries({
    ArrowUp: up, ArrowLeft: left, ArrowDown: down, ArrowRight: right, KeyW: up, KeyA: left, KeyS: down, KeyD: right,
}));
export function listen(controls, signal) {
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
    part("game").addEventListener("mousedown", (event) => {
        if (event.target instanceof Element && event.target.closest("button")) {
            event.preventDefault();
        }
    }, { signal });
    addEventListener("keydown", (event) => {
        const command = event.metaKey || event.ctrlKey !== event.altKey;
        if (!command && !help.open && !(event.target instanceof HTMLInputElement) && press(controls, event)) {
            event.preventDefault();
        }
    }, { signal });
    addEventListener("keyup", ({ code }) => { steering.release(code); }, { signal });
    addEventListener("blur", () => { steering.release(); }, { signal });
    listenToPointer(controls, signal);
}
function press({ actions, dialogue, line, steering }, { key, code, repeat, target }) {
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
        "escape": () => { if (!dialogue.choose(0)) {
            actions.clearTarget();
        } },
        "enter": () => { line.begin(""); },
        "/": () => { line.begin("/"); },
        ":": () => { line.begin(":"); },
        " ": () => { line.again(); },
        "?": () => { part("open-help").click(); },
    })).get(key.toLowerCase());
    if (!repeat && action) {
        action();
    }
    else if (!repeat && number && !dialogue.choose(number)) {
        actions.cast(actions.spells[number - 1]);
    }
    return action !== undefined || number > 0;
}
function listenToPointer({ actions, scene, steering }, signal) {
    const canvas = part("world");
    canvas.addEventListener("pointerdown", ({ button, offsetX, offsetY }) => {
        if (button === 0) {
            const { point, entity } = scene.under(offsetX, offsetY);
            if (entity) {
                actions.pick(entity);
            }
            else {
                steering.goTo(point);
            }
        }
    }, { signal });
    canvas.addEventListener("pointermove", ({ offsetX, offsetY }) => {
        canvas.style.cursor = scene.under(offsetX, offsetY).entity ? "pointer" : "";
    }, { signal });
}
