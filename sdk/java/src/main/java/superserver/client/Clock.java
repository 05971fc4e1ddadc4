package superserver.client;

import java.time.Instant;
import superserver.client.transport.Time;

/**
 * Relates the server's ticks to local time. The network only ever adds delay, so the tick that came soonest for its
 * number is the best guide. Old ones are forgotten, which follows drift and a longer route.
 */
final class Clock {
  private static final long SPAN = 5 * Time.SECOND;
  private static final int SPAN_TICKS = 8;

  private final long firstTick;
  private final long rate;
  private Instant firstTime;
  private long earlier = Time.NEVER;
  private long recent = Time.NEVER;
  private long spanStart;
  private int spanTicks;

  Clock(long now, long tick, long rate, long unixMillis) {
    firstTick = tick;
    this.rate = rate;
    set(tick, unixMillis);
    spanStart = now;
    observe(now, tick);
  }

  /** Sets the server's wall clock at a tick. The estimate of when ticks arrive is kept. */
  void set(long tick, long unixMillis) {
    firstTime = Instant.ofEpochMilli(unixMillis).plusNanos(-elapsed(tick));
  }

  void observe(long now, long tick) {
    if (++spanTicks > SPAN_TICKS && now - spanStart > SPAN) {
      earlier = recent;
      recent = Time.NEVER;
      spanStart = now;
      spanTicks = 1;
    }
    recent = Math.min(recent, now - elapsed(tick));
  }

  /** Returns when a tick could first have arrived. */
  long arrival(long tick) {
    return Math.min(earlier, recent) + elapsed(tick);
  }

  Instant serverTime(long now, long roundTrip) {
    return firstTime.plusNanos(now - arrival(firstTick) + roundTrip / 2);
  }

  private long elapsed(long tick) {
    return (tick - firstTick) * Time.SECOND / rate;
  }
}
