// Signing in, the header, and the polling, which stops while the tab is out of sight.
import * as api from "./api.js";
import * as charts from "./charts.js";
import { find, keyedList, make, part, setText } from "./dom.js";
import { several, span } from "./format.js";
import * as jobs from "./jobs.js";
import * as lists from "./lists.js";
import * as map from "./map.js";
import * as zones from "./zones.js";

/** @import {Gateway, Status} from "./api.js" */

const token = find("token", HTMLInputElement);
const wrongToken = "That is not this server’s admin token.";
let uptime = 0, manager = "";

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
  part("state").classList.toggle("bad", problem !== "");
  setText(part("problem"), problem);
  part("problem").hidden = problem === "";
}

/** @param {Status} status */
function showStatus(status) {
  if (status.uptime_seconds < uptime || (status.manager ?? "") !== manager) {
    charts.interrupt();
    map.interrupt();
  }
  uptime = status.uptime_seconds;
  manager = status.manager ?? "";
  const facts = [status.version, `up ${span(uptime)}`];
  if (status.name) facts.unshift(`${status.role} ${status.name}`);
  if (status.certificate_expiry) {
    const days = (Date.parse(status.certificate_expiry) - Date.now()) / 86_400_000;
    facts.push(days < 0 ? "certificate has expired" : `certificate good for ${several(Math.floor(days), "day")}`);
  }
  setText(part("facts"), facts.join(" · "));
  part("facts").title = status.database;
  showState(status.problem ? "Not ready" : "Ready", status.problem);
  setText(part("warnings"), (status.warnings ?? []).map((warning) => `Warning: ${warning}.`).join("\n"));
  part("warnings").hidden = !status.warnings;
  part("cluster").hidden = !status.name;
  setText(part("manager"), manager ? `Manager ${manager}` : "No manager");
  showGateways(status.gateways ?? []);
  if (status.zones.length === 0) return; // until a manager answers
  zones.show(status.zones);
  jobs.show(status.jobs ?? []);
  charts.record(status);
}

async function refreshStatus() {
  try {
    showStatus(await api.status());
  } catch (error) {
    charts.interrupt();
    showState("Offline", `${/** @type {Error} */ (error).message} What you see is old; the console keeps trying.`);
  }
}

/**
 * Repeats a job, one run at a time, while someone can see the result.
 * @param {number} every milliseconds
 * @param {() => Promise<void>} job
 */
async function poll(every, job) {
  for (;;) {
    const pause = new Promise((resume) => setTimeout(resume, every));
    if (api.signedIn() && !document.hidden) await job();
    await pause;
  }
}

/** @param {string} error */
function showPage(error) {
  part("app").hidden = !api.signedIn();
  part("sign-in").hidden = api.signedIn();
  setText(part("sign-in-error"), error);
  token.focus();
}

part("sign-in").addEventListener("submit", async (event) => {
  event.preventDefault();
  const given = token.value.trim();
  token.value = "";
  if (!/^[ -~]+$/.test(given)) return showPage(wrongToken); // no header could carry it
  api.keepToken(given);
  await refreshStatus();
  if (api.signedIn()) showPage("");
});

part("sign-out").addEventListener("click", () => {
  api.forgetToken();
  location.reload(); // which also drops what the page has seen
});

api.session.addEventListener("refused", () => {
  api.forgetToken();
  find("kick", HTMLDialogElement).close();
  showPage(wrongToken);
});

showPage("");
poll(1000, refreshStatus);
poll(1000, () => lists.refresh().catch(() => {})); // the header tells of a server that is away
poll(1000, () => zones.refresh().catch(() => {}));
poll(map.lookEvery, map.look);
