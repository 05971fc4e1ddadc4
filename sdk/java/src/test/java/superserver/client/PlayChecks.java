package superserver.client;

import static superserver.client.Runner.ask;
import static superserver.client.Runner.at;
import static superserver.client.Runner.check;
import static superserver.client.Runner.equal;
import static superserver.client.transport.Time.MS;
import static superserver.client.transport.Time.SECOND;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import superserver.client.Happening.Cast;
import superserver.client.Happening.Emit;
import superserver.client.Happening.Move;
import superserver.client.Happening.Placed;
import superserver.client.Happening.Prompt;
import superserver.client.Happening.PromptEnd;
import superserver.client.Happening.Talk;
import superserver.client.Happening.Verdict;
import superserver.client.Happening.Welcome;
import superserver.client.Simulation.Actor;
import superserver.client.transport.Peer;

/** Ordinary play, in fake time. */
final class PlayChecks {
  private final Simulation sim = new Simulation();

  public void heldStepsAreConfirmedInTimeAndNothingJumps() throws Exception {
    Actor ana = sim.join("ana", 0.05, config -> config.holdSteps(true));
    Actor ben = sim.join("ben", 0.05, config -> config);
    sim.run(2 * SECOND);
    List<Position> own = new ArrayList<>();
    List<Position> watched = new ArrayList<>();
    for (int frame = 0; frame < 1500; frame++) {
      if (frame % 150 == 0) {
        ana.player.walk(frame % 300 == 0 ? 20.5 : 2.5, 2.5);
      }
      sim.run(Simulation.FRAME);
      own.add(ana.player.world(sim.now).self().position());
      watched.add(ben.player.world(sim.now).named("ana").orElseThrow().position());
    }
    List<Verdict> steps = ana.all(Verdict.class);
    long late = ana.player.stats().lateSteps();
    ask("log", "", late + " of " + steps.size() + " steps were late");
    check(steps.size() > 290 && steps.stream().allMatch(Verdict::accepted), steps);
    check(late <= steps.size() * 0.04, late + " were late");
    check(ana.player.stats().loss() > 0, "nothing was lost");
    isSmooth(own, 0.03);
    isSmooth(watched, 0.08);
  }

  /** No frame may move further than a small hurry explains, and few may stand still. */
  private static void isSmooth(List<Position> frames, double stillShare) {
    double pace = 6.0 * Simulation.FRAME / SECOND;
    double longest = 0;
    int still = 0;
    for (int i = 25; i < frames.size(); i++) {
      double moved = frames.get(i).distance(frames.get(i - 1));
      longest = Math.max(longest, moved);
      still += moved == 0 ? 1 : 0;
    }
    String figures = String.format("at most %.2f times the pace; %d frames still", longest / pace, still);
    ask("log", "", figures);
    check(longest <= 1.5 * pace && still <= stillShare * frames.size(), figures);
  }

  public void aHeldStepWaitsAndAPredictedOneDoesNot() throws Exception {
    Actor ana = sim.join("ana", 0, config -> config.holdSteps(true));
    Actor ben = sim.join("ben");
    sim.run(SECOND);
    ana.player.walk(5.5, 2.5);
    ben.player.walk(5.5, 2.5);
    sim.run(200 * MS);
    at(ana.player.world(sim.now).self().position(), 2.5, 2.5);
    check(Math.abs(ben.player.world(sim.now).self().position().x() - 3.7) < 0.001, ben.player.world(sim.now));
    check(sim.until(() -> ana.player.world(sim.now).self().position().x() > 2.5) <= 100 * MS, "held for too long");
  }

  public void othersArePlayedAtTheDelayAndInOrder() throws Exception {
    Actor ana = sim.join("ana");
    Actor ben = sim.join("ben", 0, config -> config.playoutDelay(Duration.ZERO));
    Actor cat = sim.join("cat", 0, config -> config.playoutDelay(Duration.ofSeconds(1)));
    ana.walk(5.5, 2.5);
    ana.player.send(Peer.ORDERED, Event.talk("hi"));
    ana.player.send(Peer.ORDERED, Event.castAt("fire", new Position(1, 2)));
    ana.send("wave", Map.of());
    ben.nth(Talk.class, 1);
    equal(ben.player.world(sim.now).entities(), ben.player.newest().entities());
    long lag = sim.until(() -> !cat.all(Emit.class).isEmpty());
    check(lag > 900 * MS && lag < 1150 * MS, lag);
    long id = ana.player.newest().self().id();
    equal(cat.seen.subList(cat.seen.size() - 4, cat.seen.size()),
        List.of(new Move(id, "ana", new Position(5.5, 2.5), true, false), new Talk(id, "ana", "hi"),
            new Cast(id, "ana", "fire", 0, new Position(1, 2)), new Emit(id, "wave", "3")));
  }

  public void theClockIsTheServersAndAnIdlePlayerSleeps() throws Exception {
    Actor ana = sim.join("ana");
    ana.play("wave", Map.of());
    sim.run(SECOND);
    ana.wakes = 0;
    sim.run(10 * SECOND);
    check(ana.wakes <= 12, ana.wakes + " timers in 10 s");
    long error = ana.player.serverTime(sim.now).orElseThrow().toEpochMilli() - (Long) ask("time");
    check(Math.abs(error) <= 50, error);
    check(Math.abs(ana.player.stats().roundTrip().toMillis() - 120) < 25, ana.player.stats());
  }

  public void aWalkSlidesAlongWallsAndIsNeverRejected() throws Exception {
    Actor ana = sim.join("ana");
    equal(ana.walk(4.5, 7.5), "a wall or the edge is in the way");
    check(ana.player.position().distance(new Position(4.5, 6)) < 0.03, ana.player.position());
    equal(ana.walk(14.5, 7.5), "");
    Random random = new Random(2);
    for (double speed : new double[] {0.013, 6, 40, 1000}) {
      ana.play("pace", Map.of("speed", speed));
      for (int i = 0; i < 12; i++) {
        ana.player.walk(random.nextDouble(-2, 42), random.nextDouble(4, 18));
        sim.run(random.nextLong(700 * MS));
      }
      ana.player.walker.halt("enough");
      sim.run(SECOND);
    }
    equal(ana.all(Verdict.class).stream().filter(verdict -> !verdict.accepted()).toList(), List.of());
    ana.play("pace", Map.of("speed", 0));
    sim.run(200 * MS);
    equal(ana.walk(1, 1), "the speed is 0");
  }

  public void othersSeeAHaltedPlayerStand() throws Exception {
    Actor ana = sim.join("ana");
    Actor ben = sim.join("ben");
    var walk = ana.player.walk(30, 2.5);
    sim.run(450 * MS);
    ana.player.walker.halt("enough");
    sim.until(walk::isDone);
    equal(walk.join(), "enough");
    equal(ana.player.stats().openEvents(), 0);
    sim.run(SECOND);
    Move last = ben.all(Move.class).get(ben.all(Move.class).size() - 1);
    check(last.stop(), last);
    at(last.position(), 5.5, 2.5);
  }

  public void stepsGoOnAfterARejectionWithoutAPlacement() throws Exception {
    Actor ana = sim.join("ana");
    for (int i = 1; i <= 2000; i++) {
      sim.until(() -> ana.player.stats().openEvents() < 1000);
      ana.player.step(sim.now, new Position(2.5 + i / 1000.0, 2.5), false);
    }
    sim.until(() -> ana.player.stats().openEvents() == 0);
    List<String> reasons = ana.all(Verdict.class).stream().map(Verdict::reason).toList();
    check(reasons.indexOf("rate_limited") < reasons.lastIndexOf("") && reasons.contains("rate_limited"), reasons);
    equal(ana.all(Placed.class), List.of());
    Position believed = ana.player.position();
    sim.run(SECOND);
    equal(ana.await(ana.player.step(sim.now, new Position(2.5, 6.5), true)).reason(), "blocked");
    equal(ana.player.position(), believed);
  }

  public void aPromptOpensAndEndsAsItsHappeningIsPlayed() throws Exception {
    Actor ana = sim.join("ana");
    ana.player.send(Peer.ORDERED, Event.interact(ana.player.newest().named("Brom").orElseThrow().id()));
    sim.until(() -> ana.player.prompt(sim.now).isPresent());
    equal(ana.all(Prompt.class).size(), 1);
    ana.player.walk(14, 2.5);
    sim.until(() -> ana.player.prompt(sim.now).isEmpty());
    equal(ana.all(PromptEnd.class).size(), 1);
  }

  public void travelShowsOneZoneAtATime() throws Exception {
    Actor ana = sim.join("ana");
    ana.play("go", Map.of("zone", "main", "x", 12, "y", 3));
    equal(ana.nth(Placed.class, 1), new Placed(new Position(12, 3), false));
    ana.suffer("kill feed");
    ana.play("go", Map.of("zone", "mine", "x", 18, "y", 8));
    sim.run(SECOND);
    var walk = ana.player.walk(25, 8);
    sim.run(SECOND);
    equal(ana.player.world(sim.now).zone(), "main");
    at(ana.player.world(sim.now).self().position(), 12, 3);
    Welcome welcome = ana.nth(Welcome.class, 2);
    equal(welcome.map(), "mine.tmj");
    at(welcome.self().position(), 18, 8);
    sim.until(walk::isDone);
    equal(walk.join(), "a wall or the edge is in the way");
    equal(ana.all(Placed.class).size(), 1);

    ana.suffer("kill feed");
    ana.play("go", Map.of("zone", "main", "x", 3, "y", 3));
    sim.run(SECOND);
    ana.play("go", Map.of("zone", "mine", "x", 4, "y", 4));
    check(ana.nth(Welcome.class, 3).self().id() != welcome.self().id(), "a new visit has the old id");
  }
}
