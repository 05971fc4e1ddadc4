package superserver.client;

import static superserver.client.Runner.ask;
import static superserver.client.Runner.check;
import static superserver.client.Runner.equal;
import static superserver.client.Runner.fails;
import static superserver.client.Runner.thrown;

import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.HttpsURLConnection;
import superserver.client.ClientException.Kind;

/** The ways in which a login ends that the conformance suite does not show. */
final class LoginChecks {
  private static String refused(Kind kind, Config config) {
    return fails(kind, () -> Client.connect(config).close());
  }

  public void theReasonForABanIsItsFieldOrAnOlderServersMessage() {
    for (Map<String, Object> body : List.<Map<String, Object>>of(
        Map.of("error", "banned", "message", "other words", "reason", "gold"),
        Map.of("error", "banned", "message", "the account is banned: gold"))) {
      equal(Refusal.of(URI.create("https://game.test"), new Https.Answer(403, body, 0)).getMessage(), "gold");
    }
  }

  public void anOldAccountIsTriedWhateverTheServerHasAgainstANewOne() throws Exception {
    Loopback server = new Loopback("");
    refused(Kind.BANNED, server.as("ana").server(server.get("faulty") + "/throttled/403/banned"));
    refused(Kind.BUSY, server.as("ana").server(server.get("faulty") + "/throttled/401/wrong_credentials"));
  }

  /** A switch with no default, compiled against the first release, throws at a kind that it lacks. */
  public void aMalformedLoginKeepsItsReleasedKindUnlessItIsAGuests() throws Exception {
    Loopback server = new Loopback("");
    for (String refusal : List.of("/400/bad_request", "/413/too_large")) {
      String faulty = server.get("faulty") + refusal;
      Path ca = Path.of(server.get("both"));
      refused(Kind.WRONG_PROTOCOL, server.as("ana").server(faulty));
      refused(Kind.WRONG_PROTOCOL, Config.token("any").caFile(ca).server(faulty));
      refused(Kind.BAD_REQUEST, Config.guest("Gus", "short").caFile(ca).server(faulty));
    }
  }

  public void certificatesAreAlwaysChecked() throws Exception {
    Loopback server = new Loopback("");
    HttpsURLConnection.setDefaultHostnameVerifier((host, session) -> true);
    Config config = server.as("ana");
    check(refused(Kind.UNTRUSTED, config.cas(List.of())).contains("ca.pem"), "no advice");
    refused(Kind.UNTRUSTED, config.server(server.get("faulty")).caFile(Path.of(server.get("ca"))));
    String otherHost = server.get("faulty").replace("127.0.0.1", "localhost") + "/403/banned";
    check(refused(Kind.UNTRUSTED, config.server(otherHost)).contains("another host"), "no cause");
  }

  public void whatIsNoWorkingServer() throws Exception {
    Loopback server = new Loopback("");
    Config config = server.as("ana");
    Map.of("/400/wrong_protocol", Kind.WRONG_PROTOCOL, "/404/page", Kind.WRONG_PROTOCOL,
        "/200/page", Kind.WRONG_PROTOCOL, "/302/page", Kind.WRONG_PROTOCOL, "/401/page", Kind.WRONG_PROTOCOL,
        "/503/full", Kind.FULL, "/502/page", Kind.UNREACHABLE, "/503/busy", Kind.BUSY,
        "/429/too_many_attempts", Kind.BUSY).forEach((path, kind) -> {
          check(!refused(kind, config.server(server.get("faulty") + path)).contains("\n"), "two lines");
        });
    refused(Kind.WRONG_PROTOCOL, config.server(server.get("admin")));
    refused(Kind.UNREACHABLE, config.server(server.get("faulty") + "/hang").timeout(Duration.ofMillis(200)));
    ask("stop");
    refused(Kind.UNREACHABLE, config);
  }

  public void failsOverPastServersThatRefuseHangOrAreBusy() throws Exception {
    Loopback stopped = new Loopback("");
    ask("stop");
    Loopback server = new Loopback("");
    String faulty = server.get("faulty");
    Config config = server.as("ana").server(String.join(", ", stopped.get("login"), faulty + "/hang",
        faulty + "/503/busy", server.get("login")));
    Random fromTheFirst = new Random() {
      private static final long serialVersionUID = 1;

      @Override
      public int nextInt(int bound) {
        return 0;
      }
    };
    check(!new Login(config, fromTheFirst).first(config).token().isEmpty(), "no token");
  }

  public void anInterruptEndsALogin() throws Exception {
    Loopback server = new Loopback("");
    Config config = server.as("ana").server(server.get("faulty") + "/hang");
    Thread.currentThread().interrupt();
    thrown(InterruptedException.class, () -> Client.login(config));
  }

  public void aRequestThatIsGivenUpIsClosed() throws Exception {
    Loopback server = new Loopback("");
    Https https = new Https(server.as("ana").authorities);
    URI hanging = URI.create(server.get("faulty") + "/hang");
    FutureTask<?> request = new FutureTask<>(() -> https.post(hanging, Map.of(), TimeUnit.HOURS.toNanos(1)));
    new Thread(request).start();
    Loopback.eventually(() -> ask("unanswered").equals(1L));
    request.cancel(true);
    Loopback.eventually(() -> ask("unanswered").equals(0L));
  }

  public void aGrantMayNameIpv6Hosts() throws Exception {
    Grant grant = Grant.of(Map.of("protocol", 1L, "session", "f".repeat(16), "key", "A".repeat(22) + "==",
        "events", "[::1]:9731", "feed", "[::1]:9732", "timeout_ms", 10_000L));
    equal(List.of(grant.session(), grant.events()), List.of(-1L, new InetSocketAddress("::1", 9731)));
  }
}
