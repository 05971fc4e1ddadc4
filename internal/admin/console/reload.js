// Reading the scripts and the certificate again.
import { act } from "./actions.js";
import * as api from "./api.js";
import { part } from "./dom.js";

part("reload").addEventListener("click", () => act(part("reload"), {
  refused: "Not reloaded",
  unknown: "The scripts may have been reloaded",
  async run() {
    const { warnings = [] } = await api.reload();
    return ["Reloaded the scripts and the certificate.", ...warnings.map((warning) => `Warning: ${warning}.`)].join(" ");
  },
}));
