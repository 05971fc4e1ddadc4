package superserver.client;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Base64;
import java.util.Map;
import superserver.client.transport.Time;

/**
 * The result of a successful login. The timeout is in nanoseconds. The login is its number, or 0
 * from a server that gives none.
 */
record Grant(long session, byte[] key, String token, InetSocketAddress events, InetSocketAddress feed, long timeout,
    long login, Account.Character character) {
  private static final long MAX_TIMEOUT_MS = 3_600_000;
  private static final long LOOK_UP_LIMIT = 5 * Time.SECOND;

  /**
   * Reads a login's reply, and looks up its hosts.
   *
   * @throws IllegalArgumentException if it is none of protocol 1
   */
  static Grant of(Map<String, Object> reply) throws IOException, InterruptedException {
    String session = Json.member(reply, "session", "");
    byte[] key = Base64.getDecoder().decode(Json.member(reply, "key", ""));
    long timeout = Json.member(reply, "timeout_ms", 0L);
    if (Json.member(reply, "protocol", 0L) != 1 || session.length() != 16 || key.length != 16 || timeout <= 0) {
      throw new IllegalArgumentException("no login of protocol 1");
    }
    return new Grant(Long.parseUnsignedLong(session, 16), key, Json.member(reply, "token", ""),
        address(Json.member(reply, "events", "")), address(Json.member(reply, "feed", "")),
        Math.min(timeout, MAX_TIMEOUT_MS) * Time.MS, Json.member(reply, "login", 0L),
        new Account.Character(Json.member(reply, "uid", 0L), Json.member(reply, "character", "")));
  }

  private static InetSocketAddress address(String text) throws IOException, InterruptedException {
    int colon = text.lastIndexOf(':');
    if (colon < 1) {
      throw new IllegalArgumentException("no host:port");
    }
    int port = Integer.parseInt(text.substring(colon + 1));
    String host = text.substring(0, colon);
    return new InetSocketAddress(Detached.call(() -> InetAddress.getByName(host), LOOK_UP_LIMIT), port);
  }

  /** Keeps the token out of logs. */
  @Override
  public String toString() {
    return "a session at " + events;
  }
}
