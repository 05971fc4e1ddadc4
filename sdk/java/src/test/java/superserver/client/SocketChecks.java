package superserver.client;

import static superserver.client.Driver.ask;
import static superserver.client.Driver.at;
import static superserver.client.Driver.check;
import static superserver.client.Driver.equal;
import static superserver.client.Driver.fails;
import static superserver.client.Loopback.await;
import static superserver.client.Loopback.eventually;
import static superserver.client.Loopback.verdict;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.FutureTask;
import superserver.client.ClientException.Kind;
import superserver.client.Happening.Cast;
import superserver.client.Happening.Closed;
import superserver.client.Happening.Emit;
import superserver.client.Happening.Enter;
import superserver.client.Happening.Move;
import superserver.client.Happening.Notice;
import superserver.client.Happening.Prompt;
import superserver.client.Happening.Talk;
import superserver.client.Happening.Welcome;
import superserver.client.transport.Session;

/** The public API, with its thread and sockets. */
final class SocketChecks {
  public void meetsAGoPlayer() throws Exception {
    meet(new Loopback(""));
  }

  public void meetsAGoPlayerThroughALossyRelay() throws Exception {
    meet(new Loopback("lossy"));
    check((Long) ask("dropped") > 0, "the relay lost nothing");
  }

  private static void meet(Loopback server) throws Exception {
    ask("join", "gus", "");
    try (Client ana = Client.connect(server.as("ana"))) {
      long gus = await(ana, Enter.class, enter -> "gus".equals(enter.entity().name())).entity().id();
      ana.walkTo(4.25, 3.125);
      equal(ask("see stop", "ana", "", 4.25, 3.125), true);
      ana.talk("żółw 🐢");
      equal(ask("hear", "ana", ""), "żółw 🐢");
      ask("walk", "", "", 1.5, 1.25);
      equal(ask("talk", "", "你好"), true);
      at(await(ana, Move.class, Move::stop).position(), 1.5, 1.25);
      equal(await(ana, Talk.class, talk -> talk.id() == gus), new Talk(gus, "gus", "你好"));
      eventually(() -> ana.entity(gus).equals(ana.newest().named("gus")));
      Map<String, Object> large = Map.of("text", "x".repeat(20_000));
      Ticket last = ana.send("echo", large);
      ana.logoff();
      equal(Json.object(verdict(last).reply()), large);
      ask("see leave", "ana", "");
    }
  }

  public void everyKindOfEventArrives() throws Exception {
    try (Client ana = Client.login(new Loopback("").as("ana"))) {
      fails(Kind.NOT_IN_WORLD, () -> ana.talk("early"));
      equal(ana.next(Duration.ofMillis(1)), null);
      ana.enter();
      long brom = ana.world().named("Brom").orElseThrow().id();
      ana.cast("fire", brom);
      equal(await(ana, Cast.class), new Cast(ana.self().id(), "ana", "fire", brom, null));
      ana.castAt("ice", new Position(1, 2, 3, 90));
      equal(await(ana, Cast.class).point(), new Position(1, 2, 3, 90));
      equal(verdict(ana.sendUnordered("refuse", Map.of())).detail(), "Not now.");
      ana.sendOnly("wave", Map.of());
      equal(await(ana, Emit.class).name(), "wave");
      ana.interact(brom);
      Prompt prompt = await(ana, Prompt.class);
      equal(ana.prompt(), Optional.of(prompt));
      ana.answer(prompt.id(), 1);
      equal(await(ana, Notice.class).data(), "\"Yes\"");
      at(verdict(ana.step(new Position(2.5, 5.5), true)).position(), 2.5, 5.5);
      check(fails(Kind.STOPPED, () -> ana.walkTo(2.5, 8)).contains("wall"), "no cause");
      ana.walkToward(30, 2);
      ana.halt();
      eventually(() -> !ana.walking());
      check(ana.position().x() < 29 && ana.serverTime().isPresent(), "not halted, or without a clock");
    }
  }

  public void wallsBlockWhatTheyBlockInGo() throws Exception {
    try (Client ana = Client.connect(new Loopback("").as("ana"))) {
      ask("join", "gus", "");
      Walls walls = ana.world().walls();
      Random random = new Random(1);
      double[] ends = new double[40_000];
      for (int i = 0; i < ends.length; i += 4) {
        double grid = new double[] {1, 2, 1000}[random.nextInt(3)];
        do {
          ends[i] = Math.floor(random.nextDouble(3, 37) * grid) / grid;
          ends[i + 1] = Math.floor(random.nextDouble(5, 14) * grid) / grid;
        } while (walls.at((int) ends[i], (int) ends[i + 1]));
        ends[i + 2] = ends[i] + Math.rint(random.nextDouble(-2, 2) * grid) / grid;
        ends[i + 3] = ends[i + 1] + Math.rint(random.nextDouble(-2, 2) * grid) / grid;
      }
      List<?> blocked = (List<?>) ask("blocks", "", "", ends);
      check(blocked.contains(true) && blocked.contains(false), "the steps are all alike");
      for (int i = 0; i < ends.length; i += 4) {
        Position from = new Position(ends[i], ends[i + 1]);
        Position to = new Position(ends[i + 2], ends[i + 3]);
        check(blocked.get(i / 4).equals(walls.blocks(from, to)), from + " to " + to + ": " + blocked.get(i / 4));
      }
    }
  }

  public void playsWithoutUdp() throws Exception {
    try (Client ana = Client.connect(new Loopback("no UDP").as("ana"))) {
      ana.walkTo(3.5, 2.5);
      check(ana.stats().tunnelled(), ana.stats());
      ana.logoff();
    }
  }

  public void resumesACutFeed() throws Exception {
    try (Client ana = Client.connect(new Loopback("cuttable").as("ana"))) {
      for (int n = 1; n <= 2; n++) {
        ask("cut feeds");
        ana.send("notes", Map.of("from", n, "to", n));
        equal(await(ana, Notice.class).data(), String.valueOf(n));
      }
      equal(List.of(ana.stats().feeds(), ana.stats().sessions()), List.of(3L, 1L));
    }
  }

  public void returnsByTokenAfterARestart() throws Exception {
    Loopback server = new Loopback("");
    String addresses = server.get("faulty") + "/502/page," + server.get("login");
    try (Client ana = Client.connect(server.as("ana").server(addresses))) {
      equal(verdict(ana.send("count", Map.of())).reply(), "1");
      ask("stop");
      Closed closed = await(ana, Closed.class);
      check("restart".equals(closed.reason()) && !closed.isFinal(), closed);
      eventually(() -> ana.stats().loginError().isPresent());
      ask("start");
      await(ana, Welcome.class);
      equal(verdict(ana.send("count", Map.of())).reply(), "2");
      equal(ana.stats().loginError(), Optional.empty());
    }
  }

  public void staysOutOnceItsTokenIsRevoked() throws Exception {
    try (Client ana = Client.connect(new Loopback("").as("ana"))) {
      ask("stop");
      ask("ban", "ana", "gold selling");
      ask("start");
      Closed last = await(ana, Closed.class, Closed::isFinal);
      equal(last, new Closed("banned", "gold selling", true));
      equal(fails(Kind.CLOSED, () -> ana.next(Loopback.PATIENCE)), "the client is closed (banned: gold selling)");
    }
  }

  public void staysOutIfItWasKickedOrReplacedWhileCutOff() throws Exception {
    Loopback server = new Loopback("lossy");
    try (Client ana = Client.connect(server.as("ana")); Client ben = Client.connect(server.as("ben"))) {
      ask("cut off");
      ask("kick", "ben", "spam");
      ask("log in by token", "", ana.token());
      equal(await(ana, Closed.class).reason(), "timeout");
      equal(await(ana, Closed.class), new Closed("replaced", "", true));
      equal(await(ben, Closed.class).reason(), "timeout");
      equal(await(ben, Closed.class), new Closed("kicked", "spam", true));
    }
  }

  public void closingBetweenSessionsLeavesNoThread() throws Exception {
    Client ana = Client.connect(new Loopback("").as("ana"));
    ask("stop");
    await(ana, Closed.class);
    ana.close();
    ana.close();
    equal(ana.poll(), new Closed("logoff", "", true));
    check(ana.isClosed(), "it is open");
    eventually(() -> Thread.getAllStackTraces().keySet().stream().noneMatch(t -> t.getName().startsWith("supers")));
  }

  public void anInterruptHaltsAWalkButLetsCloseDeliver() throws Exception {
    Client ana = Client.connect(new Loopback("").as("ana"));
    Thread.currentThread().interrupt();
    Driver.thrown(InterruptedException.class, () -> ana.walkTo(39, 2.5));
    eventually(() -> !ana.walking());
    check(ana.position().x() < 38, "the walk went on");
    Ticket last = ana.send("count", Map.of());
    Thread.currentThread().interrupt();
    ana.close();
    check(Thread.interrupted(), "the interrupt is lost");
    check(ana.isClosed() && last.verdict().isDone(), "close did not wait");
    equal(verdict(last).reply(), "1");
  }

  public void aFrameThatTheSocketTakesInPiecesArrivesWhole() throws Exception {
    byte[] frame = new byte[16 << 20];
    new Random(1).nextBytes(frame);
    try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Selector selector = Selector.open()) {
      InetSocketAddress address = (InetSocketAddress) listener.getLocalSocketAddress();
      Grant grant = new Grant(1, new byte[16], "", address, address, 1, 1);
      try (Channels channels = new Channels(selector, grant); Socket far = accepted(channels, listener)) {
        Session session = new Player(Config.token("")).begin(0, grant, new Random(1), channels);
        channels.pump(0, session);
        channels.writeFeed(frame);
        check(!channels.feedHasRoom(), "the socket took it all at once");
        FutureTask<byte[]> read = new FutureTask<>(() -> far.getInputStream().readNBytes(frame.length));
        new Thread(read).start();
        while (!channels.feedHasRoom()) {
          selector.selectedKeys().clear();
          check(selector.select(Loopback.PATIENCE.toMillis()) > 0, "nothing waits for room");
          channels.pump(0, session);
        }
        check(Arrays.equals(read.get(), frame), "other bytes arrived");
      }
    }
  }

  private static Socket accepted(Channels channels, ServerSocket listener) throws IOException {
    check(channels.openFeed(), "no feed");
    return listener.accept();
  }
}
