// Keeping a view current, and saying so when it is not.
import { session, signedIn } from "./call.js";
import { make, setText } from "./dom.js";
import { span } from "./format.js";

/** @typedef {{renew: () => void, fail: () => void}} Freshness */

// How many milliseconds data stays current. It is over twice as long as a manager waits for a silent gateway.
const oldAfter = 5000;

/**
 * Follows the age of some data, which is old once a request for it has failed or none has succeeded for a while.
 * @param {(words: string) => void} show gets "" for data that is current
 * @returns {Freshness}
 */
export function freshness(show) {
  let renewed = -Infinity, failed = false;
  function update() {
    const age = performance.now() - renewed;
    if (age === Infinity) show("No data yet");
    else show(failed || age > oldAfter ? `Old: from ${span(age / 1000)} ago` : "");
  }
  update();
  setInterval(update, 1000);
  document.addEventListener("visibilitychange", update);
  return {
    renew() {
      [renewed, failed] = [performance.now(), false];
      update();
    },
    fail() {
      failed = true;
      update();
    },
  };
}

/**
 * Fades a part of the page while its data is old, under a label with the age.
 * @param {Element} element
 */
export function fading(element) {
  const label = element.appendChild(make("span", "age"));
  return freshness((words) => {
    element.classList.toggle("old", words !== "");
    setText(label, words);
  });
}

/**
 * Repeats a job, one run at a time, while someone can see the result.
 * @param {number} every milliseconds
 * @param {Freshness} fresh is told how each run went
 * @param {() => Promise<void>} job
 * @returns {() => void} has the next run start without its pause
 */
export function poll(every, fresh, job) {
  let endPause = () => {};
  const hurry = () => endPause();
  async function repeat() {
    for (;;) {
      const pause = new Promise((resume) => {
        endPause = () => resume(undefined);
        setTimeout(resume, every);
      });
      if (signedIn() && !document.hidden) await job().then(fresh.renew, fresh.fail);
      await pause;
    }
  }
  setTimeout(repeat); // once every view is loaded
  document.addEventListener("visibilitychange", hurry);
  session.addEventListener("opened", hurry);
  return hurry;
}
