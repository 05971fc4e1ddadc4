package superserver.client;

import static superserver.client.Runner.at;
import static superserver.client.Runner.check;
import static superserver.client.Runner.equal;
import static superserver.client.Runner.thrown;
import static superserver.client.transport.Time.MS;
import static superserver.client.transport.Time.SECOND;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import superserver.client.Happening.Change;
import superserver.client.Happening.Enter;
import superserver.client.Happening.Gap;
import superserver.client.Happening.Move;
import superserver.client.Happening.Notice;
import superserver.client.Happening.Refresh;
import superserver.client.Happening.Talk;
import superserver.client.Happening.Verdict;

/** Parts that need no server. */
final class PartChecks {
  private final Playout playout = new Playout(new Delay(0, false), new Avatar(false, 0));

  private List<Happening> drain() {
    List<Happening> all = new ArrayList<>();
    for (Happening h = playout.poll(0); h != null; h = playout.poll(0)) {
      all.add(h);
    }
    check(all.size() <= Backlog.MAX_COUNT, all.size());
    return all;
  }

  public void aFullQueueGivesUpMovesFirst() {
    playout.hold(0, 0, new Enter(new Entity(7, "wolf", "Wolf", new Position(0, 0), 3, Map.of())), 0);
    playout.hold(0, 0, new Notice("xp", "1"), 0);
    for (int x = 1; x < Backlog.MAX_COUNT; x++) {
      playout.hold(0, 0, new Move(7, "Wolf", new Position(x, 0), false, false), 0);
    }
    List<Happening> all = drain();
    equal(all.size(), 3);
    equal(all.get(0), new Notice("xp", "1"));
    at(((Refresh) all.get(1)).entities().get(0).position(), Backlog.MAX_COUNT - 2, 0);
    at(((Move) all.get(2)).position(), Backlog.MAX_COUNT - 1, 0);
  }

  public void aFullQueueKeepsNoticesBeforeTalkAndCountsWhatItDrops() {
    for (int i = 0; i < 5000; i++) {
      playout.hold(0, 0, new Notice("xp", ""), 100);
      playout.hold(0, 0, new Talk(7, "Wolf", "woof"), 30_000);
    }
    List<Happening> all = drain();
    long talk = all.stream().filter(Talk.class::isInstance).count();
    check(talk * 30_000 <= Backlog.MAX_BYTES, talk);
    equal(all.stream().filter(Notice.class::isInstance).count(), 5000L);
    equal(all.stream().filter(Gap.class::isInstance).toList(), List.of(new Gap(0, 0, 5000 - talk)));
  }

  public void aFullQueueCountsThePropertiesThatASmallChangeHolds() {
    Entity chest = new Entity(7, "chest", "Chest", new Position(0, 0), 0, Map.of("text", "x".repeat(16_000)));
    playout.hold(0, 0, new Enter(chest), 0);
    for (int i = 0; i < 2000; i++) {
      playout.hold(0, 0, new Change(chest, Map.of()), 10);
    }
    int kept = drain().size();
    check(kept * 16_000 <= Backlog.MAX_BYTES, kept);
  }

  public void callbacksThatBlockHoldUpNeitherTheNetworkNorOtherVerdicts() throws Exception {
    int count = 2 * Runtime.getRuntime().availableProcessors() + 2;
    CountDownLatch running = new CountDownLatch(count);
    Semaphore release = new Semaphore(0);
    for (int ref = 1; ref <= count; ref++) {
      Ticket ticket = new Ticket(ref, "buy");
      ticket.verdict().cancel(true);
      ticket.verdict().thenRun(() -> {
        running.countDown();
        release.acquireUninterruptibly();
      });
      ticket.complete(new Verdict(ref, "buy", true, "", "", "", 1, new Position(0, 0)));
    }
    boolean all = running.await(Loopback.PATIENCE.toSeconds(), TimeUnit.SECONDS);
    release.release(count);
    check(all, running.getCount() + " callbacks never ran");
  }

  public void pausesAreUnderTwoSecondsAtFirstAndThenUpToEight() {
    Random random = new Random(1);
    long longest = 0;
    for (int round = 0; round < 200; round++) {
      Backoff backoff = new Backoff(0, random);
      long asked = round % 2 * 30 * SECOND;
      for (long now = 0; now < 100 * SECOND;) {
        long pause = backoff.pause(now, asked);
        check(now < 20 * SECOND ? pause < 2 * SECOND : pause > asked && pause < asked + 8 * SECOND, pause);
        longest = Math.max(longest, pause - asked);
        now += pause;
      }
    }
    check(longest > 7 * SECOND, longest);
  }

  public void onlyASteadySessionMakesTheNextLoginPrompt() {
    Backoff backoff = new Backoff(0, new Random(1));
    for (long now = 7 * SECOND; now < 30 * SECOND; now += 7 * SECOND) {
      backoff = backoff.afterSession(now, 7 * SECOND);
      equal(backoff.eager(now), now < 20 * SECOND);
    }
    check(backoff.afterSession(40 * SECOND, 9 * SECOND).eager(40 * SECOND), "a steady session counted for nothing");
  }

  public void theClockFollowsDriftAndIgnoresLateTicks() {
    Clock clock = new Clock(40 * MS, 0, 20, 0);
    long now = 0;
    for (long tick = 1; tick <= 72_000; tick++) {
      now = tick * 50_010_000;
      clock.observe(now + (tick % 3 == 0 ? 0 : 300 * MS), tick);
    }
    check(Math.abs(clock.arrival(72_000) - now) < 5 * MS, clock.arrival(72_000) - now);
  }

  public void aTrackCatchesUpAfterAnOutageWithoutSkipping() {
    Track track = new Track(new Position(0, 0, 0, 350));
    for (int step = 1; step <= 30; step++) {
      track.walk(3 * SECOND, new Position(step, 0, 0, 10), 100 * MS, step * 100 * MS, 0);
    }
    Position last = track.at(3 * SECOND);
    for (long now = 3 * SECOND; now < 4500 * MS; now += MS) {
      Position next = track.at(now);
      check(next.distance(last) < 0.2 && (next.facing() >= 350 || next.facing() <= 10), next);
      last = next;
    }
    at(last, 30, 0);
  }

  public void aConfigReadsAddressesAndNamesItsMistakes() {
    Config config = Config.token("");
    equal(config.server("a.test, b.test:1,HTTPS://c.test/game/,::1").servers.toString(),
        "[https://a.test:9733, https://b.test:1, https://c.test/game, https://[::1]:9733]");
    for (String bad : List.of("", "a.test,", "http://a.test", "a.test:99999", "a b", "ana:secret@a.test")) {
      check(!thrown(IllegalArgumentException.class, () -> config.server(bad)).getMessage().contains("secret"), bad);
    }
    thrown(IllegalArgumentException.class, () -> config.playoutDelay(Duration.ofSeconds(6)));
    check(thrown(IOException.class, () -> config.caFile(Path.of("none"))).getMessage().contains("no CA file"), "none");
    check(thrown(IOException.class, () -> config.caFile(Path.of("pom.xml"))).getMessage().contains("no PEM"), "pom");
  }
}
