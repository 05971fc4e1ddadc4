import java.nio.file.Path;
import superserver.client.Client;
import superserver.client.Config;
import superserver.client.Happening;
import superserver.client.Position;

/** Walks three tiles. Its arguments are the login's address and the server's CA file. */
public class Game {
  public static void main(String[] args) throws Exception {
    Config config = Config.password("ana", "correct horse").register(true).server(args[0]).caFile(Path.of(args[1]));
    try (Client client = Client.connect(config)) {
      Position start = client.position();
      client.walkToward(start.x() + 3, start.y());
      while (client.walking() || !client.self().position().equals(client.position())) {
        for (Happening h = client.poll(); h != null; h = client.poll()) {
          if (h instanceof Happening.Welcome welcome) {
            System.out.println("welcome to " + welcome.zone());
          } else if (h instanceof Happening.Talk talk) {
            System.out.println(talk.name() + ": " + talk.text());
          }
        }
        Thread.sleep(16); // draw client.world(): its self(), entities() and walls()
      }
      System.out.printf("walked %.0f tiles%n", client.position().distance(start));
    }
  }
}
