package superserver.client.transport;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32;

/** Seals one side's datagrams, and checks and opens the other's. */
final class Envelope {
  static final int MAX_DATAGRAM = 1200;
  private static final int MIN_DATAGRAM = 42;
  private static final int HEADER = 13;
  private static final int CRC = 4;
  private static final int REPLAY_WINDOW = 1024;
  static final int MAX_BODY = MAX_DATAGRAM - HEADER - Key.TAG - CRC;

  record Opened(long number, byte[] body) { }

  private final long session;
  private final Key sending;
  private final Key receiving;
  /** The replay window. Slot n % length holds the last such packet number seen, so number 0 counts as seen. */
  private final long[] seen = new long[REPLAY_WINDOW];
  private long highest;

  Envelope(byte[] key, long session, boolean client) {
    this.session = session;
    byte[] salt = ByteBuffer.allocate(8).putLong(session).array();
    sending = new Key(key, salt, client ? "udp client" : "udp server");
    receiving = new Key(key, salt, client ? "udp server" : "udp client");
  }

  byte[] seal(long number, byte[] body) {
    byte[] header = ByteBuffer.allocate(HEADER).put((byte) 1).putLong(session).putInt((int) number).array();
    ByteBuffer out = ByteBuffer.allocate(HEADER + body.length + Key.TAG + CRC);
    out.put(header).put(sending.seal(number, header, body));
    return out.putInt(checksum(out.array())).array();
  }

  /** Returns null, and changes nothing, for a datagram that is damaged, repeated or forged. */
  Opened open(byte[] datagram) {
    ByteBuffer in = ByteBuffer.wrap(datagram);
    int end = datagram.length - CRC;
    if (datagram.length < MIN_DATAGRAM || datagram.length > MAX_DATAGRAM || in.get() != 1
        || in.getInt(end) != checksum(datagram) || in.getLong() != session) {
      return null;
    }
    long number = Integer.toUnsignedLong(in.getInt());
    int slot = (int) (number % REPLAY_WINDOW);
    if (seen[slot] == number || highest - number >= REPLAY_WINDOW) {
      return null;
    }
    byte[] body = receiving.open(number, Arrays.copyOf(datagram, HEADER), Arrays.copyOfRange(datagram, HEADER, end));
    if (body == null) {
      return null;
    }
    seen[slot] = number;
    highest = Math.max(highest, number);
    return new Opened(number, body);
  }

  private static int checksum(byte[] datagram) {
    CRC32 crc = new CRC32();
    crc.update(datagram, 0, datagram.length - CRC);
    return (int) crc.getValue();
  }
}
