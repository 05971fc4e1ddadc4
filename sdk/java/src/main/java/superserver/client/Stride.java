package superserver.client;

/** Finds the legal step from one place that gets nearest to a goal. */
record Stride(Bounds bounds, Walls walls, Position from, double length) {
  private static final double CLEARANCE = 0.01;
  /** Less than this is lost in rounding. */
  static final double LEAST = 0.002;

  /** Returns the end of a step straight at the goal, or else along a wall; or null if none gets nearer. */
  Position toward(Position goal) {
    double dx = goal.x() - from.x();
    double dy = goal.y() - from.y();
    Position straight = along(dx, dy, Math.min(length, Math.hypot(dx, dy)));
    if (legal(straight)) {
      return straight;
    }
    Position best = null;
    double nearest = from.distance(goal) - Math.min(LEAST, length / 10);
    for (Position end : new Position[] {furthest(dx, dy), furthest(dx, 0), furthest(0, dy)}) {
      if (end.distance(goal) < nearest && legal(end)) {
        best = end;
        nearest = end.distance(goal);
      }
    }
    return best;
  }

  private Position furthest(double dx, double dy) {
    double blocked = Math.min(length, Math.hypot(dx, dy));
    if (legal(along(dx, dy, blocked))) {
      return along(dx, dy, blocked);
    }
    double free = 0;
    while (blocked - free > LEAST) {
      double middle = (free + blocked) / 2;
      if (legal(along(dx, dy, middle))) {
        free = middle;
      } else {
        blocked = middle;
      }
    }
    return along(dx, dy, Math.max(0, free - CLEARANCE));
  }

  private Position along(double dx, double dy, double distance) {
    double angle = Math.atan2(dy, dx);
    return Encoder.rounded(new Position(from.x() + distance * Math.cos(angle), from.y() + distance * Math.sin(angle),
        from.z(), Math.toDegrees(angle)));
  }

  private boolean legal(Position to) {
    return Encoder.fits(to) && bounds.contains(to.x(), to.y()) && !walls.blocks(from, to);
  }
}
