// Telling every player.
import { act } from "./actions.js";
import * as api from "./api.js";
import { find, part } from "./dom.js";
import { several } from "./format.js";

const field = find("announcement", HTMLInputElement);

part("announce").addEventListener("submit", (event) => {
  event.preventDefault();
  const text = field.value;
  act(part("announce-send"), {
    refused: "Not announced",
    unknown: "The players may have got the announcement",
    async run() {
      const { players } = await api.announce(text);
      if (field.value === text) field.value = "";
      return `Announced to ${several(players, "player")}.`;
    },
  });
});
