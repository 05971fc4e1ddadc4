package superserver.client;

import superserver.client.transport.Time;

/**
 * The playout delay: how long other entities' actions are held back. An adaptive delay rises at once to cover a
 * tick that comes late, and sinks back slowly. It looks at ticks and not at moves, so entities that the server
 * sends less often do not raise it.
 */
final class Delay {
  /** A step and a tick. */
  private static final long MARGIN = 150 * Time.MS;
  private static final long LONGEST = Time.SECOND;
  /** The delay shrinks by 1 ms for every this many ms that pass. */
  private static final int DECAY = 100;

  final boolean adaptive;
  private final long least;
  private long current;
  private long observed;
  private long lastLate;

  Delay(long least, boolean adaptive) {
    this.least = least;
    this.adaptive = adaptive && least > 0;
    current = least;
  }

  long current() {
    return current;
  }

  /** Learns from a tick's lateness, which counts from the earliest that the tick could have arrived. */
  void observe(long now, long late) {
    if (!adaptive) {
      return;
    }
    current = Math.max(current - (now - observed) / DECAY, least);
    // An outage is too long to hide, so it is ignored. So are the ticks that were queued behind it, which show by each
    // being less late than the one before.
    if (late > lastLate && late + MARGIN <= LONGEST) {
      current = Math.max(current, late + MARGIN);
    }
    observed = now;
    lastLate = late;
  }
}
