package superserver.client.transport;

/**
 * Watches for a UDP path that carries pings, but not large datagrams. The server's lost packets look the same whatever
 * their size, so the sign is a verdict that does not come while packets go missing.
 */
final class Narrow {
  /** Longer than ordinary loss holds an answer up. */
  private static final long WAIT = 3 * Time.SECOND;
  /** With fewer, the answer is only slow. */
  private static final int MISSES = 3;
  private static final long FIRST_STAY = 30 * Time.SECOND;
  private static final long LONGEST_STAY = 480 * Time.SECOND;

  private long awaited;
  private long since;
  private long misses;
  private long stay;
  private long stayUntil = Time.LONG_AGO;

  void await(long now, long id) {
    if (id != awaited) {
      awaited = id;
      restart(now);
    }
  }

  void restart(long now) {
    since = now;
    misses = 0;
  }

  /** Counts resent parts and skipped packet numbers. A packet that was only late counts as -1. */
  void missed(long count) {
    misses += count;
  }

  /**
   * Gives the path a while longer, since a backlog that moves shows that the path is slow
   * but does carry large datagrams.
   */
  void postpone(long now) {
    since = Math.max(since, now + Time.SECOND - WAIT);
  }

  /** Returns when UDP is taken to be too narrow. */
  long due() {
    return awaited == 0 || misses < MISSES ? Time.NEVER : since + WAIT;
  }

  void beginStay(long now) {
    stay = Time.clamp(2 * stay, FIRST_STAY, LONGEST_STAY);
    stayUntil = now + stay;
  }

  /** Probes are small, so during a stay on the tunnel their answers prove nothing. */
  boolean staying(long now) {
    return now < stayUntil;
  }
}
