import type { SocketClass, WebSocketLike } from "./config.js";
import { messageOf } from "./errors.js";
import { objectIn } from "./json.js";
import * as limits from "./limits.js";
import { Bell } from "./waiting.js";
import type { Properties } from "./world.js";

/** How a connection ended. */
export interface Loss {
  /** Its close code. */
  code: number;
  /** What the WebSocket reported, if anything. A browser's reports nothing. */
  cause?: unknown;
}

/** The close code of a connection that broke. */
const broken = 1006;

/** One WebSocket connection: a request and its answer in text, and then binary messages. */
export class Link {
  loss: Loss | undefined;
  #opened = false;
  /** The server's first message; empty if that was not a JSON object. */
  #answer: Properties | undefined;
  #heardAt = 0;
  readonly #bell = new Bell();
  #socket: (WebSocketLike & { terminate?(): void }) | undefined;
  /** Messages may follow the answer before anyone has looked at it. */
  #early: Uint8Array[] = [];
  #receive = (message: Uint8Array): void => void this.#early.push(message);

  constructor(WebSocket: SocketClass, url: string) {
    try {
      this.#socket = new WebSocket(url, "superserver.1");
    } catch (cause) {
      this.loss = { code: broken, cause }; // as when a page's policy forbids the address
      return;
    }
    this.#socket.binaryType = "arraybuffer";
    this.#socket.addEventListener("open", () => {
      this.#opened = true;
      this.#bell.ring();
    });
    this.#socket.addEventListener("message", ({ data }) => this.#take(data));
    // Node's WebSocket may report an error and then never close.
    this.#socket.addEventListener("error", (event) => this.#lose({ code: broken, cause: "error" in event ? event.error : undefined }));
    this.#socket.addEventListener("close", ({ code }) => this.#lose({ code }));
  }

  /**
   * Sends the request once the connection is open, and waits for the answer, each within its time.
   * Without an answer it closes the connection, so that a request which was given up cannot succeed later.
   */
  async ask(request: object, openWait: number, answerWait: number, deadline: number, signal?: AbortSignal): Promise<Properties | undefined> {
    const after = (wait: number): number => Math.min(performance.now() + wait, deadline);
    try {
      if (await this.#until(() => this.#opened, after(openWait), signal)) {
        this.send(JSON.stringify(request));
        await this.#until(() => !!this.#answer, after(answerWait), signal);
      }
      return this.#answer;
    } finally {
      if (!this.#answer) {
        this.close();
      }
    }
  }

  /** Passes on each binary message until the connection ends, or falls silent. */
  async serve(receive: (message: Uint8Array) => void): Promise<void> {
    this.#receive = receive;
    this.#early.splice(0).forEach(receive);
    for (let heardAt; this.#socket && heardAt !== this.#heardAt; ) {
      heardAt = this.#heardAt;
      await this.#until(() => false, heardAt + limits.silence);
    }
    this.close();
  }

  send(data: string | ArrayBuffer): void {
    try {
      this.#socket?.send(data);
    } catch (cause) {
      this.#lose({ code: broken, cause });
    }
  }

  /** After this, nothing that the socket reports counts. */
  close(): void {
    const socket = this.#socket;
    this.#socket = undefined;
    // A close handshake with a dead server would keep a Node program from ending.
    if (socket?.terminate) {
      socket.terminate();
    } else {
      socket?.close();
    }
    this.#bell.ring();
  }

  /**
   * Waits for a condition or the connection's end. A program that was busy runs its overdue
   * timers before it reads its sockets, so the socket gets a last moment after the deadline.
   */
  async #until(holds: () => boolean, deadline: number, signal?: AbortSignal): Promise<boolean> {
    const over = (): boolean => holds() || !this.#socket;
    return (await this.#bell.until(over, deadline, signal)) || this.#bell.until(over, performance.now() + limits.lastMoment, signal);
  }

  #take(data: unknown): void {
    if (!this.#socket) {
      return;
    }
    this.#heardAt = performance.now();
    if (!this.#answer) {
      this.#answer = objectIn(typeof data === "string" ? data : "");
      this.#bell.ring();
    } else if (typeof data !== "string") {
      this.#receive(new Uint8Array(data as ArrayBuffer));
    }
  }

  #lose(loss: Loss): void {
    if (this.#socket) {
      this.loss = loss;
      this.close();
    }
  }
}

/** Words for why a connection brought no answer. */
export function describe(loss: Loss | undefined): string {
  if (!loss) {
    return "it did not answer in time";
  }
  return (loss.cause ? messageOf(loss.cause) : "") || `the connection closed with code ${loss.code}`;
}
