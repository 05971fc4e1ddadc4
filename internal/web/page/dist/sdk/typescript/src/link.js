import { messageOf } from "./errors.js";
import { objectIn } from "./json.js";
import * as limits from "./limits.js";
import { Bell } from "./waiting.js";
const broken = 1006;
export class Link {
    loss;
    #opened = false;
    #answer;
    #heardAt = 0;
    #bell = new Bell();
    #socket;
    #early = [];
    #receive = (message) => void this.#early.push(message);
    constructor(WebSocket, url) {
        try {
            this.#socket = new WebSocket(url, "superserver.1");
        }
        catch (cause) {
            this.loss = { code: broken, cause };
            return;
        }
        this.#socket.binaryType = "arraybuffer";
        this.#socket.addEventListener("open", () => {
            this.#opened = true;
            this.#bell.ring();
        });
        this.#socket.addEventListener("message", ({ data }) => this.#take(data));
        this.#socket.addEventListener("error", (event) => this.#lose({ code: broken, cause: "error" in event ? event.error : undefined }));
        this.#socket.addEventListener("close", ({ code }) => this.#lose({ code }));
    }
    async ask(request, openWait, answerWait, deadline, signal) {
        const after = (wait) => Math.min(performance.now() + wait, deadline);
        try {
            if (await this.#until(() => this.#opened, after(openWait), signal)) {
                this.send(JSON.stringify(request));
                await this.#until(() => !!this.#answer, after(answerWait), signal);
            }
            return this.#answer;
        }
        finally {
            if (!this.#answer) {
                this.close();
            }
        }
    }
    async serve(receive) {
        this.#receive = receive;
        this.#early.splice(0).forEach(receive);
        for (let heardAt; this.#socket && heardAt !== this.#heardAt;) {
            heardAt = this.#heardAt;
            await this.#until(() => false, heardAt + limits.silence);
        }
        this.close();
    }
    send(data) {
        try {
            this.#socket?.send(data);
        }
        catch (cause) {
            this.#lose({ code: broken, cause });
        }
    }
    close() {
        const socket = this.#socket;
        this.#socket = undefined;
        if (socket?.terminate) {
            socket.terminate();
        }
        else {
            socket?.close();
        }
        this.#bell.ring();
    }
    async #until(holds, deadline, signal) {
        const over = () => holds() || !this.#socket;
        return (await this.#bell.until(over, deadline, signal)) || this.#bell.until(over, performance.now() + limits.lastMoment, signal);
    }
    #take(data) {
        if (!this.#socket) {
            return;
        }
        this.#heardAt = performance.now();
        if (!this.#answer) {
            this.#answer = objectIn(typeof data === "string" ? data : "");
            this.#bell.ring();
        }
        else if (typeof data !== "string") {
            this.#receive(new Uint8Array(data));
        }
    }
    #lose(loss) {
        if (this.#socket) {
            this.loss = loss;
            this.close();
        }
    }
}
export function describe(loss) {
    if (!loss) {
        return "it did not answer in time";
    }
    return (loss.cause ? messageOf(loss.cause) : "") || `the connection closed with code ${loss.code}`;
}
