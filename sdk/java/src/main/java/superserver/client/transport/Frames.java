package superserver.client.transport;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** The client's end of one feed connection: it cuts bytes into frames, and seals and opens them. */
public final class Frames {
  public static final int HELLO = 1;
  public static final int REFUSED = 3;
  public static final int WORLD = 4;
  public static final int DATAGRAM = 5;
  public static final int RANDOM = 16;
  private static final int ATTACH = 2;
  private static final int HEADER = 4;

  /** An opened frame. The data of a HELLO is the ATTACH frame to write in answer. */
  public record Frame(int command, byte[] data) { }

  private final byte[] key;
  private final long session;
  private final long lastNotice;
  private final byte[] random;
  private final ByteBuffer header = ByteBuffer.allocate(HEADER);
  private ByteBuffer data;
  private Key sending;
  private Key receiving;
  private long sealed;
  private long opened;

  public Frames(byte[] key, long session, long lastNotice, byte[] random) {
    this.key = key;
    this.session = session;
    this.lastNotice = lastNotice;
    this.random = random;
  }

  /** Takes bytes up to the end of the next frame and returns it, or takes them all and returns null. */
  public Frame read(ByteBuffer in) throws Malformed {
    if (data == null) {
      if (!fill(header, in)) {
        return null;
      }
      if (header.get(0) != 1) {
        throw new Malformed("a frame of another version");
      }
      data = ByteBuffer.allocate(header.getChar(2));
    }
    if (!fill(data, in)) {
      return null;
    }
    byte[] bytes = data.array();
    data = null;
    ((Buffer) header).clear();
    return open(header.get(1) & 0xff, bytes);
  }

  private static boolean fill(ByteBuffer to, ByteBuffer from) {
    int count = Math.min(to.remaining(), from.remaining());
    from.get(to.array(), to.position(), count);
    ((Buffer) to).position(to.position() + count);
    return !to.hasRemaining();
  }

  private Frame open(int command, byte[] bytes) throws Malformed {
    if (receiving == null) {
      if (command != HELLO || bytes.length != RANDOM) {
        throw new Malformed("the feed does not begin with HELLO");
      }
      byte[] salt = ByteBuffer.allocate(2 * RANDOM).put(bytes).put(random).array();
      sending = new Key(key, salt, "feed client");
      receiving = new Key(key, salt, "feed server");
      return new Frame(HELLO, seal(ATTACH, ByteBuffer.allocate(8 + RANDOM).putLong(session).put(random).array(),
          ByteBuffer.allocate(4).putInt((int) lastNotice).array()));
    }
    if (command == REFUSED && opened == 0) {
      return new Frame(REFUSED, bytes);
    }
    byte[] plain = receiving.open(opened++, header.array(), bytes);
    if (plain == null || command == HELLO || command == REFUSED) {
      throw new Malformed("a frame does not open");
    }
    return new Frame(command, plain);
  }

  /** Returns a DATAGRAM frame, which must then be written, since it has used a counter. */
  public byte[] tunnel(byte[] datagram) {
    return seal(DATAGRAM, new byte[0], datagram);
  }

  private byte[] seal(int command, byte[] clear, byte[] plain) {
    int length = clear.length + plain.length + Key.TAG;
    ByteBuffer out = ByteBuffer.allocate(HEADER + length).put((byte) 1).put((byte) command).putShort((short) length);
    return out.put(clear).put(sending.seal(sealed++, Arrays.copyOf(out.array(), HEADER), plain)).array();
  }
}
