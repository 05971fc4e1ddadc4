import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import superserver.client.Client;
import superserver.client.Config;
import superserver.client.Happening;
import superserver.client.Position;

/** Meets what is newer than the first release, and prints what happens. Its arguments are those of {@link Play}. */
public class Newer {
  public static void main(String[] args) throws Exception {
    Config config = Config.password("ana", "correct horse").register(true).server(args[0]).caFile(Path.of(args[1]));
    try (Client client = Client.connect(config.timeout(Play.PATIENCE))) {
      Play.await(client, Happening.Welcome.class);
      client.send("trap", Map.of()).verdict().get();
      until(client, () -> client.position().x() == 6.5 && client.self().speed() == 0);
      client.send("release", Map.of()).verdict().get();
      until(client, () -> client.self().speed() > 0);
      System.out.println("into a new wall: " + client.step(new Position(7.1, 2.5), true).verdict().get().reason());
      System.out.println("into the open door: " + client.step(new Position(5.9, 2.5), true).verdict().get().accepted());

      client.send("cave", Map.of());
      System.out.println("in " + Play.await(client, Happening.Welcome.class).zone().replaceAll("[0-9]", ""));
      awaitCombinedSteps(client);
      client.send("herd", Map.of());
      until(client, () -> client.world().entities().stream().filter(e -> e.position().x() == 5 && e.position().y() == 5).count() == 200);
      System.out.println("every goat is home");
      client.send("back", Map.of());
      System.out.println("in " + Play.await(client, Happening.Welcome.class).zone());
      client.walkTo(3.5, 2.5); // through the door, which this client sees open only in a new snapshot
      System.out.println("walked to " + client.position().x());
      client.logoff();
      System.out.println("sessions: " + client.stats().sessions());
    }
  }

  /** A goat walks a fifth of a tile in a tick, so a longer move shows that the feed is thinned. */
  private static void awaitCombinedSteps(Client client) throws Exception {
    Map<Long, Position> seen = new HashMap<>();
    while (true) {
      Happening.Move move = Play.await(client, Happening.Move.class);
      Position before = seen.put(move.id(), move.position());
      if (before != null && Math.abs(before.x() - move.position().x()) > 2) {
        return;
      }
    }
  }

  /** Plays happenings until a condition holds. The test's own patience bounds it. */
  private static void until(Client client, BooleanSupplier holds) throws Exception {
    while (!holds.getAsBoolean()) {
      client.next(Duration.ofMillis(50));
    }
  }
}
