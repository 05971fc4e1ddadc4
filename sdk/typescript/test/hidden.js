// Plays at the server in SERVER as a hidden tab does: the game loop has stopped, and no timer runs.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "superserver-client";

const sockets = [];
class Watched extends WebSocket {
  constructor(url, protocol) {
    super(url, protocol);
    sockets.push(this);
  }
}
const client = await connect({ server: process.env.SERVER, name: "ana", password: "correct horse", register: true, WebSocket: Watched });
globalThis.setTimeout = () => undefined;

const floods = 400;
for (let n = 1; n <= floods; n++) {
  const ticket = client.send("flood");
  if (n === floods / 2) {
    sockets[0].close();
  }
  assert.equal((await ticket).reply, n);
}

await sleep(12_000); // longer than the session's timeout
assert.equal((await client.send("flood")).reply, floods + 1);
assert.deepEqual([client.stats().sessions, client.stats().resumes], [1, 1]);

await client.logoff();
const seen = { notice: 0, lost: 0, refresh: 0, all: 0 };
for await (const h of client) {
  seen.all++;
  seen[h.type]++;
  seen.lost += h.notices ?? 0;
}
assert.ok(seen.all <= 16_385, `${seen.all} happenings were kept`);
assert.equal(seen.refresh, 1);
assert.equal(seen.notice + seen.lost, (floods + 1) * 100);
