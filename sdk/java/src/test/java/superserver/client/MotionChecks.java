package superserver.client;

import static superserver.client.Runner.ask;
import static superserver.client.Runner.check;
import static superserver.client.Runner.equal;
import static superserver.client.transport.Time.MS;
import static superserver.client.transport.Time.SECOND;

import java.util.Map;
import superserver.client.Happening.Enter;
import superserver.client.Happening.Move;
import superserver.client.Simulation.Actor;

/** The adaptive playout, in fake time. */
final class MotionChecks {
  /** Where a walker heads from each frame of a lap. She turns before she arrives. */
  private static final Map<Integer, double[]> CORNERS = Map.of(0, new double[] {30, 0.5}, 150, new double[] {21, 7.5},
      170, new double[] {0.5, 5.5}, 320, new double[] {2.5, 0.5});

  public void anAdaptivePlayoutHidesLoss() throws Exception {
    Simulation sim = new Simulation();
    Actor ana = sim.join("ana", 0.05, config -> config);
    Actor ben = sim.join("ben", 0.05, config -> config.adaptivePlayout(true));
    sim.run(2 * SECOND);
    int frames = 9000;
    int lead = 25;
    int still = 0;
    Position last = null;
    for (int frame = 0; frame < lead + frames; frame++) {
      double[] corner = CORNERS.get(frame % 340);
      if (corner != null) {
        ana.player.walk(corner[0], corner[1]);
      }
      sim.run(Simulation.FRAME);
      Position seen = ben.player.world(sim.now).named("ana").orElseThrow().position();
      still += frame >= lead && seen.distance(last) == 0 ? 1 : 0;
      last = seen;
    }
    ask("log", "", still + " of " + frames + " frames are still");
    check(still < frames / 100, still);
  }

  public void anAdaptiveDelayRisesAtOnceAndSinksSlowly() {
    Delay delay = new Delay(200 * MS, true);
    // When a tick comes, how late, and the delay after it. The last two end an outage.
    int[][] ticks = {{0, 50, 200}, {1000, 250, 400}, {11_000, 0, 300}, {60_000, 3000, 200}, {60_000, 500, 200}};
    for (int[] tick : ticks) {
      delay.observe(tick[0] * MS, tick[1] * MS);
      equal(delay.current(), tick[2] * MS);
    }
  }

  public void aDistantWalkerGlides() {
    Playout playout = new Playout(new Delay(200 * MS, true), new Avatar(false, 0));
    playout.playLast(0, new Enter(new Entity(7, "wolf", "Wolf", new Position(0, 0), 6, Map.of())));
    double x = 0;
    for (int tick = 1; tick < 200; tick++) {
      long now = tick * 50 * MS;
      if (tick % 16 == 0) {
        playout.hold(now, now, new Move(7, "Wolf", new Position(tick * 0.3, 0), false, false), 0);
      }
      double was = x;
      x = playout.others(now).get(0).position().x();
      check(tick <= 50 || Math.abs(x - was - 0.3) < 0.01, "at tick " + tick + " it moves by " + (x - was));
    }
  }
}
