package superserver.client;

import static superserver.client.Runner.check;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import superserver.client.Happening.Verdict;

/** The real server on real sockets, as loopback_test.go starts it. */
final class Loopback {
  /** Only a failing check waits this long. */
  static final Duration PATIENCE = Duration.ofMinutes(1);

  private final Map<?, ?> facts;

  Loopback(String condition) {
    facts = (Map<?, ?>) Runner.ask("serve", "", condition);
  }

  String get(String fact) {
    return (String) facts.get(fact);
  }

  Config aim(Config config) throws IOException {
    return config.server(get("login")).caFile(Path.of(get("both"))).timeout(PATIENCE);
  }

  Config as(String name) throws IOException {
    return aim(Config.password(name, "correct horse")).register(true);
  }

  static <T> T await(Client client, Class<T> type, Predicate<T> test) throws ClientException, InterruptedException {
    while (true) {
      Happening next = client.next(PATIENCE);
      check(next != null, "no " + type.getSimpleName() + " came");
      if (type.isInstance(next) && test.test(type.cast(next))) {
        return type.cast(next);
      }
    }
  }

  static <T> T await(Client client, Class<T> type) throws ClientException, InterruptedException {
    return await(client, type, any -> true);
  }

  static Verdict verdict(Ticket ticket) throws Exception {
    return ticket.verdict().get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
  }

  static void eventually(BooleanSupplier holds) throws InterruptedException {
    long start = System.nanoTime();
    while (!holds.getAsBoolean()) {
      check(System.nanoTime() - start < PATIENCE.toNanos(), "it never happened");
      Thread.sleep(5);
    }
  }
}
