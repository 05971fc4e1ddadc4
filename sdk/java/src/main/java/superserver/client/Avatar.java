package superserver.client;

import java.util.ArrayDeque;
import superserver.client.transport.Time;

/** The player's own place: where the server has them, where their steps lead, and where to draw them. */
final class Avatar {
  /** Jitter of the timer and the round trip delays a step by less than this, and is not drawn as a pause. */
  private static final long BRIDGE = 30 * Time.MS;
  /** Two ticks, so that a slide is smooth although its placements come unevenly. */
  private static final long GLIDE = 100 * Time.MS;

  private record Step(long ref, Position to, long duration, long playAt) { }

  private final boolean hold;
  private final long delay;
  /** The steps of this generation that await their verdicts. */
  private final ArrayDeque<Step> open = new ArrayDeque<>();
  private Position accepted = new Position(0, 0);
  private Track track = new Track(accepted);
  private double speed;
  private long generation;
  /** The generation of an entry to a zone whose snapshot has yet to come, or 0. */
  private long entry;
  private long lateSteps;

  Avatar(boolean hold, long delay) {
    this.hold = hold;
    this.delay = delay;
  }

  long generation() {
    return generation;
  }

  double speed() {
    return speed;
  }

  long lateSteps() {
    return lateSteps;
  }

  int openSteps() {
    return open.size();
  }

  Position accepted() {
    return accepted;
  }

  /** Returns where the next step starts. */
  Position head() {
    return open.isEmpty() ? accepted : open.getLast().to();
  }

  /** Reports whether the player is in a zone that cannot be shown yet. Meanwhile they are drawn in the last one. */
  boolean travelling() {
    return entry != 0;
  }

  Position drawnAt(long now) {
    return track.at(now);
  }

  Entity drawn(long now, Entity self) {
    return self.at(drawnAt(now)).with(speed, self.properties());
  }

  Entity confirmed(Entity self) {
    return self.at(travelling() ? track.last() : accepted).with(speed, self.properties());
  }

  void newSession() {
    generation = 0;
    entry = 0;
  }

  /** Takes a placement unless it is old, and reports whether it did. */
  boolean place(long newGeneration, boolean isEntry, Position position, double newSpeed) {
    if (newGeneration <= generation) {
      return false;
    }
    generation = newGeneration;
    entry = isEntry ? generation : entry;
    accepted = position;
    speed = newSpeed;
    open.clear();
    redraw();
    return true;
  }

  /** Draws the way to the last placement as a movement, from where the player was drawn before it. */
  void glide(long now, Position from) {
    if (!travelling()) {
      track = new Track(from);
      track.walk(now, accepted, GLIDE, now + GLIDE, 0);
    }
  }

  /** Reports whether a snapshot of a generation is the one that a traveller awaits. */
  boolean arrive(long snapshotGeneration) {
    if (!travelling() || snapshotGeneration < entry) {
      return false;
    }
    entry = 0;
    redraw();
    return true;
  }

  void pace(long itsGeneration, double newSpeed) {
    speed = itsGeneration < generation ? speed : newSpeed;
  }

  void stepped(long now, long ref, Position to, long roundTrip) {
    Step step = new Step(ref, to, Track.duration(head(), to, speed), hold ? now + roundTrip / 2 + delay : now);
    open.add(step);
    if (!hold) {
      play(now, step);
    }
  }

  /**
   * Takes any event's verdict, and reports whether it is for a step since the last placement. Later steps outlive a
   * rejection without a placement, and may yet be accepted.
   */
  boolean takeVerdict(long now, long ref, boolean ok) {
    Step step = open.stream().filter(candidate -> candidate.ref() == ref).findFirst().orElse(null);
    if (step == null) {
      return false;
    }
    boolean wasLast = step == open.getLast();
    open.remove(step);
    if (ok) {
      accepted = step.to();
    }
    if (ok && hold) {
      lateSteps += now > step.playAt() ? 1 : 0;
      play(now, step);
    } else if (!ok && !hold && wasLast) {
      redraw();
    }
    return true;
  }

  private void play(long now, Step step) {
    if (!travelling()) {
      track.walk(now, step.to(), step.duration(), step.playAt() + step.duration(), BRIDGE);
    }
  }

  private void redraw() {
    if (!travelling()) {
      track = new Track(hold ? accepted : head());
    }
  }
}
