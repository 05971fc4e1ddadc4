package superserver.client.transport;

import java.util.ArrayDeque;
import java.util.List;
import java.util.function.Consumer;

/** The packets with parts that have left, and what their acks say of the round trip and of loss. */
final class Flight {
  static final long SERVER_ACK_DELAY = 20 * Time.MS;
  /** A packet further back than the replay window is refused anyway. */
  private static final int REMEMBERED = 1024;
  private static final long MAX_WAIT = 2 * Time.SECOND;

  private static final class Packet {
    private long number;
    private long left;
    private boolean tunnel;
    private boolean acked;
    private List<Outbox.Piece> pieces;
  }

  private final Packet[] packets = new Packet[REMEMBERED];
  private final ArrayDeque<Packet> unjudged = new ArrayDeque<>();
  boolean measured;
  long roundTrip = 100 * Time.MS;
  long variance = 50 * Time.MS;
  double loss;

  long resendWait() {
    return Math.min(roundTrip + Math.max(4 * variance, 10 * Time.MS) + SERVER_ACK_DELAY, MAX_WAIT);
  }

  void sent(long now, long number, boolean tunnel, List<Outbox.Piece> pieces) {
    Packet packet = new Packet();
    packet.number = number;
    packet.left = now;
    packet.tunnel = tunnel;
    packet.pieces = pieces;
    packets[(int) (number % REMEMBERED)] = packet;
    unjudged.add(packet);
  }

  /** Applies an ack, and passes on each part that it is the first to name. */
  void acked(long now, Body ack, boolean tunnel, Consumer<Part> arrived) {
    Packet highest = mark(ack.highest(), arrived);
    if (highest != null && ack.held() < Body.HELD_TOO_LONG && highest.tunnel == tunnel) {
      long sample = Time.clamp(now - highest.left - ack.held() * Time.MS, 0, MAX_WAIT);
      variance = measured ? variance + (Math.abs(roundTrip - sample) - variance) / 4 : sample / 2;
      roundTrip = measured ? roundTrip + (sample - roundTrip) / 8 : sample;
      measured = true;
    }
    for (int i = 0; i < Integer.SIZE; i++) {
      if ((ack.bits() >>> i & 1) != 0) {
        mark(ack.highest() - 1 - i, arrived);
      }
    }
  }

  /** Returns the packet if this is its first ack. */
  private Packet mark(long number, Consumer<Part> arrived) {
    Packet packet = packets[(int) Math.floorMod(number, (long) REMEMBERED)];
    if (packet == null || packet.number != number || packet.acked) {
      return null;
    }
    packet.acked = true;
    for (Outbox.Piece piece : packet.pieces) {
      if (!piece.acked) {
        piece.acked = true;
        arrived.accept(piece.part);
      }
    }
    packet.pieces = List.of();
    return packet;
  }

  void judge(long now) {
    while (!unjudged.isEmpty() && (unjudged.peek().acked || now - unjudged.peek().left > 2 * resendWait())) {
      int missing = unjudged.remove().acked ? 0 : 1;
      loss += (missing - loss) / 64;
    }
  }
}
