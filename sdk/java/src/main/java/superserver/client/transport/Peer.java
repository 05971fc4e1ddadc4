package superserver.client.transport;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;

/** The client's end of the datagrams. Call {@link #flush} after any other call, and again at the time it returns. */
public final class Peer {
  public static final int STEPS = 0;
  public static final int ORDERED = 1;
  public static final int UNORDERED = 2;
  public static final int SEND_ONLY = 3;
  static final int MAX_MESSAGE = 32_768;
  static final int ROOM = Envelope.MAX_BODY - Body.ACK;

  private static final long ACK_DELAY = 150 * Time.MS;
  private static final int BURST = 16;
  private static final int MAX_RIDER = 128;
  private static final int MAX_RIDING = 512;
  private static final int MAX_BACKOFF = 3;
  private static final long LAST_NUMBER = 0xffffffffL;

  /** Where datagrams go. It may lose them, and must not call back. */
  interface Wire {
    void send(byte[] datagram, boolean tunnel);
  }

  /** The session's figures; times are in nanoseconds. */
  public record Figures(long roundTrip, long variance, double loss, long sent, long received, long resends,
      long refused) { }

  private final Envelope envelope;
  private final Wire wire;
  private final long timeout;
  private final Flight flight = new Flight();
  private final Route route;
  private final Acks acks = new Acks();
  private final List<Inbox> inboxes = new ArrayList<>();
  private final List<Outbox> outboxes = new ArrayList<>();
  private final Congestion congestion = new Congestion(flight, outboxes);
  private Ending ending;
  private long number;
  private long lastHeard;
  private long highestHeard;
  private long highestAck;
  private long lastRise;
  private long nextBurst = Time.LONG_AGO;
  private long retireBy = Time.NEVER;
  private long received;
  private long resends;
  private long refused;
  private long challenges;
  private long lastChallenge;

  Peer(long now, byte[] key, long session, long timeout, Random random, Wire wire) {
    this.wire = wire;
    this.timeout = timeout;
    envelope = new Envelope(key, session, true);
    route = new Route(flight, random, timeout);
    lastHeard = now;
    lastRise = now;
    for (int channel = 0; channel <= SEND_ONLY; channel++) {
      inboxes.add(new Inbox(channel));
      outboxes.add(new Outbox(channel));
    }
  }

  /** Returns why the session ended, or null. */
  public Ending ending() {
    return ending;
  }

  /** Reports whether new messages may be sent. A session that is running out of numbers takes none. */
  public boolean isOpen() {
    return ending == null && LAST_NUMBER - number > 1 << 20 && outboxes.stream().noneMatch(Outbox::exhausted);
  }

  long lastHeard() {
    return lastHeard;
  }

  public boolean tunnelled() {
    return route.tunnel();
  }

  public int queuedBytes(int channel) {
    return outboxes.get(channel).bytes();
  }

  /** Counts the messages that await their turn or their ack, as of the last flush. */
  public int unacked() {
    return outboxes.stream().mapToInt(Outbox::size).sum();
  }

  public Figures figures() {
    return new Figures(flight.roundTrip, flight.variance, flight.loss, number, received, resends, refused);
  }

  public long roundTrip() {
    return flight.roundTrip;
  }

  /** Counts the addresses that the server has asked to have proven. */
  long challenges() {
    return challenges;
  }

  /** Asks for an answer on the feed, without changing the path. */
  void probeTunnel(long now) {
    emit(now, List.of(Part.control(Part.CHALLENGE, lastChallenge)), true);
  }

  void feed(long now, boolean attached) {
    route.feed(now, attached);
  }

  /**
   * Sets the id of the round of answers that the client awaits, or 0 for none. Keep the same id until all of
   * that round's answers have come.
   */
  public void await(long now, long id) {
    route.narrow.await(now, id);
  }

  public void send(int channel, byte[] message) {
    if (message.length > MAX_MESSAGE || !isOpen()) {
      throw new IllegalStateException("the message is too long, or the session has ended");
    }
    outboxes.get(channel).add(message);
  }

  /** Ends the session at once, and tells the other side the reason. */
  void close(long now, Ending why) {
    if (ending != null) {
      return;
    }
    ending = why;
    List<Part> parts = List.of(Part.control(Part.CLOSE, why.code() == Ending.REFUSED ? Ending.TIMEOUT : why.code()));
    for (int i = 0; i < 3; i++) {
      emit(now, parts, false);
    }
    if (route.hasFeed()) {
      emit(now, parts, true);
    }
  }

  /** Takes in a datagram, and returns the messages that it lets through. */
  List<byte[]> receive(long now, byte[] datagram, boolean tunnel) {
    List<byte[]> messages = new ArrayList<>();
    if (ending != null) {
      return messages;
    }
    Envelope.Opened packet = envelope.open(datagram);
    if (packet == null) {
      refused++;
      return messages;
    }
    received++;
    route.narrow.missed(Math.max(packet.number() - highestHeard, 0) - 1);
    highestHeard = Math.max(highestHeard, packet.number());
    try {
      Body body = Body.decode(packet.body());
      applyAck(now, body, tunnel);
      applyParts(now, packet.number(), body.parts(), tunnel, messages);
    } catch (Malformed e) {
      close(now, new Ending(Ending.PROTOCOL_ERROR, e.getMessage()));
    }
    // An ack covers only 33 packets, so it cannot wait for the end of a long run of them.
    if (ending == null && acks.due() <= now) {
      emit(now, List.of(), route.tunnel());
    }
    return messages;
  }

  private void applyAck(long now, Body body, boolean tunnel) throws Malformed {
    if (body.highest() > number) {
      throw new Malformed("an ack of a packet that was never sent");
    }
    boolean rose = body.highest() > highestAck;
    if (now - lastHeard >= Time.SECOND || rose && now - lastRise >= Time.SECOND) {
      sendable().forEach(piece -> piece.backoff = 0);
    }
    if (rose) {
      highestAck = body.highest();
      lastRise = now;
    }
    lastHeard = now;
    flight.acked(now, body, tunnel, part -> {
      if (congestion.backlogged(part.channel())) {
        congestion.countAcked(now, part);
        route.narrow.postpone(now);
      }
    });
    route.heard(now, body.highest(), tunnel);
  }

  private void applyParts(long now, long packet, List<Part> parts, boolean tunnel, List<byte[]> messages)
      throws Malformed {
    boolean stored = true;
    boolean pinged = false;
    for (Part part : parts) {
      if (part.type() == Part.MESSAGE || part.type() == Part.FRAGMENT) {
        stored &= inboxes.get(part.channel()).store(part, messages);
      } else if (part.type() == Part.CLOSE) {
        ending = new Ending((int) part.id(), new String(part.bytes(), StandardCharsets.UTF_8));
        return;
      } else if (part.type() == Part.CHALLENGE) {
        challenges += part.id() == lastChallenge ? 0 : 1;
        lastChallenge = part.id();
        emit(now, List.of(Part.control(Part.RESPONSE, part.id())), tunnel);
      } else if (part.type() == Part.RESPONSE && !tunnel) {
        route.answeredByUdp(now, part.id());
      }
      pinged |= part.type() == Part.PING;
    }
    if (stored) {
      acks.stored(now, packet);
      if (!parts.isEmpty()) {
        acks.owe(now, pinged ? 0 : ACK_DELAY);
      }
    }
  }

  /** Sends what is due, and returns when more will be. */
  long flush(long now) {
    List<Outbox.Piece> pieces = sendable();
    checkLife(now);
    if (ending != null) {
      return Time.NEVER;
    }
    if (now < nextBurst) {
      return nextBurst;
    }
    flight.judge(now);
    if (route.review(now)) {
      pieces.forEach(piece -> piece.left = Time.LONG_AGO);
      congestion.restart();
    }
    if (now >= route.probeDue()) {
      emit(now, List.of(route.probe(now)), false);
    }
    if (sendDue(now, pieces) == BURST) {
      nextBurst = now + Time.MS;
      return nextBurst;
    }
    long next = Math.min(Math.min(lastHeard + timeout, retireBy), acks.due());
    next = Math.min(next, Math.min(route.pingDue(), Math.min(route.changeDue(), route.probeDue())));
    for (Outbox.Piece piece : sendable()) {
      // What is held back waits for an ack, or for a part in flight to become due again.
      long due = piece.due(flight.resendWait());
      next = due <= now && congestion.backlogged(piece.part.channel()) ? next : Math.min(next, due);
    }
    return Math.max(next, now);
  }

  private void checkLife(long now) {
    if (now - lastHeard >= timeout) {
      close(now, new Ending(Ending.TIMEOUT, ""));
    } else if (!isOpen()) {
      retireBy = Math.min(retireBy, now + timeout);
      if (unacked() == 0 || now >= retireBy || LAST_NUMBER - number <= 1 << 12) {
        close(now, new Ending(Ending.RESTART, ""));
      }
    }
  }

  private List<Outbox.Piece> sendable() {
    List<Outbox.Piece> pieces = new ArrayList<>();
    outboxes.forEach(outbox -> outbox.collect(pieces));
    return pieces;
  }

  /** Returns how many packets left. */
  private int sendDue(long now, List<Outbox.Piece> pieces) {
    long wait = flight.resendWait();
    List<Outbox.Piece> due = congestion.admit(now, pieces);
    List<Outbox.Piece> riders = new ArrayList<>();
    for (Outbox.Piece piece : pieces) {
      boolean small = piece.part.count() == 1 && piece.part.bytes().length <= MAX_RIDER;
      if (small && piece.left < now && piece.due(wait) > now && congestion.mayRide(piece)) {
        riders.add(piece);
      }
    }
    riders.sort(Comparator.comparingLong(piece -> piece.left));
    boolean ping = route.pingDue() <= now;
    int packets = 0;
    int taken = 0;
    while (packets < BURST && (ping || taken < due.size() || acks.due() <= now)) {
      List<Outbox.Piece> load = new ArrayList<>();
      int room = ping ? ROOM - 1 : ROOM;
      while (taken < due.size() && due.get(taken).part.size() <= room) {
        Outbox.Piece piece = due.get(taken++);
        if (piece.sent) {
          resends++;
          route.narrow.missed(1);
        }
        piece.backoff = Math.min(piece.backoff + (piece.left == Time.LONG_AGO ? 0 : 1), MAX_BACKOFF);
        room -= piece.part.size();
        load.add(piece);
      }
      if (taken == due.size()) {
        board(riders, load, Math.min(room, MAX_RIDING));
      }
      launch(now, load, ping);
      ping = false;
      packets++;
    }
    return packets;
  }

  private static void board(List<Outbox.Piece> riders, List<Outbox.Piece> load, int room) {
    int used = 0;
    for (Outbox.Piece rider : riders) {
      used += rider.part.size();
      if (used > room) {
        return;
      }
      load.add(rider);
    }
  }

  private void launch(long now, List<Outbox.Piece> load, boolean ping) {
    List<Part> parts = new ArrayList<>();
    if (ping) {
      parts.add(Part.control(Part.PING, 0));
    }
    for (Outbox.Piece piece : load) {
      parts.add(piece.part);
      piece.left = now;
      if (!piece.sent) {
        outboxes.get(piece.part.channel()).newestSent = piece;
      }
      piece.sent = true;
      piece.acked = piece.part.channel() == SEND_ONLY;
    }
    emit(now, parts, route.tunnel());
    if (!parts.isEmpty()) {
      flight.sent(now, number, route.tunnel(), load);
      route.sentParts(now, number);
    }
  }

  private void emit(long now, List<Part> parts, boolean tunnel) {
    if (number == LAST_NUMBER) {
      return;
    }
    wire.send(envelope.seal(++number, acks.body(now, parts).encode()), tunnel);
    if (tunnel == route.tunnel()) {
      acks.paid();
    }
  }
}
