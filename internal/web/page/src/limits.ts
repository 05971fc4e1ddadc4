// The page's limits, as docs/browser.md lists them. Lengths are in tiles, and times in milliseconds.

export const journalLines = 500;
export const earlierLines = 50;
/** Characters of a name over a figure, and of its speech. The journal has the whole of both. */
export const nameLength = 24;
export const speechLength = 120;
export const effectsAtOnce = 200;
/** After this many tiles, a search for a path takes the nearest to the goal that it has found. */
export const pathTiles = 20_000;
/** How much of a roof fades at once. */
export const roofTiles = 4096;
/** How far from its own cell a large tile is still drawn. */
export const tileReach = 32;
export const artTimeout = 30_000;
