package superserver.client;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;

/** Writes the protocol's encodings. */
final class Encoder {
  static final long MAX_UINT = 0xffffffffL;
  private static final double MAX_COORDINATE = 1_000_000;

  private final ByteArrayOutputStream out = new ByteArrayOutputStream();

  static boolean fits(Position p) {
    return Math.abs(p.x()) <= MAX_COORDINATE && Math.abs(p.y()) <= MAX_COORDINATE && Math.abs(p.z()) <= MAX_COORDINATE
        && Double.isFinite(p.facing());
  }

  static long thousandths(double units) {
    return units < 0 ? -Math.round(-units * 1000) : Math.round(units * 1000);
  }

  /** Returns a position as the server will have it. */
  static Position rounded(Position p) {
    return new Position(thousandths(p.x()) / 1000.0, thousandths(p.y()) / 1000.0, thousandths(p.z()) / 1000.0,
        turn(p.facing()) * 360.0 / 256);
  }

  private static int turn(double degrees) {
    return (int) Math.round(degrees % 360 * 256 / 360) & 0xff;
  }

  Encoder u8(int value) {
    out.write(value);
    return this;
  }

  Encoder uint(long value) {
    long rest = value;
    while (rest >= 0x80) {
      out.write((int) rest | 0x80);
      rest >>>= 7;
    }
    return u8((int) rest);
  }

  Encoder units(double value) {
    long n = thousandths(value);
    return uint(n << 1 ^ n >> 63);
  }

  Encoder text(String value) {
    byte[] bytes = value.getBytes(StandardCharsets.UTF_8);
    return uint(bytes.length).raw(bytes);
  }

  Encoder position(Position p) {
    return units(p.x()).units(p.y()).units(p.z()).u8(turn(p.facing()));
  }

  Encoder raw(byte[] bytes) {
    out.write(bytes, 0, bytes.length);
    return this;
  }

  byte[] bytes() {
    return out.toByteArray();
  }
}
