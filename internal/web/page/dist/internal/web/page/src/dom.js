export function element(id, kind) {
    const found = document.getElementById(id);
    if (!(found instanceof kind)) {
        throw new Error(`the page has no ${kind.name} #${id}`);
    }
    return found;
}
export function part(id) {
    return element(id, HTMLElement);
}
export function make(tag, ...children) {
    const made = document.createElement(tag);
    made.append(...children);
    return made;
}
export function keyButton(key, label, press) {
    const button = make("button", ...(key ? [make("kbd", key)] : []), label);
    button.addEventListener("click", press);
    return button;
}
export function write(id, text) {
    const target = part(id);
    if (target.textContent !== text) {
        target.textContent = text;
    }
}
export function contextOf(canvas) {
    const context = canvas.getContext("2d");
    if (!context) {
        throw new Error("this browser cannot draw on a canvas");
    }
    return context;
}
