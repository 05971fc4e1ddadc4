// Finding and making elements. Text only ever goes in as text.

/** The whole page but the sign-in form. A sign-out detaches it, so `find` searches it too, for views that are still busy. */
export const app = /** @type {HTMLElement} */ (document.getElementById("app"));

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function find(id, type) {
  const element = document.getElementById(id) ?? app.querySelector(`#${id}`);
  if (!(element instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return element;
}

/** @param {string} id */
export const part = (id) => find(id, HTMLElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/**
 * Leaves text that is the same alone, so that a selection of it lasts.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Focuses an element's first control, or else the nearest thing round it that takes the focus.
 * @param {Element} element
 */
export function focusNear(element) {
  const target = element.querySelector("button, summary") ?? element.closest("button, [tabindex]");
  if (target instanceof HTMLElement) target.focus({ preventScroll: true });
}

/**
 * Makes a list whose items keep their elements and their focus between updates.
 * When the item with the focus goes, the one that takes its place gets it.
 * @template T
 * @param {HTMLElement} parent
 * @param {(item: T) => string | number} keyOf
 * @param {(item: T) => {element: HTMLElement, update: (item: T) => void}} create
 * @returns {(items: T[]) => void}
 */
export function keyedList(parent, keyOf, create) {
  /** @type {Map<string | number, ReturnType<typeof create>>} */
  let rows = new Map();
  return (items) => {
    const old = rows, focused = document.activeElement;
    const place = [...parent.children].findIndex((child) => child.contains(focused));
    rows = new Map(items.map((item) => {
      const row = old.get(keyOf(item)) ?? create(item);
      row.update(item);
      return [keyOf(item), row];
    }));
    for (const [key, row] of old) if (!rows.has(key)) row.element.remove();
    [...rows.values()].forEach(({ element }, i) => {
      if (parent.children[i] !== element) parent.insertBefore(element, parent.children[i] ?? null);
    });
    if (place < 0 || focused === document.activeElement) return;
    if (focused instanceof HTMLElement && focused.isConnected) focused.focus({ preventScroll: true });
    else focusNear(parent.children[place] ?? parent.lastElementChild ?? parent);
  };
}

const rootStyle = getComputedStyle(document.documentElement);

/** @param {string} name a colour of console.css, which is always #rrggbb */
export const colour = (name) => rootStyle.getPropertyValue(`--${name}`).trim();

/** @param {string} style such as "600 12px" */
export const font = (style) => `${style} ${getComputedStyle(document.body).fontFamily}`;

/**
 * Clears a canvas and gives it a size, in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 */
export function freshPen(canvas, width = canvas.clientWidth, height = canvas.clientHeight) {
  const across = Math.max(1, Math.round(width * devicePixelRatio));
  const down = Math.max(1, Math.round(height * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  return pen;
}
