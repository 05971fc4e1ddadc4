package superserver.conformance;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import superserver.client.Accounts;
import superserver.client.Client;
import superserver.client.ClientException;
import superserver.client.Config;
import superserver.client.Json;
import superserver.client.Position;
import superserver.client.Ticket;
import superserver.client.Walls;

/** Does what the conformance suite tells it, as sdk/conformance/README.md describes. Its argument is the CA's file. */
public final class Driver {
  private final Path ca;
  private final Map<String, Client> clients = new ConcurrentHashMap<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();

  /** The part of a command that waits. It runs beside the commands that follow. */
  private interface Wait {
    void run() throws Exception;
  }

  /** A wait that has a result. */
  private interface Call {
    Object run() throws Exception;
  }

  /** A command's fields, where one that is left out is 0, false or empty. */
  private record Fields(Map<?, ?> all) {
    String text(String name) {
      return all.get(name) instanceof String text ? text : "";
    }

    double number(String name) {
      return all.get(name) instanceof Number number ? number.doubleValue() : 0;
    }

    long whole(String name) {
      return (long) number(name);
    }

    boolean flag(String name) {
      return Boolean.TRUE.equals(all.get(name));
    }

    List<?> list(String name) {
      return all.get(name) instanceof List<?> list ? list : List.of();
    }

    Position position() {
      Fields p = new Fields((Map<?, ?>) all.get("position"));
      return new Position(p.number("x"), p.number("y"), p.number("z"), p.number("facing"));
    }

    @SuppressWarnings("unchecked")
    Map<String, ?> args() {
      return (Map<String, ?>) all.get("args");
    }
  }

  private Driver(Path ca) {
    this.ca = ca;
  }

  public static void main(String[] args) throws IOException {
    Driver driver = new Driver(Path.of(args[0]));
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      Fields command = new Fields(Json.object(line));
      driver.answer(command.whole("id"), () -> driver.begin(command));
    }
    driver.threads.shutdownNow();
  }

  private static void write(Map<String, Object> line) {
    System.out.writeBytes((Json.write(line) + "\n").getBytes(StandardCharsets.UTF_8));
    System.out.flush();
  }

  private void answer(long id, Callable<Object> work) {
    Map<String, Object> line = new HashMap<>(Map.of("id", id));
    try {
      Object result = work.call();
      if (result instanceof Ticket ticket) {
        ticket.verdict().thenAccept(verdict -> answer(id, () -> verdict));
        return;
      }
      if (result instanceof Wait wait) {
        threads.execute(() -> answer(id, () -> finish(wait)));
        return;
      }
      if (result instanceof Call call) {
        threads.execute(() -> answer(id, call::run));
        return;
      }
      line.put("result", Plain.of(result));
    } catch (Exception e) {
      line.putAll(Map.of("error", kind(e), "message", e instanceof ClientException ? e.getMessage() : e.toString()));
    }
    write(line);
  }

  private static Object finish(Wait wait) throws Exception {
    wait.run();
    return null;
  }

  private static String kind(Exception e) {
    return e instanceof ClientException known ? known.kind().name().toLowerCase(Locale.ROOT) : "other";
  }

  /** Returns the result, or a ticket or a wait that leads to it. */
  private Object begin(Fields c) throws Exception {
    Client client = clients.get(c.text("client"));
    return switch (c.text("do")) {
      case "login", "connect" -> (Wait) () -> logIn(c);
      case "new_guest_secret" -> Accounts.newGuestSecret();
      case "list_characters" -> (Call) () -> Accounts.listCharacters(config(c));
      case "create_character" -> (Call) () -> Accounts.createCharacter(config(c), c.text("text"), c.args());
      case "delete_character" -> (Wait) () -> Accounts.deleteCharacter(config(c), c.text("text"));
      case "change_password" -> (Call) () -> Accounts.changePassword(config(c), c.text("text"));
      case "delete_account" -> (Wait) () -> Accounts.deleteAccount(config(c));
      case "enter" -> (Wait) client::enter;
      case "state" -> state(client);
      case "entity" -> client.entity(c.whole("target")).orElse(null);
      case "blocks" -> blocks(client.world().walls(), c.list("steps"));
      case "walk_to" -> (Wait) () -> client.walkTo(c.position().x(), c.position().y());
      case "walk_toward" -> finish(() -> client.walkToward(c.position().x(), c.position().y()));
      case "halt" -> finish(client::halt);
      case "step" -> client.step(c.position(), c.flag("stop"));
      case "talk" -> client.talk(c.text("text"));
      case "cast" -> c.all.get("position") == null ? client.cast(c.text("spell"), c.whole("target"))
          : client.castAt(c.text("spell"), c.position());
      case "interact" -> client.interact(c.whole("target"));
      case "answer" -> client.answer(c.whole("prompt"), (int) c.whole("choice"));
      case "send" -> client.send(c.text("name"), c.args());
      case "send_unordered" -> client.sendUnordered(c.text("name"), c.args());
      case "send_only" -> finish(() -> client.sendOnly(c.text("name"), c.args()));
      case "logoff" -> (Wait) client::logoff;
      case "close" -> (Wait) client::close;
      default -> throw new IllegalArgumentException("there is no command " + c.text("do"));
    };
  }

  private Config config(Fields c) throws IOException {
    Config who = !c.text("guest").isEmpty() ? Config.guest(c.text("name"), c.text("guest"))
        : c.text("token").isEmpty() ? Config.password(c.text("name"), c.text("password"))
        : Config.token(c.text("token"));
    return who.server(String.join(",", c.list("servers").stream().map(String::valueOf).toList())).caFile(ca)
        .character(c.text("character")).register(c.flag("register")).holdSteps(c.flag("hold_steps"))
        .playoutDelay(Duration.ofMillis(c.whole("delay_ms"))).timeout(Duration.ofMillis(c.whole("timeout_ms")));
  }

  private void logIn(Fields c) throws ClientException, InterruptedException, IOException {
    Config config = config(c);
    Client client = "connect".equals(c.text("do")) ? Client.connect(config) : Client.login(config);
    clients.put(c.text("client"), client);
    threads.execute(() -> report(c.text("client"), client));
  }

  private static void report(String name, Client client) {
    try {
      while (true) {
        write(Map.of("client", name, "happening", Plain.of(client.next(Duration.ofDays(1)))));
      }
    } catch (ClientException | InterruptedException ignored) {
      // The last happening has been taken, or the driver is ending.
    }
  }

  private static List<Boolean> blocks(Walls walls, List<?> steps) {
    return steps.stream().map(step -> ((List<?>) step).stream().mapToDouble(n -> ((Number) n).doubleValue()).toArray())
        .map(n -> walls.blocks(new Position(n[0], n[1]), new Position(n[2], n[3]))).toList();
  }

  private static Map<String, Object> state(Client client) {
    var stats = client.stats();
    Map<String, Object> state = new HashMap<>(Map.of("world", client.world(), "newest", client.newest(),
        "position", client.position(), "walking", client.walking(), "token", client.token(),
        "in_world", stats.inWorld(), "closed", client.isClosed(), "open_events", stats.openEvents(),
        "sessions", stats.sessions(), "feeds", stats.feeds()));
    state.put("character", client.character());
    client.prompt().ifPresent(prompt -> state.put("prompt", prompt));
    client.serverTime().ifPresent(time -> state.put("server_time_ms", time.toEpochMilli()));
    stats.loginError().ifPresent(error -> state.put("login_error", kind(error)));
    return state;
  }
}
