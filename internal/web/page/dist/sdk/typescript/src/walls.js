import { thousandths } from "./bytes.js";
import * as limits from "./limits.js";
import { Tiles } from "./tiles.js";
const unit = 1000;
export class Grid {
    #bounds;
    #walls;
    #altered;
    constructor(bounds, walls = new Tiles(bounds), altered = new Tiles(bounds)) {
        this.#bounds = bounds;
        this.#walls = walls;
        this.#altered = altered;
    }
    gather(type, runs) {
        (type === "walls" ? this.#walls : this.#altered).write(runs, () => true);
    }
    changed(runs, wall) {
        return new Grid(this.#bounds, this.#walls.copy().write(runs, () => wall), this.#altered.copy().write(runs, (was) => !was));
    }
    equals(other) {
        return this.#walls.equals(other.#walls);
    }
    at(x, y) {
        return this.#walls.has(x, y);
    }
    altered(x, y) {
        return this.#altered.has(x, y);
    }
    blocks(from, to) {
        if (this.#walls.blank) {
            return false;
        }
        if (![from.x, from.y, to.x, to.y].every((v) => Math.abs(v) <= limits.maxCoordinate)) {
            return true;
        }
        const s = { x0: thousandths(from.x), y0: thousandths(from.y), x1: thousandths(to.x), y1: thousandths(to.y) };
        if (this.at(s.x1 / unit, s.y1 / unit)) {
            return true;
        }
        if (s.x0 !== s.x1 && s.y0 !== s.y1) {
            return this.#blocksSlanted(s);
        }
        return (s.x0 !== s.x1 || s.y0 !== s.y1) && this.#blocksStraight(s);
    }
    #blocksStraight(s) {
        const { minX, minY, width, height } = this.#bounds;
        const level = s.y0 === s.y1;
        const [a, b, across, first, count] = level ? [s.x0, s.x1, s.y0, minX, width] : [s.y0, s.y1, s.x0, minY, height];
        const [low, high] = [Math.min(a, b) / unit, Math.max(a, b) / unit];
        const [near, far] = [Math.ceil(across / unit) - 1, Math.floor(across / unit)];
        for (let i = Math.max(Math.floor(low), first); i <= Math.min(high, first + count); i++) {
            const walled = level ? this.at(i, near) && this.at(i, far) : this.at(near, i) && this.at(far, i);
            const pinched = i >= low && near !== far && (level ? this.#pinches(s, i, far) : this.#pinches(s, far, i));
            if ((i < high && walled) || pinched) {
                return true;
            }
        }
        return false;
    }
    #blocksSlanted(s) {
        const { minX, minY, width, height } = this.#bounds;
        const [left, leftY, right, rightY] = s.x0 < s.x1 ? [s.x0, s.y0, s.x1, s.y1] : [s.x1, s.y1, s.x0, s.y0];
        const row = Math.floor(leftY / unit);
        const heightAt = (x) => ((leftY - row * unit) * (right - left) + (x - left) * (rightY - leftY)) / ((right - left) * unit);
        for (let i = Math.max(Math.floor(left / unit), minX); i <= Math.min(right / unit, minX + width); i++) {
            const x = i * unit;
            const enters = heightAt(Math.max(x, left));
            if (x >= left && Number.isInteger(enters) && this.#pinches(s, i, row + enters)) {
                return true;
            }
            const leaves = heightAt(Math.min(x + unit, right));
            const end = Math.min(row + Math.ceil(Math.max(enters, leaves)), minY + height);
            for (let j = Math.max(row + Math.floor(Math.min(enters, leaves)), minY); x < right && j < end; j++) {
                if (this.at(i, j)) {
                    return true;
                }
            }
        }
        return false;
    }
    #pinches(s, i, j) {
        if (s.x0 === i * unit && s.y0 === j * unit && s.x1 >= s.x0 && s.y1 >= s.y0) {
            return false;
        }
        const own = this.at(i, j);
        return this.at(i - 1, j - 1) === own && this.at(i - 1, j) !== own && this.at(i, j - 1) !== own;
    }
}
