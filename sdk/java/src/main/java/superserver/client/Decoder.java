package superserver.client;

import java.nio.charset.StandardCharsets;
import java.util.Map;
import superserver.client.transport.Malformed;

/** Reads the protocol's encodings. */
final class Decoder {
  private final byte[] bytes;
  private final int end;
  private int at;

  Decoder(byte[] bytes) {
    this(bytes, 0, bytes.length);
  }

  private Decoder(byte[] bytes, int at, int end) {
    this.bytes = bytes;
    this.at = at;
    this.end = end;
  }

  int remaining() {
    return end - at;
  }

  int u8() throws Malformed {
    return bytes[skip(1)] & 0xff;
  }

  long time() throws Malformed {
    long value = 0;
    for (int shift = 0; shift < 63; shift += 7) {
      int next = u8();
      value |= (long) (next & 0x7f) << shift;
      if (next < 0x80) {
        return value;
      }
    }
    throw new Malformed("a number is too long");
  }

  long uint() throws Malformed {
    long value = time();
    if (value > Encoder.MAX_UINT) {
      throw new Malformed("a number is too large");
    }
    return value;
  }

  int signed() throws Malformed {
    long value = uint();
    return (int) (value >>> 1 ^ -(value & 1));
  }

  double units() throws Malformed {
    return signed() / 1000.0;
  }

  double facing() throws Malformed {
    return u8() * 360.0 / 256;
  }

  String text() throws Malformed {
    Decoder text = section();
    return new String(bytes, text.at, text.remaining(), StandardCharsets.UTF_8);
  }

  Map<String, Object> object() throws Malformed {
    try {
      return Json.object(text());
    } catch (IllegalArgumentException e) {
      throw new Malformed(e.getMessage());
    }
  }

  Position position() throws Malformed {
    return new Position(units(), units(), units(), facing());
  }

  Entity entity() throws Malformed {
    return new Entity(uint(), text(), text(), position(), units(), object());
  }

  /** Takes a length, and that many bytes. */
  Decoder section() throws Malformed {
    int start = skip(uint());
    return new Decoder(bytes, start, at);
  }

  private int skip(long count) throws Malformed {
    if (count > remaining()) {
      throw new Malformed("a record or reply is cut short");
    }
    at += (int) count;
    return at - (int) count;
  }
}
