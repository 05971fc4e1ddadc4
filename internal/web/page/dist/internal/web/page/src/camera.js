import { contextOf } from "./dom.js";
export class Camera {
    context;
    unit = 32;
    density = 1;
    #left = 0;
    #top = 0;
    constructor(canvas) {
        this.context = contextOf(canvas);
    }
    aim(at, bounds) {
        const { canvas } = this.context;
        this.density = devicePixelRatio;
        const [width, height] = [Math.round(canvas.clientWidth * this.density), Math.round(canvas.clientHeight * this.density)];
        this.#resize(width, height);
        const unit = 16 * Math.max(1, Math.round(Math.max(2 * this.density, Math.max(width, height) / 600)));
        const start = (centre, first, tiles, pixels, spare) => {
            const [low, high] = [(first - spare) * unit, (first + tiles + spare) * unit - pixels];
            return Math.round(low > high ? (low + high) / 2 : Math.min(Math.max(centre * unit - pixels / 2, low), high));
        };
        this.unit = unit;
        this.#left = start(at.x, bounds.minX, bounds.width, width, 0);
        this.#top = start(at.y, bounds.minY, bounds.height, height, 3);
    }
    surround(other, tiles) {
        const margin = tiles * other.unit;
        this.#resize(other.context.canvas.width + 2 * margin, other.context.canvas.height + 2 * margin);
        [this.unit, this.#left, this.#top] = [other.unit, other.#left - margin, other.#top - margin];
    }
    covers(other) {
        const [x, y] = [other.#left - this.#left, other.#top - this.#top];
        const [mine, theirs] = [this.context.canvas, other.context.canvas];
        return this.unit === other.unit && x >= 0 && y >= 0 && x + theirs.width <= mine.width && y + theirs.height <= mine.height;
    }
    copy(other) {
        this.context.drawImage(other.context.canvas, other.#left - this.#left, other.#top - this.#top);
    }
    x(x) {
        return Math.round(x * this.unit) - this.#left;
    }
    y(y) {
        return Math.round(y * this.unit) - this.#top;
    }
    pointAt(x, y) {
        return { x: (x * this.density + this.#left) / this.unit, y: (y * this.density + this.#top) / this.unit };
    }
    shows({ x, y }) {
        const { width, height } = this.context.canvas;
        return Math.abs(this.x(x) - width / 2) < width / 2 + this.unit && Math.abs(this.y(y - 1) - height / 2) < height / 2 + 2 * this.unit;
    }
    eachTile({ minX, minY, width, height }, reach, visit) {
        const { canvas } = this.context;
        const left = Math.max(minX, Math.floor(this.#left / this.unit) - reach);
        const right = Math.min(minX + width, (this.#left + canvas.width) / this.unit + reach);
        const bottom = Math.min(minY + height, (this.#top + canvas.height) / this.unit + reach);
        for (let y = Math.max(minY, Math.floor(this.#top / this.unit) - reach); y < bottom; y++) {
            for (let x = left; x < right; x++) {
                visit(x, y);
            }
        }
    }
    clear(colour) {
        const { width, height } = this.context.canvas;
        this.context.clearRect(0, 0, width, height);
        if (colour) {
            this.context.fillStyle = colour;
            this.context.fillRect(0, 0, width, height);
        }
    }
    oval({ x, y }, radius) {
        this.context.beginPath();
        this.context.ellipse(this.x(x), this.y(y), radius * this.unit, radius * this.unit * 0.5, 0, 0, 2 * Math.PI);
    }
    #resize(width, height) {
        const { canvas } = this.context;
        if (canvas.width !== width || canvas.height !== height) {
            Object.assign(canvas, { width, height });
        }
    }
}
