package superserver.client;

import java.util.Random;
import superserver.client.transport.Time;

/** The pauses between logins. They are random, so that a crowd does not arrive at once. */
final class Backoff {
  /** Long enough for a standby server to take over. */
  private static final long EAGER = 20 * Time.SECOND;
  private static final long EAGER_PAUSE = 2 * Time.SECOND;
  private static final long LONGEST_PAUSE = 8 * Time.SECOND;
  /** A session must last this long to reset the backoff, so that failing sessions cannot speed logins up. */
  private static final long STEADY = LONGEST_PAUSE;

  private final long start;
  private final Random random;
  private long ceiling = Time.SECOND / 2;

  Backoff(long now, Random random) {
    start = now;
    this.random = random;
  }

  /** Returns the backoff to use after a session. Only a long session resets it. */
  Backoff afterSession(long now, long lasted) {
    return lasted > STEADY ? new Backoff(now, random) : this;
  }

  boolean eager(long now) {
    return now - start < EAGER;
  }

  /** Returns the next pause, given the one that a server asked for. */
  long pause(long now, long asked) {
    ceiling = Math.min(2 * ceiling, eager(now) ? EAGER_PAUSE : LONGEST_PAUSE);
    if (eager(now)) {
      return Time.between(random, Math.min(asked, EAGER_PAUSE / 2), asked > 0 ? EAGER_PAUSE : ceiling);
    }
    return asked + Time.between(random, ceiling / 4, ceiling);
  }
}
