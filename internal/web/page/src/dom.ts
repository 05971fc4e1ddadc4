/** Returns an element of index.html. */
export function element<T extends HTMLElement>(id: string, kind: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) {
    throw new Error(`the page has no ${kind.name} #${id}`);
  }
  return found;
}

export function part(id: string): HTMLElement {
  return element(id, HTMLElement);
}

/** Makes an element. Strings become text, never markup. */
export function make<K extends keyof HTMLElementTagNameMap>(tag: K, ...children: (Node | string)[]): HTMLElementTagNameMap[K] {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** Makes a button that shows its key. */
export function keyButton(key: string, label: string, press: () => void): HTMLButtonElement {
  const button = make("button", ...(key ? [make("kbd", key)] : []), label);
  button.addEventListener("click", press);
  return button;
}

/** Sets an element's text only if it differs, so that a screen reader hears it once. */
export function write(id: string, text: string): void {
  const target = part(id);
  if (target.textContent !== text) {
    target.textContent = text;
  }
}

export function contextOf(canvas: HTMLCanvasElement): CanvasRenderingContext2D {
  const context = canvas.getContext("2d");
  if (!context) {
    throw new Error("this browser cannot draw on a canvas");
  }
  return context;
}
