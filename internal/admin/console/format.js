// Numbers as an operator reads them.

/** @param {number} n */
export const count = (n) => Math.round(n).toLocaleString("en");

/** @type {(n: number, noun: string) => string} */
export const several = (n, noun) => `${count(n)} ${noun}${Math.round(n) === 1 ? "" : "s"}`;

/** @type {(stored: number, failing: number) => string} */
export const jobCounts = (stored, failing) => (failing > 0 ? `${count(failing)} of ${count(stored)} failing` : `${count(stored)} waiting`);

/** @param {number} n */
const short = (n) => String(Number(n.toPrecision(n < 1 ? 2 : 3)));

/** @param {number} seconds */
export const milliseconds = (seconds) => `${short(seconds * 1000)} ms`;

/** @param {number} bytes a second */
export function rate(bytes) {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(bytes, 1)) / 3));
  return `${short(bytes / 1000 ** power)} ${["B", "kB", "MB", "GB"][power]}/s`;
}

/** @param {number} seconds */
export function span(seconds) {
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (hours >= 24) return `${Math.floor(hours / 24)} d ${hours % 24} h`;
  if (hours > 0) return `${hours} h ${minutes % 60} min`;
  return minutes > 0 ? `${minutes} min` : `${Math.max(0, Math.floor(seconds))} s`;
}
