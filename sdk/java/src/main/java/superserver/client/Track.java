package superserver.client;

import java.util.ArrayDeque;
import superserver.client.transport.Time;

/** Where to draw one entity at any time. A leg that comes late starts late and hurries, so motion never skips. */
final class Track {
  private static final int MAX_LEGS = 1024;
  /** The longest time that one step can stand for, by the server's speed rule. */
  private static final long LONGEST_STEP = 1500 * Time.MS;
  private static final double HURRY = 1.25;
  /** An entity that is further behind than this, as after an outage, catches up faster the more it lags. */
  private static final long SMALL_LAG = 400 * Time.MS;

  private record Leg(long start, long end, Position to) { }

  private final ArrayDeque<Leg> legs = new ArrayDeque<>();
  private Position from;

  Track(Position start) {
    from = start;
  }

  /** Returns how long a step takes. */
  static long duration(Position from, Position to, double speed) {
    return speed > 0 ? Math.min(Math.round(from.distance(to) / speed * Time.SECOND), LONGEST_STEP) : 0;
  }

  /** Returns where the last leg ends. */
  Position last() {
    return legs.isEmpty() ? from : legs.getLast().to();
  }

  /** Adds a leg that should take a duration and be over at a time. It slows down to fill a pause of up to bridge. */
  void walk(long now, Position to, long duration, long end, long bridge) {
    long free = freeAt(now);
    long lag = free + duration - end;
    double hurry = HURRY + 2.0 * Math.max(0, lag - SMALL_LAG) / SMALL_LAG;
    legs.add(new Leg(-lag > bridge ? end - duration : free, Math.max(end, free + Math.round(duration / hurry)), to));
  }

  void jump(long now, Position to, long time) {
    long when = Math.max(time, freeAt(now));
    legs.add(new Leg(when, when, to));
  }

  Position at(long now) {
    forget(now);
    Leg leg = legs.peek();
    if (leg == null || now <= leg.start()) {
      return from;
    }
    double share = (double) (now - leg.start()) / (leg.end() - leg.start());
    Position to = leg.to();
    double turn = Math.IEEEremainder(to.facing() - from.facing(), 360);
    return new Position(from.x() + (to.x() - from.x()) * share, from.y() + (to.y() - from.y()) * share,
        from.z() + (to.z() - from.z()) * share, (from.facing() + turn * share + 360) % 360);
  }

  private long freeAt(long now) {
    forget(now);
    return legs.isEmpty() ? now : legs.getLast().end();
  }

  private void forget(long now) {
    while (!legs.isEmpty() && (legs.peek().end() <= now || legs.size() > MAX_LEGS)) {
      from = legs.remove().to();
    }
  }
}
