package superserver.client;

import static superserver.client.Runner.ask;
import static superserver.client.Runner.check;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import superserver.client.Happening.Verdict;
import superserver.client.transport.Peer;
import superserver.client.transport.Session;
import superserver.client.transport.Sockets;
import superserver.client.transport.Time;

/** Plays on the real server in fake time, by the sockets and the clock of simulation_test.go. */
final class Simulation {
  static final long FRAME = 20 * Time.MS;

  long now;
  private final Map<String, Actor> actors = new LinkedHashMap<>();
  private final Random random = new Random(1);

  /** Joins at a round trip of 120 ms, with 20 ms of jitter each way. */
  Actor join(String name, double loss, UnaryOperator<Config> settings) throws IOException, InterruptedException {
    Actor actor = new Actor(name, new Player(settings.apply(Config.token(""))));
    actors.put(name, actor);
    ask("conditions", name, "", 60 * Time.MS, 20 * Time.MS, loss);
    Map<String, ?> account = Map.of("name", name, "password", "correct horse");
    ask("/v1/register", name, Json.write(account));
    actor.player.enter(now);
    actor.login(account);
    return actor;
  }

  Actor join(String name) throws IOException, InterruptedException {
    return join(name, 0, config -> config);
  }

  void run(long duration) {
    long end = now + duration;
    while (now < end) {
      turn(end);
    }
  }

  /** Returns how long it took. */
  long until(BooleanSupplier holds) {
    long start = now;
    while (!holds.getAsBoolean()) {
      check(now - start < 30 * Time.SECOND, "it never happened");
      turn(now + FRAME);
    }
    return now - start;
  }

  private void turn(long limit) {
    long next = limit;
    for (Actor actor : actors.values()) {
      next = Math.min(next, actor.advance());
    }
    Map<?, ?> woken = (Map<?, ?>) ask("sleep", "", "", next);
    now = (Long) woken.get("now");
    for (Object item : (List<?>) woken.get("arrived")) {
      Map<?, ?> arrival = (Map<?, ?>) item;
      byte[] bytes = HexFormat.of().parseHex((String) arrival.get("Bytes"));
      actors.get(arrival.get("Who")).receive((Long) arrival.get("Feed"), bytes);
    }
    actors.values().forEach(Actor::advance);
  }

  /** A player, and the machine that they play on. */
  final class Actor implements Sockets {
    final Player player;
    final List<Happening> seen = new ArrayList<>();
    Session session;
    int wakes;
    private final String name;
    private long feed;
    private long due;

    Actor(String name, Player player) {
      this.name = name;
      this.player = player;
    }

    void login(Map<String, ?> body) throws IOException, InterruptedException {
      Grant grant = Grant.of(Json.object(Json.write(ask("/v1/login", name, Json.write(body)))));
      turn(now);
      session = player.begin(now, grant, random, this);
      until(player::inWorld);
    }

    /** Does something to this machine's network. */
    void suffer(String what) {
      ask(what, name, "");
    }

    Ticket send(String event, Map<String, ?> arguments) throws ClientException {
      return player.send(Peer.ORDERED, Event.game(event, arguments));
    }

    Verdict await(Ticket ticket) {
      until(() -> all(Verdict.class).stream().anyMatch(verdict -> verdict.ref() == ticket.ref()));
      return ticket.verdict().join();
    }

    /** Sends an event that must be accepted, and returns the reply. */
    String play(String event, Map<String, ?> arguments) throws ClientException {
      Verdict verdict = await(send(event, arguments));
      check(verdict.accepted(), verdict);
      return verdict.reply();
    }

    /** Returns why the walk ended short, or nothing. */
    String walk(double x, double y) throws ClientException {
      var outcome = player.walk(x, y);
      until(outcome::isDone);
      return outcome.join();
    }

    <T> List<T> all(Class<T> type) {
      return seen.stream().filter(type::isInstance).map(type::cast).toList();
    }

    /** Waits until there have been so many of a type, and returns the last of those. */
    <T> T nth(Class<T> type, int count) {
      until(() -> all(type).size() >= count);
      return all(type).get(count - 1);
    }

    private long advance() {
      wakes += now >= due ? 1 : 0;
      due = player.betweenSessions() ? Time.NEVER : player.advance(now);
      for (Happening h = player.playout.poll(now); h != null; h = player.playout.poll(now)) {
        seen.add(h);
      }
      return due;
    }

    private void receive(long from, byte[] bytes) {
      if (from == 0) {
        session.receiveUdp(now, bytes);
      } else if (from == feed && bytes.length == 0) {
        session.feedLost(now);
      } else if (from == feed) {
        session.receiveFeed(now, ByteBuffer.wrap(bytes));
      }
    }

    @Override
    public void sendUdp(byte[] datagram) {
      ask("send", name, HexFormat.of().formatHex(datagram));
    }

    @Override
    public boolean openFeed() {
      ask("open", name, "", ++feed);
      return true;
    }

    @Override
    public boolean feedHasRoom() {
      return true;
    }

    @Override
    public void writeFeed(byte[] frame) {
      ask("write", name, HexFormat.of().formatHex(frame));
    }

    @Override
    public void closeFeed() {
      feed++;
      suffer("close");
    }
  }
}
