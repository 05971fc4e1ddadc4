package superserver.client.transport;

import java.util.Random;

/** Chooses between UDP and the tunnel, and says when to ping and to probe. */
final class Route {
  private static final int PROBES_TO_RETURN = 3;

  final Narrow narrow = new Narrow();
  private final Flight flight;
  private final Random random;
  private final long idlePing;
  private boolean feed;
  private boolean tunnel;
  private boolean changed;
  private boolean pingOwed = true;
  private long lastPart = Time.LONG_AGO;
  private long waitingSince = Time.NEVER;
  private long waitingFor;
  private long nextProbe = Time.NEVER;
  private long token;
  private boolean probing;
  private int answered;

  Route(Flight flight, Random random, long timeout) {
    this.flight = flight;
    this.random = random;
    idlePing = Math.min(Time.SECOND, timeout / 4);
  }

  boolean tunnel() {
    return tunnel;
  }

  boolean hasFeed() {
    return feed;
  }

  void feed(long now, boolean attached) {
    feed = attached;
    narrow.restart(now);
    if (tunnel && !attached) {
      change(now);
    }
  }

  /** Gives up on a narrow or silent path, and reports whether the path has changed since the last call. */
  boolean review(long now) {
    if (now >= changeDue()) {
      if (now >= narrowDue()) {
        narrow.beginStay(now);
      }
      change(now);
    }
    boolean result = changed;
    changed = false;
    return result;
  }

  private void change(long now) {
    tunnel = !tunnel;
    changed = true;
    pingOwed = true;
    waitingSince = Time.NEVER;
    nextProbe = tunnel ? now + 500 * Time.MS : Time.NEVER;
    probing = false;
    answered = 0;
    narrow.restart(now);
  }

  private long narrowDue() {
    return tunnel ? Time.NEVER : narrow.due();
  }

  private long patience() {
    return Time.clamp(3 * flight.roundTrip, 800 * Time.MS, 1400 * Time.MS);
  }

  long changeDue() {
    return feed ? Math.min(waitingSince + patience(), narrowDue()) : Time.NEVER;
  }

  long pingDue() {
    long worried = Math.max(waitingSince + Math.min(flight.resendWait(), patience() / 2), lastPart + 200 * Time.MS);
    return pingOwed ? Time.LONG_AGO : Math.min(lastPart + idlePing, worried);
  }

  long probeDue() {
    return nextProbe;
  }

  void sentParts(long now, long number) {
    lastPart = now;
    pingOwed = false;
    if (waitingSince == Time.NEVER) {
      waitingSince = now;
      waitingFor = number;
    }
  }

  void heard(long now, long highest, boolean byTunnel) {
    if (byTunnel == tunnel && highest >= waitingFor) {
      pingOwed |= now - waitingSince >= Time.SECOND;
      waitingSince = Time.NEVER;
    }
  }

  Part probe(long now) {
    if (probing) {
      answered = 0;
    }
    probing = true;
    token = random.nextLong();
    nextProbe = now + Time.SECOND;
    return Part.control(Part.CHALLENGE, token);
  }

  void answeredByUdp(long now, long response) {
    if (probing && response == token && !narrow.staying(now)) {
      probing = false;
      nextProbe = now + 100 * Time.MS;
      if (++answered == PROBES_TO_RETURN) {
        change(now);
      }
    }
  }
}
