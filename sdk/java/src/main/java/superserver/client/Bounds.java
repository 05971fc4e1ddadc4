package superserver.client;

/**
 * A zone's rectangle, in tiles.
 *
 * @param minX its left edge
 * @param minY its top edge
 * @param width its columns
 * @param height its rows
 */
public record Bounds(int minX, int minY, int width, int height) {
  /** Reports whether a step may end at a point. The right and bottom edges are outside. */
  public boolean contains(double x, double y) {
    return x >= minX && x < (double) minX + width && y >= minY && y < (double) minY + height;
  }
}
