// The stored jobs by name, with the error of those that fail.
import { keyedList, make, part, setText } from "./dom.js";
import { jobCounts } from "./format.js";
import { fading } from "./poll.js";
import { onWorld } from "./status.js";

/** @import {Job} from "./api.js" */

/** @type {(jobs: Job[]) => void} */
const showRows = keyedList(part("jobs"), (job) => job.name, ({ name }) => {
  const counts = make("span", "dim"), message = make("bdi", "message");
  const element = make("div", "", make("code", "", name), counts, message);
  return {
    element,
    update({ stored, failing, error }) {
      element.className = failing > 0 ? "job failing" : "job";
      setText(counts, jobCounts(stored, failing));
      setText(message, error);
    },
  };
});

onWorld(fading(part("jobs-card")), ({ jobs = [] }) => {
  part("jobs-card").hidden = jobs.length === 0;
  showRows(jobs.toSorted((a, b) => Math.sign(b.failing) - Math.sign(a.failing)));
});
