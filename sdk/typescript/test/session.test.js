// What the real server never does, played by a scripted WebSocket.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { connect, login } from "superserver-client";

const grant = { protocol: 1, session: "00", secret: "s", token: "t", login: 1, timeout_ms: 10_000 };
// A Welcome for player 4 at 0, 0 in a zone of 16 by 16, and a SnapshotEnd.
const snapshot = "02 14 04 00 00 00000000 e05d 00 01 00 00002020 00 14 00 00" + "04 00";

/** Returns a config whose connections get these answers in turn, and the connections. */
function scripted(...answers) {
  const sockets = [];
  class WebSocket extends EventTarget {
    constructor() {
      super();
      sockets.push(this);
      queueMicrotask(() => this.emit("open"));
    }
    emit(type, fields) {
      this.dispatchEvent(Object.assign(new Event(type), fields));
    }
    say(hex) {
      this.emit("message", { data: new Uint8Array(Buffer.from(hex.replaceAll(" ", ""), "hex")).buffer });
    }
    send(data) {
      if (typeof data === "string") {
        this.request = JSON.parse(data);
        const [answer, ...messages] = answers.shift() ?? [];
        if (answer) {
          this.emit("message", { data: JSON.stringify(answer) });
          messages.forEach((hex) => this.say(hex)); // in the same turn, as the package ws may
        }
      }
    }
    close() {
      this.closed = true;
    }
  }
  return [{ token: "t", WebSocket }, sockets];
}

async function typesOf(client) {
  const types = [];
  for await (const h of client) {
    types.push(h.reason ?? h.type);
  }
  return types;
}

test("unknown kinds are skipped, and unknown replies are counted for the resume", async () => {
  const [config, sockets] = scripted([grant, snapshot, "3f 01 00" + "7f 00" + "40 02 63 00"], [{ events: 0 }, "45 02 03 00"]);
  const client = await connect(config);
  sockets[0].emit("close", { code: 1006 });
  assert.deepEqual(await typesOf(client), ["welcome", "kicked"]);
  assert.deepEqual(sockets[1].request, { session: "00", secret: "s", replies: 1, notice: 0 });
});

test("a close code alone ends the session with its reason", async () => {
  const [config, sockets] = scripted([grant]);
  const client = await login(config);
  sockets[0].emit("close", { code: 4002 });
  assert.deepEqual(await typesOf(client), ["replaced"]);
});

test("a malformed message ends the client, and open events are unknown", async () => {
  for (const hex of ["05 09 00", "42 01 05", "0e 04 01 00 01 7b"]) {
    const [config, sockets] = scripted([grant, snapshot]);
    const client = await connect(config);
    const ticket = client.talk("hi");
    sockets[0].say(hex);
    assert.equal((await ticket).reason, "unknown");
    assert.deepEqual(await typesOf(client), ["welcome", "unknown", "protocol_error"]);
    assert.equal(await client.done, client.error);
    assert.ok(sockets[0].closed);
  }
});

test("a program that was busy reads what has come before it judges the connection dead", async (t) => {
  let now = 0;
  t.mock.method(performance, "now", () => now);
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const pass = (time) => {
    now += time;
    t.mock.timers.tick(time);
    return setImmediate();
  };
  const [config, sockets] = scripted([grant], [{ events: 0 }, "45 02 03 00"]);
  const client = await login(config);
  await pass(6000);
  sockets[0].say("42 01 00");
  await pass(100);
  assert.equal(sockets.length, 1);

  await pass(4000);
  await pass(100);
  assert.equal(sockets.length, 2);
  await client.done;
});

test("a signal ends each kind of wait with its own reason", async () => {
  const aborts = async (call) => {
    const controller = new AbortController();
    const waiting = call({ signal: controller.signal });
    await setImmediate();
    controller.abort();
    await assert.rejects(waiting, (error) => error === controller.signal.reason);
  };
  const [config, sockets] = scripted([], [{ error: "full", retry_after: 5 }], [grant]);
  await aborts((wait) => login({ ...config, ...wait }));
  await aborts((wait) => login({ ...config, ...wait }));
  const client = await login(config);
  await aborts((wait) => client.enter(wait));
  await aborts((wait) => client.next(wait));
  sockets[2].say(snapshot);
  await aborts((wait) => client.walkTo(9, 9, wait));
  await aborts((wait) => client.logoff(wait));
  assert.equal(client.error.kind, "closed");
  assert.deepEqual(sockets.map((socket) => socket.closed), [true, true, true]);
});

test("a server that is too old to choose a character is not played as another", async () => {
  const [config, sockets] = scripted([grant]);
  await assert.rejects(login({ ...config, character: "Cleo" }), { kind: "wrong_protocol", message: /too old/ });
  assert.ok(sockets[0].closed);
});
