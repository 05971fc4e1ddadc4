package superserver.client;

import static superserver.client.Loopback.await;
import static superserver.client.Loopback.eventually;
import static superserver.client.Loopback.verdict;
import static superserver.client.Runner.ask;
import static superserver.client.Runner.check;
import static superserver.client.Runner.equal;
import static superserver.client.Runner.fails;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.FutureTask;
import superserver.client.ClientException.Kind;
import superserver.client.Happening.Closed;
import superserver.client.transport.Session;

/** What is particular to Java in the public API, its thread and sockets. The conformance suite has the rest. */
final class SocketChecks {
  public void nextWaitsUntilItsLimitAndFailsAfterTheFinalClosed() throws Exception {
    try (Client ana = Client.login(new Loopback("").as("ana"))) {
      equal(ana.next(Duration.ofMillis(1)), null);
      ana.enter();
      equal(ana.world().named("Brom").orElseThrow().kind(), "smith");
      ask("stop");
      ask("ban", "ana", "gold selling");
      ask("start");
      await(ana, Closed.class, Closed::isFinal);
      equal(fails(Kind.CLOSED, () -> ana.next(Loopback.PATIENCE)), "the client is closed (banned: gold selling)");
    }
  }

  public void playsWithoutUdp() throws Exception {
    try (Client ana = Client.connect(new Loopback("no UDP").as("ana"))) {
      ana.walkTo(3.5, 2.5);
      check(ana.stats().tunnelled(), ana.stats());
      ana.logoff();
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
    Runner.thrown(InterruptedException.class, () -> ana.walkTo(39, 2.5));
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
      Grant grant = new Grant(1, new byte[16], "", address, address, 1, 1, null);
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
