package superserver.client;

import static superserver.client.Runner.ask;
import static superserver.client.Runner.check;
import static superserver.client.Runner.equal;
import static superserver.client.Runner.fails;
import static superserver.client.transport.Time.MS;
import static superserver.client.transport.Time.SECOND;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import superserver.client.ClientException.Kind;
import superserver.client.Happening.Closed;
import superserver.client.Happening.Notice;
import superserver.client.Simulation.Actor;

/** A network that fails, in fake time. */
final class TroubleChecks {
  private final Simulation sim = new Simulation();

  public void roamingKeepsTheSessionAndSoonHasAFeed() throws Exception {
    Actor ana = sim.join("ana");
    int notes = 0;
    for (String change : List.of("rebind", "new NAT", "move")) {
      sim.run(3 * SECOND);
      ana.suffer(change);
      long start = sim.now;
      ana.play("notes", Map.of("from", ++notes, "to", notes));
      equal(ana.nth(Notice.class, notes).data(), String.valueOf(notes));
      check(sim.now - start < 3 * SECOND, change + " took " + (sim.now - start));
      sim.run(2 * SECOND);
      equal(ana.player.stats().feeds(), (long) notes);
    }
    equal(ana.all(Closed.class), List.of());
  }

  public void theFeedStandsInForUdpUntilThatIsBack() throws Exception {
    Actor ana = sim.join("ana");
    ana.suffer("block UDP");
    equal(ana.walk(20, 2.5), "");
    sim.run(12 * SECOND);
    check(ana.player.stats().tunnelled(), ana.player.stats());
    equal(ana.play("count", Map.of()), "1");
    ana.suffer("unblock UDP");
    check(sim.until(() -> !ana.player.stats().tunnelled()) < 2 * SECOND, "UDP was not taken up");
    ana.suffer("kill feed");
    equal(ana.play("count", Map.of()), "2");
  }

  public void largeEventsAndRepliesCrossAPathThatDropsLargeDatagrams() throws Exception {
    Actor ana = sim.join("ana");
    ask("limit UDP", "ana", "", 500, 0);
    ana.player.walk(30, 2.5);
    echoLarge(ana, 4 * SECOND);
    sim.run(25 * SECOND);
    echoLarge(ana, 200 * MS);
    check(sim.until(() -> !ana.player.stats().tunnelled()) < 7 * SECOND, "UDP was not tried again");

    ask("limit UDP", "ana", "", 0, 1100);
    echoLarge(ana, 4 * SECOND);
    sim.run(55 * SECOND);
    echoLarge(ana, 200 * MS);
    check(sim.until(() -> !ana.player.stats().tunnelled()) < 7 * SECOND, "the second stay did not end");
  }

  public void verdictsThatTrickleThroughANarrowPathDoNotHideIt() throws Exception {
    Actor ana = sim.join("ana");
    ask("limit UDP", "ana", "", 0, 1100);
    for (int i = 0; i < 300; i++) {
      ana.send("echo", Map.of("text", "x".repeat(100)));
    }
    long took = sim.until(() -> ana.player.stats().openEvents() == 0);
    check(took < 4 * SECOND, took);
  }

  public void aLongWalkOnALossyLinkStaysOnUdp() throws Exception {
    Actor ana = sim.join("ana", 0.1, config -> config);
    var walk = ana.player.walk(38, 2.5);
    sim.until(() -> walk.isDone() || ana.player.stats().tunnelled());
    check(walk.isDone(), ana.player.stats());
  }

  private void echoLarge(Actor actor, long limit) throws ClientException {
    long start = sim.now;
    check(actor.play("echo", Map.of("text", "x".repeat(1120))).length() > 1120, "the reply is short");
    check(sim.now - start < limit, "it took " + (sim.now - start));
  }

  public void aWalkOutlivesAnOutage() throws Exception {
    Actor ana = sim.join("ana");
    var walk = ana.player.walk(38, 2.5);
    sim.run(500 * MS);
    ana.suffer("outage");
    sim.run(6 * SECOND);
    ana.suffer("mend");
    sim.until(walk::isDone);
    equal(walk.join(), "");
  }

  public void aServerThatForgotTheSessionIsBelievedAfterTwoSeconds() throws Exception {
    Actor ana = sim.join("ana");
    ana.suffer("block UDP");
    ana.suffer("kill feed");
    ana.suffer("restart");
    ana.suffer("unblock UDP");
    sim.run(MS);
    ana.session.feedLost(sim.now);
    long took = sim.until(ana.player::betweenSessions);
    check(took > 2 * SECOND && took < 3 * SECOND, took);
    equal(ana.nth(Closed.class, 1), new Closed("refused", "the server no longer knows the session", false));
  }

  public void aForgedRefusalOrFrameCostsOnlyTheConnection() throws Exception {
    Actor ana = sim.join("ana");
    ana.session.receiveFeed(sim.now, ByteBuffer.wrap(new byte[] {1, 4, 0, 1, 0}));
    check(!ana.player.stats().feedAttached(), "a frame without a seal was taken");
    ana.session.flush(sim.now + SECOND / 4);
    ByteBuffer forged = ByteBuffer.allocate(24).putInt(0, 0x01010010).putInt(20, 0x01030000);
    ana.session.receiveFeed(sim.now, forged);
    check(sim.until(() -> ana.player.stats().feedAttached()) > 2 * SECOND, "the refusal was not seen");
    equal(ana.all(Closed.class), List.of());
  }

  public void aKickComesAfterTheLastNotice() throws Exception {
    Actor ana = sim.join("ana");
    ana.send("kick", Map.of());
    equal(ana.nth(Closed.class, 1), new Closed("kicked", "Out.", true));
    equal(ana.nth(Notice.class, 1).name(), "farewell");
    check(fails(Kind.CLOSED, () -> ana.player.walk(1, 1)).contains("kicked: Out."), "no cause");
  }
}
