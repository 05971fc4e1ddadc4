package superserver.client;

/**
 * A place and a direction. The wire keeps thousandths of a tile, and 256ths of a turn.
 *
 * @param x tiles to the right
 * @param y tiles downward
 * @param z height, which the server does not check
 * @param facing degrees: 0 along x, 90 along y
 */
public record Position(double x, double y, double z, double facing) {
  /** A place on the ground, facing along x. */
  public Position(double x, double y) {
    this(x, y, 0, 0);
  }

  /** Returns the distance on the ground, which ignores z. */
  public double distance(Position other) {
    return Math.hypot(other.x - x, other.y - y);
  }
}
