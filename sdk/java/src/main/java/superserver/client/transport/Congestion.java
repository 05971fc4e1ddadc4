package superserver.client.transport;

import java.util.ArrayList;
import java.util.List;

/**
 * Holds a backlog to what the link carries. A reliable channel may always have MIN_FLIGHT bytes in flight. Beyond that,
 * its parts wait while the bytes in flight on all channels reach twice what the link delivers in its shortest round
 * trip.
 *
 * <p>Delivery is counted in rounds, each a smoothed round trip and the server's ack delay. Loss plays no part, so a
 * lossy link is not taken for a full one.
 */
final class Congestion {
  private static final int MIN_FLIGHT = 3 * Envelope.MAX_DATAGRAM;
  /** This long after a backlog, what it showed of the link is forgotten. */
  private static final long MEMORY = 4 * Time.SECOND;
  /** A round trip this long is spent in a queue. */
  private static final long QUEUED_TRIP = Time.SECOND;

  private final Flight flight;
  private final List<Outbox> outboxes;
  /** The least smoothed round trip of this backlog; 0 until measured. */
  private long trip;
  private long roundEnd;
  private int acked;
  private int ackedBefore;

  Congestion(Flight flight, List<Outbox> outboxes) {
    this.flight = flight;
    this.outboxes = outboxes;
  }

  /** Forgets what was learnt of a path. */
  void restart() {
    trip = 0;
    roundEnd = 0;
    acked = 0;
    ackedBefore = 0;
  }

  /** Reports whether a reliable channel holds more than it may always have in flight. */
  boolean backlogged(int channel) {
    return channel != Peer.SEND_ONLY && outboxes.get(channel).bytesWithHeaders() > MIN_FLIGHT;
  }

  /** Credits the round with a part of a backlog. */
  void countAcked(long now, Part part) {
    turnRound(now);
    acked += part.size();
  }

  /** Returns the pieces that are due and may leave. They come, and are returned, in order of channel. */
  List<Outbox.Piece> admit(long now, List<Outbox.Piece> pieces) {
    long wait = flight.resendWait();
    List<List<Outbox.Piece>> due = new ArrayList<>();
    outboxes.forEach(outbox -> due.add(new ArrayList<>()));
    int[] flying = new int[outboxes.size()];
    int all = 0;
    for (Outbox.Piece piece : pieces) {
      if (piece.due(wait) <= now) {
        due.get(piece.part.channel()).add(piece);
      } else {
        flying[piece.part.channel()] += piece.part.size();
        all += piece.part.size();
      }
    }
    List<Outbox.Piece> admitted = new ArrayList<>();
    for (int channel = 0; channel < flying.length; channel++) {
      int allowed = Integer.MAX_VALUE;
      if (backlogged(channel)) {
        turnRound(now);
        allowed = Math.max(MIN_FLIGHT - flying[channel], window() - all);
      }
      all += take(due.get(channel), allowed, admitted);
    }
    return admitted;
  }

  /** Returns twice the bytes that were acked in a round, scaled down to a round without queueing. */
  private int window() {
    long shortest = trip == 0 ? flight.roundTrip : Math.min(trip, flight.roundTrip);
    return (int) (2L * Math.max(acked, ackedBefore) * (shortest + Flight.SERVER_ACK_DELAY)
        / (flight.roundTrip + Flight.SERVER_ACK_DELAY));
  }

  /** Fills each datagram that is begun within the allowance, so that small messages do not leave one at a time. */
  private static int take(List<Outbox.Piece> due, int allowed, List<Outbox.Piece> out) {
    int taken = 0;
    int room = 0;
    for (Outbox.Piece piece : due) {
      int size = piece.part.size();
      if (size > room) {
        if (taken >= allowed) {
          break;
        }
        room = Peer.ROOM;
      }
      room -= size;
      taken += size;
      out.add(piece);
    }
    return taken;
  }

  /**
   * Limits riders, which are unacked parts repeated early in a packet that is leaving anyway. On a slow link they would
   * multiply as its queue grew. A backlogged channel has none. While another channel is backlogged, or the round trip
   * is very long, only a channel's newest part rides.
   */
  boolean mayRide(Outbox.Piece piece) {
    int channel = piece.part.channel();
    if (outboxes.get(channel).newestSent == piece) {
      return !backlogged(channel);
    }
    for (int other = 0; other < outboxes.size(); other++) {
      if (backlogged(other)) {
        return false;
      }
    }
    return flight.roundTrip < QUEUED_TRIP;
  }

  private void turnRound(long now) {
    if (now < roundEnd) {
      return;
    }
    if (now - roundEnd > MEMORY) {
      restart();
    }
    if (flight.measured && (trip == 0 || flight.roundTrip < trip)) {
      trip = flight.roundTrip;
    }
    ackedBefore = acked;
    acked = 0;
    roundEnd = now + flight.roundTrip + Flight.SERVER_ACK_DELAY;
  }
}
