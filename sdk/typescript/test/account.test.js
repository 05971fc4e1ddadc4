// What the conformance suite cannot ask for, played by a fetch of the game's own.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createCharacter, listCharacters } from "superserver-client";

const config = { server: "example.test/game", token: "t", WebSocket: Object };

test("a game's own fetch gets the request, under the server's path", async () => {
  const requests = [];
  const fetch = async (url, { body }) => {
    requests.push([url, JSON.parse(body)]);
    return Response.json({ uid: 7, name: "Cleo" });
  };
  assert.deepEqual(await createCharacter({ ...config, character: "ana", fetch }, "Cleo"), { uid: 7, name: "Cleo" });
  assert.deepEqual(requests, [["https://example.test:9733/game/v1/characters/create", { token: "t", character: "Cleo", protocol: 1 }]]);
});

test("a signal ends the request, and the call rejects with its reason", async () => {
  const game = new AbortController();
  const fetch = (_, { signal }) =>
    new Promise((_resolve, reject) => {
      signal.addEventListener("abort", () => reject(signal.reason));
      game.abort(new Error("the player went back"));
    });
  await assert.rejects(listCharacters({ ...config, fetch, signal: game.signal }), /went back/);
});

test("options that JSON cannot hold are refused before any request", async () => {
  await assert.rejects(createCharacter({ ...config, fetch: assert.fail }, "Cleo", { gold: 1n }), { kind: "bad_request" });
});
