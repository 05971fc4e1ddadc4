package superserver.client.transport;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The receiving end of a channel. */
final class Inbox {
  private static final int MAX_HELD_BYTES = 96 << 10;
  private static final int MAX_HELD_PIECES = 1024;

  private static final class Joining {
    private final byte[][] pieces;
    private int have;
    private int bytes;
    private boolean delivered;

    Joining(int count) {
      pieces = new byte[count][];
    }
  }

  private final int channel;
  private final Map<Long, Joining> held = new HashMap<>();
  private long next;
  private int heldBytes;
  private int heldPieces;

  Inbox(int channel) {
    this.channel = channel;
  }

  /** Adds to {@code out} what the part completes. False means that there is no room, so its packet gets no ack. */
  boolean store(Part part, List<byte[]> out) throws Malformed {
    if (channel == Peer.SEND_ONLY && part.id() > next) {
      held.clear();
      heldBytes = 0;
      heldPieces = 0;
      next = part.id();
    }
    Joining message = held.get(part.id());
    if (part.id() < next || message != null && message.delivered) {
      return true;
    }
    if (message != null && message.pieces.length != part.count()) {
      throw new Malformed("the pieces of a message disagree on their count");
    }
    if (message != null && message.pieces[part.index()] != null) {
      return true;
    }
    int size = part.bytes().length;
    if (part.id() >= next + Outbox.WINDOW || heldBytes + size > MAX_HELD_BYTES || heldPieces == MAX_HELD_PIECES) {
      return false;
    }
    message = held.computeIfAbsent(part.id(), id -> new Joining(part.count()));
    message.pieces[part.index()] = part.bytes();
    message.have++;
    message.bytes += size;
    heldPieces++;
    heldBytes += size;
    if (message.bytes > Peer.MAX_MESSAGE) {
      throw new Malformed("a message of over 32,768 bytes");
    }
    if (channel == Peer.UNORDERED) {
      deliver(message, out);
    }
    while (held.containsKey(next) && deliver(held.get(next), out)) {
      held.remove(next++);
    }
    return true;
  }

  private boolean deliver(Joining message, List<byte[]> out) {
    if (!message.delivered && message.have == message.pieces.length) {
      ByteBuffer whole = ByteBuffer.allocate(message.bytes);
      for (int i = 0; i < message.have; i++) {
        whole.put(message.pieces[i]);
        message.pieces[i] = null;
      }
      out.add(whole.array());
      message.delivered = true;
      heldBytes -= message.bytes;
      heldPieces -= message.have;
    }
    return message.delivered;
  }
}
