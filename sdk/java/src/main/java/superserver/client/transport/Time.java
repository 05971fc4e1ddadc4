package superserver.client.transport;

import java.util.Random;

/** Times and durations are nanoseconds on a monotonic clock that starts near 0. */
public final class Time {
  public static final long MS = 1_000_000;
  public static final long SECOND = 1000 * MS;
  /** Later than any time, with room to add a duration. */
  public static final long NEVER = Long.MAX_VALUE / 4;
  public static final long LONG_AGO = -NEVER;

  private Time() { }

  public static long clamp(long value, long least, long most) {
    return Math.max(least, Math.min(value, most));
  }

  /** Returns a random length of time, of at least one bound and below the other. */
  public static long between(Random random, long least, long below) {
    return least + Math.floorMod(random.nextLong(), below - least);
  }
}
