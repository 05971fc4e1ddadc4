package superserver.client.transport;

import java.nio.ByteBuffer;
import java.util.Random;

/**
 * One login's datagrams, and its feed through any number of connections. Call {@link #flush} after any other call, and
 * again at the time it returns.
 */
public final class Session {
  private static final long FEED_SILENCE = 8 * Time.SECOND;
  /** How long a feed has to answer a probe, beyond the round trips. */
  private static final long FEED_DOUBT = 800 * Time.MS;
  private static final long FIRST_PAUSE = 100 * Time.MS;
  private static final long LONGEST_PAUSE = 2 * Time.SECOND;
  private static final long REFUSAL_WAIT = 2 * Time.SECOND;
  private static final long LAST_NOTICES = 500 * Time.MS;

  /** Takes what the server says. */
  public interface Listener {
    void reply(long now, byte[] message) throws Malformed;

    void records(long now, byte[] records) throws Malformed;

    long lastNotice();
  }

  private final byte[] key;
  private final long id;
  private final Random random;
  private final Sockets sockets;
  private final Listener listener;
  private final Peer peer;
  private Frames frames;
  private boolean attachSent;
  private boolean attached;
  private long connectAt = Time.NEVER;
  private long connectedAt;
  private long silentAt = Time.NEVER;
  private long refusedAt = Time.NEVER;
  private long overAt = Time.NEVER;
  private long pause = FIRST_PAUSE;
  private long challenges;
  private long feeds;

  /** The random numbers must be fit for keys. */
  public Session(long now, byte[] key, long id, long timeout, Random random, Sockets sockets,
      Listener listener) {
    this.key = key;
    this.id = id;
    this.random = random;
    this.sockets = sockets;
    this.listener = listener;
    peer = new Peer(now, key, id, timeout, random, this::transmit);
  }

  public Peer peer() {
    return peer;
  }

  public boolean attached() {
    return attached;
  }

  /** Counts the connections that have attached. */
  public long feeds() {
    return feeds;
  }

  /** Reports whether the session has ended, and nothing more will come of it. */
  public boolean isOver() {
    return peer.ending() != null && frames == null;
  }

  /** Attaches the feed, which puts the player in the world. Call it once. */
  public void enter(long now) {
    connectAt = now;
  }

  /** Ends the session without waiting for anything. */
  public void abort(long now, Ending why) {
    peer.close(now, why);
    feedLost(now);
  }

  private void transmit(byte[] datagram, boolean tunnel) {
    if (!tunnel) {
      sockets.sendUdp(datagram);
    } else if (attachSent && sockets.feedHasRoom()) {
      sockets.writeFeed(frames.tunnel(datagram));
    }
  }

  public void receiveUdp(long now, byte[] datagram) {
    receive(now, datagram, false);
    // The server sees a new address, so the feed may have died in silence with the old one.
    if (peer.challenges() != challenges && challenges > 0 && attached && peer.ending() == null) {
      peer.probeTunnel(now);
      silentAt = Math.min(silentAt, now + FEED_DOUBT + 2 * peer.roundTrip());
    }
    challenges = peer.challenges();
  }

  private void receive(long now, byte[] datagram, boolean tunnel) {
    try {
      for (byte[] message : peer.receive(now, datagram, tunnel)) {
        listener.reply(now, message);
      }
    } catch (Malformed e) {
      abort(now, new Ending(Ending.PROTOCOL_ERROR, e.getMessage()));
    }
  }

  public void receiveFeed(long now, ByteBuffer bytes) {
    try {
      while (frames != null && bytes.hasRemaining()) {
        silentAt = now + FEED_SILENCE;
        Frames.Frame frame = frames.read(bytes);
        if (frame != null) {
          take(now, frame);
        }
      }
    } catch (Malformed e) {
      // Anyone on the path can corrupt a frame, so that ends only the connection, and not the session.
      feedLost(now);
    }
  }

  private void take(long now, Frames.Frame frame) {
    if (frame.command() == Frames.HELLO) {
      sockets.writeFeed(frame.data());
      attachSent = true;
      peer.feed(now, true);
    } else if (frame.command() == Frames.REFUSED) {
      feedLost(now);
      refusedAt = now;
      connectAt = now + REFUSAL_WAIT;
    } else {
      feeds += attached ? 0 : 1;
      attached = true;
      if (frame.command() == Frames.DATAGRAM) {
        receive(now, frame.data(), true);
      } else if (frame.command() == Frames.WORLD) {
        takeRecords(now, frame.data());
      }
    }
  }

  private void takeRecords(long now, byte[] records) {
    try {
      listener.records(now, records);
    } catch (Malformed e) {
      abort(now, new Ending(Ending.PROTOCOL_ERROR, e.getMessage()));
    }
  }

  /** Closes the feed's connection, and plans the next. */
  public void feedLost(long now) {
    if (frames == null) {
      return;
    }
    boolean lasted = attached && now - connectedAt > LONGEST_PAUSE;
    pause = lasted ? FIRST_PAUSE : Math.min(2 * pause, LONGEST_PAUSE);
    connectAt = now + Time.between(random, pause / 2, pause);
    silentAt = Time.NEVER;
    frames = null;
    attachSent = false;
    attached = false;
    sockets.closeFeed();
    peer.feed(now, false);
  }

  /** Does what is due, and returns when more will be. */
  public long flush(long now) {
    if (now >= silentAt) {
      feedLost(now);
    }
    if (now >= connectAt && peer.ending() == null) {
      connect(now);
    }
    long next = peer.flush(now);
    if (peer.ending() == null) {
      return Math.min(next, Math.min(silentAt, connectAt));
    }
    // A CLOSE by UDP can overtake the last notices.
    overAt = Math.min(overAt, peer.lastHeard() + LAST_NOTICES);
    if (now >= overAt) {
      feedLost(now);
    }
    return overAt;
  }

  private void connect(long now) {
    // REFUSED can be forged. It is believed once the datagrams have stopped too.
    if (refusedAt != Time.NEVER && peer.lastHeard() < refusedAt + REFUSAL_WAIT / 4) {
      abort(now, new Ending(Ending.REFUSED, "the server no longer knows the session"));
      return;
    }
    byte[] salt = new byte[Frames.RANDOM];
    random.nextBytes(salt);
    frames = new Frames(key, id, listener.lastNotice(), salt);
    refusedAt = Time.NEVER;
    connectAt = Time.NEVER;
    connectedAt = now;
    silentAt = now + FEED_SILENCE;
    if (!sockets.openFeed()) {
      feedLost(now);
    }
  }
}
