package superserver.client.transport;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** What a datagram seals: an ack, and parts. */
record Body(long highest, int bits, int held, List<Part> parts) {
  static final int ACK = 9;
  static final int HELD_TOO_LONG = 255;

  byte[] encode() {
    ByteBuffer out = ByteBuffer.allocate(ACK + parts.stream().mapToInt(Part::size).sum());
    out.putInt((int) highest).putInt(bits).put((byte) held);
    parts.forEach(part -> part.write(out));
    return out.array();
  }

  static Body decode(byte[] bytes) throws Malformed {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    try {
      Body body = new Body(Integer.toUnsignedLong(in.getInt()), in.getInt(), in.get() & 0xff, new ArrayList<>());
      while (in.hasRemaining()) {
        body.parts.add(Part.read(in));
      }
      return body;
    } catch (BufferUnderflowException e) {
      throw new Malformed("a part is cut short");
    }
  }
}
