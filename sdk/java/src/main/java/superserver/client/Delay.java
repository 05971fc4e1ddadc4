package superserver.client;

import superserver.client.transport.Time;

/**
 * How late others are played. An adaptive delay rises at once to cover a tick that comes late, and sinks back slowly.
 * It looks at ticks and not at moves, so entities that the server sends less often do not raise it.
 */
final class Delay {
  /** A step and a tick. */
  private static final long MARGIN = 150 * Time.MS;
  private static final long LONGEST = Time.SECOND;
  /** It gives back one part in this many of the time that passes. */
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

  /** Learns from a tick that came so much later than it could have. */
  void observe(long now, long late) {
    if (!adaptive) {
      return;
    }
    current = Math.max(current - (now - observed) / DECAY, least);
    // No delay would hide an outage. The ticks that waited behind its first are each less late.
    if (late > lastLate && late + MARGIN <= LONGEST) {
      current = Math.max(current, late + MARGIN);
    }
    observed = now;
    lastLate = late;
  }
}
