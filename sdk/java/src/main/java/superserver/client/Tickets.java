package superserver.client;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import superserver.client.ClientException.Kind;
import superserver.client.transport.Peer;

/** Sends events, and keeps the tickets of those that await a verdict. */
final class Tickets {
  private static final int MAX_OPEN = 1024;
  private static final int MAX_QUEUED_BYTES = 256 << 10;

  private final Map<Long, Ticket> open = new LinkedHashMap<>();
  private final Set<Long> unjudged = new HashSet<>();
  private long round;
  private long lastRef;

  /** Returns null on the channel without verdicts. */
  Ticket send(Peer peer, int channel, Event event, long generation) throws ClientException {
    long ref = channel == Peer.SEND_ONLY ? 0 : lastRef % Encoder.MAX_UINT + 1;
    byte[] message = event.encode(ref, generation);
    if (ref != 0 && open.size() == MAX_OPEN || peer.queuedBytes(channel) + message.length > MAX_QUEUED_BYTES) {
      throw new ClientException(Kind.BACKED_UP);
    }
    peer.send(channel, message);
    if (ref == 0) {
      return null;
    }
    lastRef = ref;
    Ticket ticket = new Ticket(ref, event.name());
    open.put(ref, ticket);
    return ticket;
  }

  /** Returns null if no such event is open. */
  Ticket take(long ref) {
    unjudged.remove(ref);
    return open.remove(ref);
  }

  /**
   * Returns the number of the round of verdicts that the client waits for, or 0 for none. The peer times each round to
   * detect a path that drops large datagrams. A round is all the events that were open when the previous round ended,
   * so a trickle of verdicts does not restart the timer.
   */
  long awaited() {
    if (unjudged.isEmpty()) {
      unjudged.addAll(open.keySet());
      round++;
    }
    return open.isEmpty() ? 0 : round;
  }

  List<Long> refs() {
    return List.copyOf(open.keySet());
  }

  int size() {
    return open.size();
  }
}
