package superserver.client;

import java.util.BitSet;
import superserver.client.transport.Malformed;

/**
 * A zone's solid tiles at one moment. It is immutable: after a WallChange, get the new one from {@link Client#world}.
 */
public final class Walls {
  private static final long TILE = 1000;
  /** 128 MiB of bits, and far more than a server's maps may have. */
  private static final long MAX_TILES = 1 << 30;

  private final Bounds bounds;
  private final BitSet tiles;

  Walls(Bounds bounds, BitSet tiles) {
    this.bounds = bounds;
    this.tiles = tiles;
  }

  /** Sets or clears the runs of tiles that a record lists. */
  static void put(Bounds bounds, BitSet tiles, Decoder runs, boolean wall) throws Malformed {
    long end = 0;
    for (long count = runs.uint(); count > 0; count--) {
      long start = end + runs.uint();
      end = start + runs.uint();
      long area = (long) bounds.width() * bounds.height();
      if (end > area || area > MAX_TILES) {
        throw new Malformed("walls lie outside the map, or it is too large for them");
      }
      tiles.set((int) start, (int) end, wall);
    }
  }

  /** Returns the walls as a WallChange record leaves them. */
  Walls changed(Decoder change) throws Malformed {
    BitSet copy = (BitSet) tiles.clone();
    boolean blocked = change.u8() % 2 == 1;
    put(bounds, copy, change, blocked);
    return new Walls(bounds, copy);
  }

  boolean sameTiles(Walls other) {
    return tiles.equals(other.tiles);
  }

  /** Reports whether the tile that covers x to x + 1 and y to y + 1 is a wall. */
  public boolean at(int x, int y) {
    return !tiles.isEmpty() && bounds.contains(x, y)
        && tiles.get((y - bounds.minY()) * bounds.width() + x - bounds.minX());
  }

  /** Reports whether the server would reject a straight step as {@code blocked}. */
  public boolean blocks(Position from, Position to) {
    if (tiles.isEmpty()) {
      return false;
    }
    if (!Encoder.fits(from) || !Encoder.fits(to)) {
      return true;
    }
    long x = Encoder.thousandths(from.x());
    long y = Encoder.thousandths(from.y());
    long endX = Encoder.thousandths(to.x());
    long endY = Encoder.thousandths(to.y());
    return at(tile(endX), tile(endY)) || (x != endX || y != endY) && crosses(x, y, endX - x, endY - y);
  }

  /** Visits each tile and corner on the way. Products of lengths in thousandths are exact in 63 bits. */
  private boolean crosses(long x, long y, long dx, long dy) {
    int stepX = Long.signum(dx);
    int stepY = Long.signum(dy);
    int i = tile(dx < 0 ? x - 1 : x);
    int j = tile(dy < 0 ? y - 1 : y);
    boolean onColumnLine = dx == 0 && x % TILE == 0;
    boolean onRowLine = dy == 0 && y % TILE == 0;
    // One who stands on a pinch is in the tile to its lower right.
    if (x % TILE == 0 && y % TILE == 0 && pinch(tile(x), tile(y)) && (dx < 0 || dy < 0 || at(tile(x), tile(y)))) {
      return true;
    }
    while (!(at(i, j) && at(onColumnLine ? i - 1 : i, onRowLine ? j - 1 : j))) {
      int lineX = dx > 0 ? i + 1 : i;
      int lineY = dy > 0 ? j + 1 : j;
      long toX = Math.abs(lineX * TILE - x);
      long toY = Math.abs(lineY * TILE - y);
      boolean reachesX = dx != 0 && toX <= Math.abs(dx);
      boolean reachesY = dy != 0 && toY <= Math.abs(dy);
      if (!reachesX && !reachesY) {
        return false;
      }
      int first = !reachesY ? -1 : !reachesX ? 1 : Long.compare(toX * Math.abs(dy), toY * Math.abs(dx));
      if ((first == 0 || onColumnLine || onRowLine) && pinch(lineX, lineY)) {
        return true;
      }
      if (first <= 0 ? toX == Math.abs(dx) : toY == Math.abs(dy)) {
        return false;
      }
      i += first <= 0 ? stepX : 0;
      j += first >= 0 ? stepY : 0;
    }
    return true;
  }

  /** Reports whether two walls meet diagonally, between two free tiles, at the top left corner of a tile. */
  private boolean pinch(int x, int y) {
    return at(x, y) == at(x - 1, y - 1) && at(x - 1, y) == at(x, y - 1) && at(x, y) != at(x - 1, y);
  }

  private static int tile(long thousandths) {
    return (int) Math.floorDiv(thousandths, TILE);
  }
}
