package superserver.client;

import java.util.concurrent.CompletableFuture;
import superserver.client.Happening.Verdict;
import superserver.client.transport.Time;

/** Walks the player toward a goal, a step at a time. */
final class Walker {
  private static final long PERIOD = 100 * Time.MS;
  /** This many unconfirmed steps pause a walk. They may arrive at once, and the server banks only 1.5 s of walking. */
  private static final int MAX_STEPS_AHEAD = 12;

  /** Sends a step, and returns its ref. */
  interface Legs {
    long step(long now, Position to, boolean stop) throws ClientException;
  }

  private final Avatar avatar;
  private final Legs legs;
  /** Completes with an empty text once the arrival is confirmed, or else with why the walk ended short. */
  private CompletableFuture<String> outcome = CompletableFuture.completedFuture("");
  private Position goal;
  private long nextStep = Time.LONG_AGO;
  private long lastRef;
  private boolean lastOpen;
  /** The last step was not a stop, so others see the player as walking. */
  private boolean moving;
  private String shortfall = "";

  Walker(Avatar avatar, Legs legs) {
    this.avatar = avatar;
    this.legs = legs;
  }

  boolean walking() {
    return !outcome.isDone();
  }

  CompletableFuture<String> start(Position target) {
    outcome.complete("another walk began");
    outcome = new CompletableFuture<>();
    goal = Encoder.rounded(target);
    return outcome;
  }

  /** Ends the walk once the step which tells others that the player stands is confirmed. */
  void halt(String why) {
    if (goal != null) {
      goal = null;
      shortfall = why;
      conclude();
    }
  }

  private void fail(String why) {
    goal = null;
    outcome.complete(why);
  }

  /** Ends the walk because something else has moved the player. */
  void cancel(String why) {
    fail(why);
    moving = false;
  }

  /** Takes a step's verdict. A step that is not current is from before a placement, which has ended its walk. */
  void takeVerdict(Verdict verdict, boolean current) {
    lastOpen &= verdict.ref() != lastRef;
    if (!verdict.accepted() && current) {
      fail("a step was rejected as " + verdict.reason());
    }
    conclude();
  }

  /** Takes a step if one is due, and returns when the next is. */
  long advance(long now, Bounds bounds, Walls walls) {
    if (goal == null && !moving || avatar.travelling() || avatar.openSteps() >= MAX_STEPS_AHEAD) {
      return Time.NEVER;
    }
    if (now >= nextStep) {
      try {
        step(now, bounds, walls);
      } catch (ClientException e) {
        cancel(e.getMessage());
      }
      conclude();
    }
    return goal == null && !moving ? Time.NEVER : nextStep;
  }

  private void step(long now, Bounds bounds, Walls walls) throws ClientException {
    Position from = avatar.head();
    double speed = avatar.speed();
    Position to = null;
    if (goal != null && from.distance(goal) > 0 && speed > 0) {
      to = new Stride(bounds, walls, from, Math.max(speed * PERIOD / Time.SECOND, Stride.LEAST)).toward(goal);
    }
    Position end = to == null ? from : to;
    if (goal != null && (to == null || end.distance(goal) == 0)) {
      shortfall = end.distance(goal) == 0 ? "" : speed > 0 ? "a wall or the edge is in the way" : "the speed is 0";
      goal = null;
    }
    if (to != null || moving) {
      moving = goal != null;
      lastRef = legs.step(now, end, !moving);
      lastOpen = true;
      // Rounding can lengthen a step, which at a crawl is more than the server's slack.
      long takes = to == null ? 0 : Math.round(from.distance(to) / speed / 1.02 * Time.SECOND);
      nextStep = (now - nextStep < PERIOD ? nextStep : now) + Math.max(PERIOD, takes);
    }
  }

  private void conclude() {
    if (goal == null && !moving && !lastOpen) {
      outcome.complete(shortfall);
    }
  }
}
