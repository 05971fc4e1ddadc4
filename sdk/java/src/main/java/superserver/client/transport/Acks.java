package superserver.client.transport;

import java.util.List;

/** The packets that this side has received, and when it must ack them. */
final class Acks {
  private static final int MAX_AWAITING = 16;

  private long highest;
  private long arrived;
  private int bits;
  private int awaiting;
  private long due = Time.NEVER;

  void stored(long now, long number) {
    long ahead = number - highest;
    if (ahead > 0) {
      bits = highest == 0 || ahead > Integer.SIZE ? 0 : (int) (((long) bits << 1 | 1) << ahead - 1);
      highest = number;
      arrived = now;
    } else if (-ahead <= Integer.SIZE) {
      bits |= 1 << -ahead - 1;
    }
  }

  void owe(long now, long within) {
    due = Math.min(due, ++awaiting >= MAX_AWAITING ? now : now + within);
  }

  long due() {
    return due;
  }

  void paid() {
    due = Time.NEVER;
    awaiting = 0;
  }

  Body body(long now, List<Part> parts) {
    long held = highest == 0 ? 0 : Math.min((now - arrived) / Time.MS, Body.HELD_TOO_LONG);
    return new Body(highest, bits, (int) held, parts);
  }
}
