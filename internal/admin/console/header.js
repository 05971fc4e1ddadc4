// The server's state, its warnings, and a cluster's manager and gateways.
import { app, keyedList, make, part, setText } from "./dom.js";
import { several, span } from "./format.js";
import { onStatus } from "./status.js";

/** @import {Gateway, Status} from "./api.js" */

let offline = false;

/** @type {(gateways: Gateway[]) => void} */
const showGateways = keyedList(part("gateways"), (gateway) => gateway.name, () => {
  const element = make("span", "pill");
  return {
    element,
    update(gateway) {
      setText(element, `${gateway.name} · ${gateway.problem || several(gateway.sessions, "player")}`);
      element.classList.toggle("bad", gateway.problem !== "");
      element.title = gateway.version;
    },
  };
});

/** @type {(state: string, problem: string) => void} */
function showState(state, problem) {
  setText(part("state"), state);
  part("state").classList.toggle("bad", state !== "Ready");
  setText(part("problem"), problem);
  part("problem").hidden = problem === "";
}

/** @param {Status} status */
function show(status) {
  offline = false;
  const facts = [status.version, `up ${span(status.uptime_seconds)}`];
  if (status.name) facts.unshift(`${status.role} ${status.name}`);
  if (status.certificate_expiry) {
    const days = (Date.parse(status.certificate_expiry) - Date.parse(status.time)) / 86_400_000;
    facts.push(days < 0 ? "certificate has expired" : `certificate good for ${several(Math.floor(days), "day")}`);
  }
  setText(part("facts"), facts.join(" · "));
  part("facts").title = status.database;
  showState(status.problem ? "Not ready" : "Ready", status.problem);
  setText(part("warnings"), (status.warnings ?? []).map((warning) => `Warning: ${warning}.`).join("\n"));
  part("warnings").hidden = !status.warnings;
  part("cluster").hidden = !status.name;
  setText(part("manager"), status.manager ? `Manager ${status.manager}` : "No manager");
  showGateways(status.gateways ?? []);
}

onStatus({
  show,
  fail(why) {
    offline = true;
    showState("Offline", `${why} What you see is old; the console keeps trying.`);
  },
  age(words) {
    app.classList.toggle("unanswered", words !== "");
    if (words && !offline) showState("Waiting", "");
  },
});
