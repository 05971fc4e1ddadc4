// The part of a zone that a canvas shows, which is moved by mouse, touch or keyboard.

/** @typedef {{x: number, y: number}} Point */

const minScale = 0.05, maxScale = 64;
// An arrow key moves by keyStep pixels, and a key or a button zooms by the factor zoomStep.
const keyStep = 60;
export const zoomStep = 1.6;

/** @param {number} scale */
const bounded = (scale) => Math.min(maxScale, Math.max(minScale, scale));

export class Camera {
  /** The world's point at the top left, and pixels to a unit. */
  view = { left: 0, top: 0, scale: 1 };
  /** Whether it has not been moved since the last fit. */
  fitted = true;
  #canvas;
  #moved;
  /** @type {Map<number, Point>} the pointers that are down */
  #pointers = new Map();

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {() => void} moved
   * @param {() => void} showAll
   */
  constructor(canvas, moved, showAll) {
    this.#canvas = canvas;
    this.#moved = moved;
    /** @type {Record<string, () => void>} */
    const keys = {
      "ArrowLeft": () => this.#pan(-keyStep, 0), "ArrowRight": () => this.#pan(keyStep, 0),
      "ArrowUp": () => this.#pan(0, -keyStep), "ArrowDown": () => this.#pan(0, keyStep),
      "+": () => this.zoom(zoomStep), "=": () => this.zoom(zoomStep), "-": () => this.zoom(1 / zoomStep), "0": showAll,
    };
    canvas.addEventListener("keydown", (event) => {
      if (!Object.hasOwn(keys, event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      keys[event.key]();
    });
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.zoom(1.002 ** -event.deltaY, event.offsetX, event.offsetY);
    }, { passive: false });
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.#pointers.set(event.pointerId, { x: event.offsetX, y: event.offsetY });
    });
    canvas.addEventListener("pointermove", (event) => this.#drag(event));
    canvas.addEventListener("lostpointercapture", (event) => this.#pointers.delete(event.pointerId));
    new ResizeObserver(() => (this.fitted ? showAll() : moved())).observe(canvas);
  }

  /** @param {Point & {width: number, height: number}} box */
  fit({ x, y, width, height }) {
    this.view.scale = bounded(Math.min((this.#canvas.clientWidth - 16) / width, (this.#canvas.clientHeight - 16) / height));
    this.centre({ x: x + width / 2, y: y + height / 2 });
    this.fitted = true;
  }

  /** @param {Point} point */
  centre({ x, y }) {
    const { left, top, scale } = this.view;
    this.#pan((x - left) * scale - this.#canvas.clientWidth / 2, (y - top) * scale - this.#canvas.clientHeight / 2);
  }

  /**
   * Keeps the pixel at x, y where it is.
   * @param {number} factor
   */
  zoom(factor, x = this.#canvas.clientWidth / 2, y = this.#canvas.clientHeight / 2) {
    this.#pan(x, y);
    this.view.scale = bounded(this.view.scale * factor);
    this.#pan(-x, -y);
  }

  /** @type {(right: number, down: number) => void} in pixels */
  #pan(right, down) {
    this.view.left += right / this.view.scale;
    this.view.top += down / this.view.scale;
    this.fitted = false;
    this.#moved();
  }

  /**
   * One pointer drags. Two drag by their middle, and zoom by their distance.
   * @param {PointerEvent} event
   */
  #drag({ pointerId, offsetX: x, offsetY: y }) {
    const was = this.#pointers.get(pointerId);
    if (!was) return;
    const other = [...this.#pointers.values()].find((point) => point !== was), share = other ? 0.5 : 1;
    this.#pointers.set(pointerId, { x, y });
    this.#pan((was.x - x) * share, (was.y - y) * share);
    if (!other) return;
    const apart = (/** @type {Point} */ point) => Math.max(1, Math.hypot(point.x - other.x, point.y - other.y));
    this.zoom(apart({ x, y }) / apart(was), (x + other.x) / 2, (y + other.y) / 2);
  }
}
