package superserver.client.transport;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The sending end of a channel. */
final class Outbox {
  static final int WINDOW = 256;
  private static final int WINDOW_BYTES = 65_536;
  private static final int MAX_WHOLE = 1150;
  private static final int CUT = 1146;

  /** A part on its way, and its timer. */
  static final class Piece {
    final Part part;
    long left = Time.LONG_AGO;
    int backoff;
    boolean sent;
    boolean acked;

    Piece(Part part) {
      this.part = part;
    }

    long due(long wait) {
      return left + (wait << backoff);
    }
  }

  private record Message(int bytes, List<Piece> pieces) { }

  Piece newestSent;
  private final int channel;
  private final ArrayDeque<Message> messages = new ArrayDeque<>();
  private long nextId;
  private int bytes;
  private int parts;

  Outbox(int channel) {
    this.channel = channel;
  }

  void add(byte[] message) {
    List<Piece> pieces = new ArrayList<>();
    if (message.length <= MAX_WHOLE) {
      pieces.add(new Piece(new Part(Part.MESSAGE, channel, nextId, 0, 1, message)));
    } else {
      int count = (message.length + CUT - 1) / CUT;
      for (int i = 0; i < count; i++) {
        byte[] cut = Arrays.copyOfRange(message, i * CUT, Math.min((i + 1) * CUT, message.length));
        pieces.add(new Piece(new Part(Part.FRAGMENT, channel, nextId, i, count, cut)));
      }
    }
    messages.add(new Message(message.length, pieces));
    bytes += message.length;
    parts += pieces.size();
    nextId++;
  }

  /** Forgets the acked messages at the front, and adds to {@code out} the unacked pieces that the windows let go. */
  void collect(List<Piece> out) {
    while (!messages.isEmpty() && messages.peek().pieces().stream().allMatch(piece -> piece.acked)) {
      Message message = messages.remove();
      bytes -= message.bytes();
      parts -= message.pieces().size();
    }
    int count = 0;
    int total = 0;
    for (Message message : messages) {
      total += message.bytes();
      if (++count > WINDOW || total > WINDOW_BYTES) {
        return;
      }
      for (Piece piece : message.pieces()) {
        if (!piece.acked) {
          out.add(piece);
        }
      }
    }
  }

  int size() {
    return messages.size();
  }

  int bytes() {
    return bytes;
  }

  int bytesWithHeaders() {
    return bytes + parts * Part.MESSAGE_HEADER;
  }

  boolean exhausted() {
    return nextId > Part.LAST_ID;
  }
}
