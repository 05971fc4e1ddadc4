#nullable enable
using System;
using System.Collections;

namespace SuperServer
{
    /// <summary>
    /// A zone's solid tiles at one moment. It is immutable: after a <see cref="WallChange"/>, get the new one from <see cref="Client.GetWorld"/>.
    /// </summary>
    public sealed class Walls
    {
        internal static readonly Walls None = new Walls(default, new BitArray(0));
        const long Tile = 1000;

        readonly ZoneBounds bounds;
        readonly BitArray tiles;

        internal Walls(ZoneBounds bounds, BitArray tiles) => (this.bounds, this.tiles) = (bounds, tiles);

        /// <summary>Says whether the tile that covers x to x + 1 and y to y + 1 is a wall.</summary>
        public bool At(int x, int y) => bounds.Contains(x, y) && tiles[(y - bounds.MinY) * bounds.Width + x - bounds.MinX];

        /// <summary>Says whether the server would reject a straight step as blocked.</summary>
        public bool Blocks(Position from, Position to)
        {
            if (tiles.Length == 0) return false;
            if (!from.Valid || !to.Valid) return true;
            long x = Units.Thousandths(from.X), y = Units.Thousandths(from.Y);
            long dx = Units.Thousandths(to.X) - x, dy = Units.Thousandths(to.Y) - y;
            return At(TileOf(x + dx), TileOf(y + dy)) || ((dx != 0 || dy != 0) && Crosses(x, y, dx, dy));
        }

        // Visits each tile and corner on the way. It counts in whole thousandths, as the server does, so both agree exactly.
        bool Crosses(long x, long y, long dx, long dy)
        {
            int i = TileOf(dx < 0 ? x - 1 : x), j = TileOf(dy < 0 ? y - 1 : y);
            long lengthX = Math.Abs(dx), lengthY = Math.Abs(dy);
            bool alongColumn = dx == 0 && x % Tile == 0, alongRow = dy == 0 && y % Tile == 0;
            // A player who stands on a pinch is in the tile to its lower right.
            bool onPinch = x % Tile == 0 && y % Tile == 0 && Pinch(TileOf(x), TileOf(y));
            if (onPinch && (dx < 0 || dy < 0 || At(TileOf(x), TileOf(y)))) return true;
            while (!(At(i, j) && At(alongColumn ? i - 1 : i, alongRow ? j - 1 : j)))
            {
                int column = dx > 0 ? i + 1 : i, row = dy > 0 ? j + 1 : j;
                long toColumn = Math.Abs(column * Tile - x), toRow = Math.Abs(row * Tile - y);
                bool meetsColumn = dx != 0 && toColumn <= lengthX, meetsRow = dy != 0 && toRow <= lengthY;
                if (!meetsColumn && !meetsRow) return false;
                int first = !meetsRow ? -1 : !meetsColumn ? 1 : (toColumn * lengthY).CompareTo(toRow * lengthX);
                if ((first == 0 || alongColumn || alongRow) && Pinch(column, row)) return true;
                if (first <= 0 ? toColumn == lengthX : toRow == lengthY) return false;
                if (first <= 0) i += Math.Sign(dx);
                if (first >= 0) j += Math.Sign(dy);
            }
            return true;
        }

        // A pinch is a tile's top left corner where two walls meet diagonally, between two free tiles.
        bool Pinch(int x, int y) => At(x, y) == At(x - 1, y - 1) && At(x - 1, y) == At(x, y - 1) && At(x, y) != At(x - 1, y);

        static int TileOf(long thousandths) => (int)Math.Floor(thousandths / (double)Tile);
    }
}
