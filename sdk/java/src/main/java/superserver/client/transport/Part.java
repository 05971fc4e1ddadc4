package superserver.client.transport;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;

/** One part of a datagram's body. The id of a CLOSE is its reason, and that of a probe its token. */
record Part(int type, int channel, long id, int index, int count, byte[] bytes) {
  static final int PING = 1;
  static final int MESSAGE = 2;
  static final int FRAGMENT = 3;
  static final int CLOSE = 4;
  static final int CHALLENGE = 5;
  static final int RESPONSE = 6;
  static final long LAST_ID = 0xfffffffeL;
  static final int MESSAGE_HEADER = 8;
  private static final int MAX_PIECES = 256;

  static Part control(int type, long id) {
    return new Part(type, 0, id, 0, 1, new byte[0]);
  }

  int size() {
    return bytes.length + switch (type) {
      case PING -> 1;
      case MESSAGE -> MESSAGE_HEADER;
      case FRAGMENT -> 12;
      case CLOSE -> 3;
      default -> 9;
    };
  }

  void write(ByteBuffer out) {
    out.put((byte) type);
    if (type == MESSAGE || type == FRAGMENT) {
      out.put((byte) channel).putInt((int) id);
      if (type == FRAGMENT) {
        out.putShort((short) index).putShort((short) count);
      }
      out.putShort((short) bytes.length).put(bytes);
    } else if (type == CLOSE) {
      out.put((byte) id).put((byte) bytes.length).put(bytes);
    } else if (type != PING) {
      out.putLong(id);
    }
  }

  static Part read(ByteBuffer in) throws Malformed {
    int type = in.get();
    return switch (type) {
      case PING -> control(type, 0);
      case MESSAGE, FRAGMENT -> readPiece(type, in);
      case CLOSE -> readClose(in);
      case CHALLENGE, RESPONSE -> control(type, in.getLong());
      default -> throw new Malformed("a part of unknown type");
    };
  }

  private static Part readPiece(int type, ByteBuffer in) throws Malformed {
    int channel = in.get() & 0xff;
    long id = Integer.toUnsignedLong(in.getInt());
    int index = type == FRAGMENT ? in.getChar() : 0;
    int count = type == FRAGMENT ? in.getChar() : 1;
    if (channel > Peer.SEND_ONLY || id > LAST_ID || index >= count || count > MAX_PIECES) {
      throw new Malformed("a message's channel, id or index is out of range");
    }
    byte[] bytes = new byte[in.getChar()];
    in.get(bytes);
    return new Part(type, channel, id, index, count, bytes);
  }

  private static Part readClose(ByteBuffer in) throws Malformed {
    int reason = in.get() & 0xff;
    byte[] text = new byte[in.get() & 0xff];
    in.get(text);
    try {
      StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(text));
    } catch (CharacterCodingException e) {
      throw new Malformed("a CLOSE whose text is not UTF-8");
    }
    return new Part(CLOSE, 0, reason, 0, 1, text);
  }
}
