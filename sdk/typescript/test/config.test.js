import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "superserver-client";
import { settingsOf } from "../dist/config.js";

// These only read configs, and open no connection.
const servers = (server) => settingsOf({ server, WebSocket: Object }).servers;

test("an address may be a host, a host and port, or a URL", () => {
  for (const [address, want] of [
    [undefined, "wss://localhost:9733"],
    ["example.com", "wss://example.com:9733"],
    ["example.com:443", "wss://example.com"],
    ["example.com/game", "wss://example.com:9733/game"],
    ["::1", "wss://[::1]:9733"],
    ["[::1]", "wss://[::1]:9733"],
    ["[::1]:80", "wss://[::1]:80"],
    ["https://example.com/game/", "wss://example.com/game"],
    ["wss://example.com:1/v1/play", "wss://example.com:1"],
    ["http://localhost:8080", "ws://localhost:8080"],
    ["ws://127.0.0.2", "ws://127.0.0.2"],
    ["ws://[::1]:1", "ws://[::1]:1"],
  ]) {
    assert.deepEqual(servers(address), [`${want}/v1/play`]);
  }
  assert.deepEqual(servers(["a:1, b:2", "c:3"]), ["wss://a:1/v1/play", "wss://b:2/v1/play", "wss://c:3/v1/play"]);
});

test("a password goes in the clear to loopback only", () => {
  for (const address of ["ws://example.com", "HTTP://192.0.2.1", "ws://127.0.0.1.example.com", "ws://localhost.example.com", "a,ws://b", "ftp://localhost"]) {
    assert.throws(() => servers(address), { kind: "bad_config", message: /begin it with wss:/ }, address);
  }
});

test("a bad config is refused by name", async () => {
  for (const [config, message] of [
    [{ name: "ana" }, /a name and a password/],
    [{ token: "t", playoutDelay: 5001 }, /playoutDelay/],
    [{ token: "t", timeout: NaN }, /timeout/],
    [{ token: "t", server: "ana:secret@localhost" }, /^(?!.*secret).*holds an @/],
    [{ token: "t", server: "local host" }, /not a server's address/],
  ]) {
    await assert.rejects(connect({ ...config, WebSocket: Object }), { kind: "bad_config", message });
  }
});

test("without a WebSocket, the error says how to get one", () => {
  delete globalThis.WebSocket;
  assert.throws(() => settingsOf({}), { kind: "bad_config", message: /Node 22.*--experimental-websocket.*"ws"/ });
});
