// Sizes are in bytes and times in milliseconds.

// The server's limits.
export const defaultPort = 9733;
export const maxName = 64;
export const maxText = 2000;
export const maxJSON = 30_000;
export const maxCoordinate = 1_000_000;
export const maxZoneSide = 4096;
/** Parts are sent in messages of up to this size. The server takes 40 KiB. */
export const messageSize = 32 << 10;

/** These bound the happenings that wait for the game, and those that wait for their time: 8 s of 200 walkers. */
export const maxQueued = 16_384;
export const maxQueuedBytes = 16 << 20;
/** The most events without a verdict: over a minute of brisk play. */
export const maxOpen = 1024;
/** The most bytes of events that are kept in case they must be sent again. */
export const maxUnacked = 256 << 10;
/** The most entities in view, far more than a connection could keep moving. */
export const maxEntities = 100_000;

export const defaultPlayoutDelay = 200;
export const maxPlayoutDelay = 5000;
/** An adaptive delay rises to a tick's lateness plus this margin, which is one step and one tick. */
export const delayMargin = 150;
export const maxAdaptedDelay = 1000;
/** The delay then shrinks by 1 ms for every this many ms that pass. */
export const delayDecay = 100;
/** The pace of a walk. The default delay spans two steps. */
export const stepInterval = 100;
/** This many unconfirmed steps pause a walk. They may all arrive at once, and the server lets a walker save only 1.5 s. */
export const maxStepsAhead = 12;
/** The longest that one move takes to play. */
export const maxMoveTime = 300;
/** How much faster than its speed a late entity is played. */
export const catchUp = 1.5;
/** How late a move can be and still be played, not skipped. */
export const maxLag = 1000;
/** The length of the clock's sampling window. A sample counts for one to two windows. */
export const clockWindow = 10_000;

/** The longest answer of the login is a list of 100 characters with their summaries, escaped. */
export const maxAnswer = 4 << 20;

export const defaultTimeout = 30_000;
export const maxTimeout = 86_400_000;
/** Bounds one login, with its wait for a password hash. */
export const requestTimeout = 15_000;
/** With several servers, each has this long to connect, in a hurried try and in a patient one, before the next is tried. */
export const hurriedOpenWait = 2000;
export const openWait = 6000;
/** In a hurried try it then has this long to answer. A password gets longer than the server lets one wait for hashing. */
export const tokenWait = 3000;
export const passwordWait = 6000;
/** Outlasts the server's own wait for open verdicts. */
export const logoffTimeout = 8000;
export const closeTimeout = 2000;

/** A message is answered with an ACK if none has left for this long. */
export const ackInterval = 500;
/** A connection is dead after this silence, since the server speaks every second. */
export const silence = 4000;
/** Is added to each wait for the server, so that what has already arrived is read before the wait fails. */
export const lastMoment = 50;
/** A resume has this long to connect, and as long again for its answer. */
export const resumeWait = 3000;
export const firstResumePause = 100;
export const lastResumePause = 1000;

export const firstLoginPause = 500;
export const lastLoginPause = 8000;
/** For the first hurryTime of an absence, no pause between logins is over hurriedLoginPause. */
export const hurryTime = 20_000;
export const hurriedLoginPause = 2000;
/** Caps the wait that a server can ask for. */
export const maxRetryAfter = 3_600_000;
