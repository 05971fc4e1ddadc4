package superserver.client;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where to play, and as whom. It is immutable: each method returns a changed copy.
 *
 * <pre>{@code Config.password("ana", "correct horse").server("play.example.com").register(true)}</pre>
 */
public final class Config {
  private static final int LOGIN_PORT = 9733;
  private static final Duration MAX_DELAY = Duration.ofSeconds(5);
  private static final Duration MAX_TIMEOUT = Duration.ofDays(1);
  private static final Pattern PEM = Pattern.compile("-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----");

  /** The fields of a request that say whose it is. */
  final Map<String, String> credentials;
  String character = "";
  List<URI> servers = List.of(address("localhost"));
  List<Certificate> authorities = List.of();
  boolean register;
  boolean holdSteps;
  boolean adaptivePlayout;
  Duration playoutDelay = Duration.ofMillis(200);
  Duration timeout = Duration.ofSeconds(30);

  private Config(Map<String, String> credentials) {
    this.credentials = credentials;
  }

  /** Logs in with a name and a password. */
  public static Config password(String name, String password) {
    return new Config(Map.of("name", Objects.requireNonNull(name, "the name"),
        "password", Objects.requireNonNull(password, "the password")));
  }

  /** Logs in with what {@link Client#token} gave. */
  public static Config token(String token) {
    return new Config(Map.of("token", token.strip()));
  }

  /**
   * Logs in with a secret from {@link Accounts#newGuestSecret}. The first login makes the account with this name, if
   * the server takes guests. Later ones ignore the name, and with an empty one no account is made.
   */
  public static Config guest(String name, String secret) {
    return new Config(Map.of("name", Objects.requireNonNull(name, "the name"),
        "guest", Objects.requireNonNull(secret, "the secret")));
  }

  /** Names the character to play. By default, or with an empty name, that is the one last played. */
  public Config character(String name) {
    Config copy = copy();
    copy.character = Objects.requireNonNull(name, "the character's name");
    return copy;
  }

  /**
   * Sets the login's URL, {@code host:port} or {@code host}; {@code localhost} by default. It may list several,
   * separated by commas, of which one is picked at random. If that one is down, full or busy the next is tried at
   * once, and if it hangs, after 3 s.
   *
   * @throws IllegalArgumentException if one is no address, or not HTTPS
   */
  public Config server(String addresses) {
    List<URI> parsed = new ArrayList<>();
    for (String address : addresses.split(",", -1)) {
      parsed.add(address(address.strip()));
    }
    Config copy = copy();
    copy.servers = List.copyOf(parsed);
    return copy;
  }

  /**
   * Trusts the authorities in a PEM file, in place of the system's.
   *
   * @throws IOException if it cannot be read, or holds no certificate
   */
  public Config caFile(Path file) throws IOException {
    if (!Files.isRegularFile(file)) {
      throw new IOException("there is no CA file at " + file.toAbsolutePath() + ": use the server's data/ca.pem");
    }
    List<Certificate> found = new ArrayList<>();
    Matcher blocks = PEM.matcher(new String(Files.readAllBytes(file), StandardCharsets.ISO_8859_1));
    try {
      while (blocks.find()) {
        byte[] block = blocks.group().getBytes(StandardCharsets.ISO_8859_1);
        found.add(CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(block)));
      }
    } catch (CertificateException e) {
      throw new IOException(file + " holds a damaged certificate: copy it again", e);
    }
    if (found.isEmpty()) {
      throw new IOException(file + " holds no PEM certificate: use the server's data/ca.pem");
    }
    return cas(found);
  }

  /** Trusts these authorities in place of the system's, or with none the system's again. */
  public Config cas(Collection<? extends Certificate> certificates) {
    Config copy = copy();
    copy.authorities = List.copyOf(certificates);
    return copy;
  }

  /** Creates the account if there is none. */
  public Config register(boolean create) {
    Config copy = copy();
    copy.register = create;
    return copy;
  }

  /**
   * Sets how long other entities' actions are held back, so that they move smoothly: 200 ms by
   * default, and from zero to 5 s.
   */
  public Config playoutDelay(Duration delay) {
    if (delay.isNegative() || delay.compareTo(MAX_DELAY) > 0) {
      throw new IllegalArgumentException("the playout delay must be from 0 to 5 s, not " + delay);
    }
    Config copy = copy();
    copy.playoutDelay = delay;
    return copy;
  }

  /**
   * Lengthens the playout delay, up to 1 s, while the feed comes late, so that others do not pause on a lossy link.
   * In a crowd, where the server sends the moves of distant entities less often, it also makes those glide. With a
   * delay of zero it does nothing.
   */
  public Config adaptivePlayout(boolean adapt) {
    Config copy = copy();
    copy.adaptivePlayout = adapt;
    return copy;
  }

  /**
   * Draws the player's own steps as late as other players see them, and only once the server has accepted them.
   * By default they are drawn at once, and undone if rejected.
   */
  public Config holdSteps(boolean hold) {
    Config copy = copy();
    copy.holdSteps = hold;
    return copy;
  }

  /** Sets how long logging in may take, waiting for a full or busy server, and then entering: 30 s each by default. */
  public Config timeout(Duration limit) {
    if (limit.isNegative() || limit.isZero() || limit.compareTo(MAX_TIMEOUT) > 0) {
      throw new IllegalArgumentException("the timeout must be above 0 and at most a day, not " + limit);
    }
    Config copy = copy();
    copy.timeout = limit;
    return copy;
  }

  private Config copy() {
    Config copy = new Config(credentials);
    copy.character = character;
    copy.servers = servers;
    copy.authorities = authorities;
    copy.register = register;
    copy.holdSteps = holdSteps;
    copy.adaptivePlayout = adaptivePlayout;
    copy.playoutDelay = playoutDelay;
    copy.timeout = timeout;
    return copy;
  }

  /** A URL without a port means 443, as anywhere else; a bare host means the login's usual port. */
  private static URI address(String text) {
    if (text.contains("@")) {
      throw new IllegalArgumentException("the server's address holds an @: give the name and password apart from it");
    }
    boolean bare = !text.contains("://");
    boolean bareIpv6 = bare && !text.startsWith("[") && text.indexOf(':') != text.lastIndexOf(':');
    String advice = "a server's address is host, host:port or https://host:port, not \"" + text + "\"";
    try {
      URI uri = new URI(bare ? "https://" + (bareIpv6 ? "[" + text + "]" : text) : text);
      if (!"https".equalsIgnoreCase(uri.getScheme()) || uri.getHost() == null || uri.getPort() > 0xffff) {
        throw new IllegalArgumentException(advice);
      }
      int port = bare && uri.getPort() < 0 ? LOGIN_PORT : uri.getPort();
      return new URI("https", null, uri.getHost(), port, uri.getPath().replaceAll("/+$", ""), null, null);
    } catch (URISyntaxException e) {
      throw new IllegalArgumentException(advice, e);
    }
  }
}
