package superserver.client.transport;

import static superserver.client.Runner.check;
import static superserver.client.Runner.equal;
import static superserver.client.Runner.thrown;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import superserver.client.Json;
import superserver.client.Runner;

/** Datagrams and frames, against the protocol's vectors. */
public final class WireChecks {
  private static final HexFormat HEX = HexFormat.of();

  private static Map<String, Object> vectors() {
    return Json.object((String) Runner.ask("read", "", "../../testdata/vectors.json"));
  }

  private static byte[] bytes(Object vector, String field) {
    return HEX.parseHex((String) ((Map<?, ?>) vector).get(field));
  }

  private static long session(Map<String, Object> vectors) {
    return ByteBuffer.wrap(bytes(vectors, "session")).getLong();
  }

  public void keysMatchTheVectors() {
    Map<String, Object> all = vectors();
    byte[] randoms = HEX.parseHex(all.get("server_random") + "" + all.get("client_random"));
    for (String use : List.of("udp client", "udp server", "feed client", "feed server")) {
      byte[] key = Key.derive(bytes(all, "key"), use.startsWith("udp") ? bytes(all, "session") : randoms, use);
      equal(HEX.formatHex(key), ((Map<?, ?>) all.get("keys")).get(use));
    }
  }

  public void datagramsMatchTheVectorsAndOpenOnlyOnceAndWhole() throws Malformed {
    Map<String, Object> all = vectors();
    for (Object item : (List<?>) all.get("datagrams")) {
      Map<?, ?> vector = (Map<?, ?>) item;
      boolean client = "client".equals(vector.get("from"));
      byte[] body = Body.decode(bytes(vector, "plain")).encode();
      byte[] wire = new Envelope(bytes(all, "key"), session(all), client).seal((Long) vector.get("number"), body);
      equal(HEX.formatHex(wire), vector.get("wire"));
      Envelope receiver = new Envelope(bytes(all, "key"), session(all), !client);
      for (int i = 0; i < wire.length; i++) {
        byte[] damaged = wire.clone();
        damaged[i] ^= 1;
        equal(receiver.open(damaged), null);
      }
      equal(new Envelope(new byte[16], session(all), !client).open(wire), null);
      equal(HEX.formatHex(receiver.open(wire).body()), vector.get("plain"));
      equal(receiver.open(wire), null);
    }
  }

  public void framesMatchTheVectorsHoweverTheyAreCut() throws Malformed {
    Map<String, Object> all = vectors();
    List<?> vectors = (List<?>) all.get("frames");
    ByteBuffer stream = ByteBuffer.allocate(60).putInt(0x01010010).put(bytes(all, "server_random"))
        .put(bytes(vectors.get(1), "wire")).put(bytes(vectors.get(2), "wire"));
    for (int cut : new int[] {1, 3, 60}) {
      Frames frames = new Frames(bytes(all, "key"), session(all), 7, bytes(all, "client_random"));
      List<String> got = new ArrayList<>();
      for (int at = 0; at < stream.limit(); at += cut) {
        for (ByteBuffer piece = stream.slice(at, cut); piece.hasRemaining();) {
          Frames.Frame frame = frames.read(piece);
          if (frame != null) {
            got.add(frame.command() + ":" + HEX.formatHex(frame.data()));
          }
        }
      }
      equal(got, List.of("1:" + HEX.formatHex(bytes(vectors.get(0), "wire")), "4:", "4:"));
      thrown(Malformed.class, () -> frames.read(ByteBuffer.wrap(bytes(vectors.get(2), "wire"))));
    }
  }

  public void aMalformedBodyEndsTheSession() {
    String ack = "000000000000000000";
    for (String body : List.of(ack + "07", ack + "0200", ack + "040101ff", "000000090000000000",
        ack + "0204000000000000", ack + "0200ffffffff0000", ack + "030000000000000100010000",
        ack + "030000000000000000020000030000000000000100030000")) {
      Peer peer = new Peer(0, new byte[16], 1, Time.SECOND, new Random(1), (datagram, tunnel) -> { });
      peer.receive(0, new Envelope(new byte[16], 1, false).seal(1, HEX.parseHex(body)), false);
      check(peer.ending() != null && peer.ending().code() == Ending.PROTOCOL_ERROR, body);
    }
  }

  public void numbersPastTheSignBitStayInOrder() throws Malformed {
    Envelope server = new Envelope(new byte[16], 1, false);
    List<Body> acks = new ArrayList<>();
    List<byte[]> sent = new ArrayList<>();
    Peer peer = new Peer(0, new byte[16], 1, Time.SECOND, new Random(1), (datagram, tunnel) -> sent.add(datagram));
    long edge = 1L << 31;
    for (long number : new long[] {edge - 1, edge + 1, edge, 0xffffffffL}) {
      List<Part> parts = List.of(Part.control(Part.PING, 0),
          new Part(Part.MESSAGE, Peer.SEND_ONLY, number - 1, 0, 1, new byte[1]));
      byte[] datagram = server.seal(number, new Body(0, 0, 0, parts).encode());
      equal(peer.receive(0, datagram, false).size(), number == edge ? 0 : 1);
      equal(peer.receive(0, datagram, false).size(), 0);
      acks.add(Body.decode(server.open(sent.remove(0)).body()));
    }
    equal(acks.stream().map(Body::highest).toList(), List.of(edge - 1, edge + 1, edge + 1, 0xffffffffL));
    equal(acks.stream().map(Body::bits).toList(), List.of(0, 2, 3, 0));
    equal(peer.figures().refused(), 4L);
  }
}
