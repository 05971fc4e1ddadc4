export class Malformed extends Error {
}
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const encoder = new TextEncoder();
export function utf8(text) {
    return encoder.encode(text);
}
function round(value) {
    return (Math.sign(value) * Math.round(Math.abs(value))) | 0;
}
export function thousandths(length) {
    return round(length * 1000);
}
function direction(degrees) {
    return round(((degrees % 360) * 256) / 360) & 255;
}
export function rounded({ x, y, z = 0, facing = 0 }) {
    return Object.freeze({
        x: thousandths(x) / 1000,
        y: thousandths(y) / 1000,
        z: thousandths(z) / 1000,
        facing: (direction(facing) * 360) / 256,
    });
}
export class Reader {
    #bytes;
    #at = 0;
    constructor(bytes) {
        this.#bytes = bytes;
    }
    get left() {
        return this.#bytes.length - this.#at;
    }
    u8() {
        const byte = this.#bytes[this.#at++];
        if (byte === undefined) {
            throw new Malformed("a field is cut short");
        }
        return byte;
    }
    uint(max = 2 ** 32 - 1) {
        for (let value = 0, scale = 1; scale < 2 ** 64; scale *= 128) {
            const byte = this.u8();
            value += (byte & 127) * scale;
            if (byte < 128 && value <= max) {
                return value;
            }
            if (value > max) {
                break;
            }
        }
        throw new Malformed("a number is too large");
    }
    time() {
        return this.uint(Number.MAX_SAFE_INTEGER);
    }
    int() {
        const n = this.uint();
        return (n >>> 1) ^ -(n & 1);
    }
    units() {
        return this.int() / 1000;
    }
    facing() {
        return (this.u8() * 360) / 256;
    }
    position() {
        return Object.freeze({ x: this.units(), y: this.units(), z: this.units(), facing: this.facing() });
    }
    sized() {
        const length = this.uint();
        if (length > this.left) {
            throw new Malformed("a field is cut short");
        }
        this.#at += length;
        return this.#bytes.subarray(this.#at - length, this.#at);
    }
    text() {
        return decoder.decode(this.sized());
    }
    json() {
        const text = this.text();
        try {
            return text ? JSON.parse(text) : undefined;
        }
        catch {
            throw new Malformed("a field is not JSON");
        }
    }
}
export class Writer {
    #bytes = [];
    u8(byte) {
        this.#bytes.push(byte);
        return this;
    }
    uint(value) {
        let rest = value;
        for (; rest > 127; rest >>>= 7) {
            this.u8((rest & 127) | 128);
        }
        return this.u8(rest);
    }
    units(length) {
        const n = thousandths(length);
        return this.uint(((n << 1) ^ (n >> 31)) >>> 0);
    }
    position({ x, y, z, facing }) {
        return this.units(x).units(y).units(z).u8(direction(facing));
    }
    raw(bytes) {
        for (const byte of bytes) {
            this.#bytes.push(byte);
        }
        return this;
    }
    sized(bytes) {
        return this.uint(bytes.length).raw(bytes);
    }
    get length() {
        return this.#bytes.length;
    }
    bytes() {
        return new Uint8Array(this.#bytes);
    }
}
