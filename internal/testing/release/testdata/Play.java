import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import superserver.client.Client;
import superserver.client.Config;
import superserver.client.Happening;
import superserver.client.Position;

/** Plays the test's world and prints what happens. Its arguments are the login's address and the CA file. */
public class Play {
  static final Duration PATIENCE = Duration.ofMinutes(1);

  public static void main(String[] args) throws Exception {
    Config config = Config.password("ana", "correct horse").register(true).server(args[0]).caFile(Path.of(args[1]));
    try (Client client = Client.connect(config.timeout(PATIENCE))) {
      System.out.println("in " + await(client, Happening.Welcome.class).zone());
      final long guide = await(client, Happening.Enter.class).entity().id();
      client.walkTo(3.5, 2.5);
      Position at = client.position();
      System.out.println("walked to " + at.x() + " " + at.y());

      client.talk("hello");
      Happening.Talk talk = await(client, Happening.Talk.class);
      System.out.println(talk.name() + " says " + talk.text());
      client.cast("spark", guide);
      System.out.println("cast " + await(client, Happening.Cast.class).spell());

      System.out.println("reply " + client.send("echo", Map.of("text", "hi")).verdict().get().reply());
      System.out.println("notice " + await(client, Happening.Notice.class).data());
      Happening.Verdict refused = client.send("refuse", Map.of()).verdict().get();
      System.out.println("rejected as " + refused.reason() + ": " + refused.detail());

      client.interact(guide);
      Happening.Prompt prompt = await(client, Happening.Prompt.class);
      System.out.println("asked " + prompt.text() + " " + prompt.choices());
      client.answer(prompt.id(), 2);
      System.out.println("in " + await(client, Happening.Welcome.class).zone());
      client.logoff();
    }
  }

  static <T> T await(Client client, Class<T> type) throws Exception {
    while (true) {
      Happening next = client.next(PATIENCE);
      if (next == null) {
        throw new IllegalStateException("no " + type.getSimpleName() + " came");
      }
      if (type.isInstance(next)) {
        return type.cast(next);
      }
    }
  }
}
