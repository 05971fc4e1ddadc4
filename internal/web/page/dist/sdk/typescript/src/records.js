import { propertiesOf } from "./properties.js";
export const entry = 1;
export const correction = 2;
export const teleport = 3;
export const push = 4;
export function readReply(r) {
    switch (r.u8()) {
        case 1: {
            const head = { type: "verdict", ref: r.uint(), tick: r.uint(), accepted: (r.u8() & 1) === 1 };
            return head.accepted
                ? { ...head, reply: r.json(), reason: "", detail: "" }
                : { ...head, reply: undefined, reason: r.text(), detail: r.text() };
        }
        case 2:
            return { type: "placement", generation: r.uint(), cause: r.u8(), zone: r.text(), position: r.position(), speed: r.units() };
        case 3:
            return { type: "pace", generation: r.uint(), speed: r.units() };
        default:
            return undefined;
    }
}
export function readRecord(kind, r) {
    switch (kind) {
        case 1:
            return { type: "tick", tick: r.uint() };
        case 2:
            return {
                type: "welcome",
                self: readEntity(r),
                generation: r.uint(),
                zone: r.text(),
                bounds: Object.freeze({ minX: r.int(), minY: r.int(), width: r.int(), height: r.int() }),
                view: r.units(),
                rate: r.uint(),
                time: r.time(),
                map: r.text(),
            };
        case 3:
            return { type: "walls", runs: readRuns(r) };
        case 4:
            return { type: "snapshot_end" };
        case 5:
            return { type: "enter", entity: readEntity(r) };
        case 6:
            return { type: "leave", id: r.uint() };
        case 7:
        case 8:
        case 9: {
            const move = { type: "move", id: r.uint(), dx: r.units(), dy: r.units(), facing: r.facing() };
            return { ...move, dz: r.left > 0 ? r.units() : 0, stop: kind === 8, jump: kind === 9 };
        }
        case 10:
            return { type: "talk", id: r.uint(), text: r.text() };
        case 11:
            return { type: "cast", id: r.uint(), spell: r.text(), target: r.uint(), point: r.u8() & 1 ? r.position() : undefined };
        case 12:
            return { type: "change", id: r.uint(), speed: r.units(), changed: propertiesOf(r.json()) };
        case 13:
            return { type: "emit", id: r.uint(), name: r.text(), data: r.json() };
        case 14:
            return { type: "notice", number: r.uint(), name: r.text(), data: r.json() };
        case 15:
            return { type: "notice_gap", through: r.uint() };
        case 16:
            return { type: "clock", time: r.time() };
        case 17:
            return { type: "wall_change", blocked: (r.u8() & 1) === 1, runs: readRuns(r) };
        case 18:
            return { type: "altered", runs: readRuns(r) };
        default:
            return undefined;
    }
}
function readEntity(r) {
    return Object.freeze({
        id: r.uint(),
        kind: r.text(),
        name: r.text(),
        position: r.position(),
        speed: r.units(),
        properties: propertiesOf(r.json()),
    });
}
function readRuns(r) {
    const runs = [];
    for (let count = r.uint(4096), end = 0; count > 0; count--) {
        const run = { start: end + r.uint(), length: r.uint() };
        runs.push(run);
        end = run.start + run.length;
    }
    return runs;
}
