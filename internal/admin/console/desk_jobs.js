// The stored jobs, and trying again those that fail.
import { act } from "./actions.js";
import * as api from "./desk_api.js";
import { changing, keepCurrent } from "./desk_card.js";
import { fixedValue } from "./desk_format.js";
import { keyedList, make, part, setText } from "./dom.js";
import { jobCounts, several, span } from "./format.js";
import { onStatus } from "./status.js";

/** @import {FailingJob, JobCount} from "./desk_api.js" */

// The server's time minus performance.now(), in milliseconds.
let skew = NaN;
onStatus({ show: ({ time }) => (skew = Date.parse(time) - performance.now()) });

/** @type {(button: HTMLElement, which: Parameters<typeof api.retry>[0]) => HTMLElement} */
function retrying(button, which) {
  button.addEventListener("click", () => act(button, {
    refused: "Not retried",
    unknown: "The retry may have begun",
    async run() {
      const { jobs } = await changing(api.retry(which));
      return jobs > 0 ? `Trying ${several(jobs, "job")} again now.` : "Nothing to retry: it is running now, or has succeeded.";
    },
  }));
  return button;
}

/** @type {(counts: JobCount[]) => void} */
const showCounts = keyedList(part("stored-list"), (job) => job.name, ({ name }) => {
  const counts = make("span", ""), retry = retrying(make("button", "retry", "Retry"), { name });
  retry.ariaLabel = `Retry every ${name} that fails`;
  return {
    element: make("li", "", make("b", "", name), retry, counts),
    update({ stored, failing }) {
      setText(counts, jobCounts(stored, failing));
      counts.className = failing > 0 ? "wide bad" : "wide dim";
      retry.hidden = failing === 0;
    },
  };
});

keepCurrent(part("stored"), {
  ask: async () => ({ counts: (await api.jobs("")).counts }),
  /** @param {{counts: JobCount[]} | undefined} answer */
  show(answer) {
    showCounts(answer?.counts ?? []);
    part("retry-all").hidden = !answer?.counts.some((job) => job.failing > 0);
    return answer?.counts.length ? "" : "No job is stored.";
  },
});
retrying(part("retry-all"), { all: true });

/** @param {string} due */
function nextTry(due) {
  const seconds = (Date.parse(due) - skew - performance.now()) / 1000;
  return Number.isNaN(seconds) ? "" : seconds < 1 ? " · due now" : ` · next try in ${span(seconds)}`;
}

/** @type {(jobs: FailingJob[]) => void} */
const showFailing = keyedList(part("failing-list"), (job) => job.id, ({ id, name, args }) => {
  const facts = make("span", "dim wide"), message = make("bdi", "bad wide"), retry = retrying(make("button", "retry", "Retry"), { id });
  retry.ariaLabel = `Retry job ${id}`;
  return {
    element: make("li", "", make("b", "", name), retry, facts, message, fixedValue(args)),
    update({ failures, error, due }) {
      setText(facts, `job ${id} · ${several(failures, "failure")}${nextTry(due)}`);
      setText(message, error);
    },
  };
});

keepCurrent(part("failing"), {
  ask: api.jobs,
  show(answer) {
    showFailing(answer?.failing ?? []);
    return answer?.failing.length ? "" : "No job is failing.";
  },
});
