#nullable enable
using System;

namespace SuperServer
{
    /// <summary>A place, in map tiles, and a direction. X grows to the right and Y downward.</summary>
    public readonly struct Position : IEquatable<Position>
    {
        public Position(double x, double y, double z = 0, double facing = 0) => (X, Y, Z, Facing) = (x, y, z, facing);

        public double X { get; }
        public double Y { get; }
        /// <summary>The height, which the server does not check.</summary>
        public double Z { get; }
        /// <summary>In degrees: 0 is along X and 90 along Y.</summary>
        public double Facing { get; }

        internal bool Valid => Math.Abs(X) <= Limits.Coordinate && Math.Abs(Y) <= Limits.Coordinate
            && Math.Abs(Z) <= Limits.Coordinate && Math.Abs(Facing) <= double.MaxValue;

        /// <summary>The position as the other side will decode it.</summary>
        internal Position Rounded => new Position(Units.Round(X), Units.Round(Y), Units.Round(Z), Units.Degrees(Units.Direction(Facing)));

        /// <summary>Measures along the ground: height does not count.</summary>
        public double DistanceTo(Position other) => Math.Sqrt((X - other.X) * (X - other.X) + (Y - other.Y) * (Y - other.Y));

        public bool Equals(Position other) => X == other.X && Y == other.Y && Z == other.Z && Facing == other.Facing;
        public override bool Equals(object? obj) => obj is Position other && Equals(other);
        public override int GetHashCode() => HashCode.Combine(X, Y, Z, Facing);
        public override string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z}) facing {Facing}");
        public static bool operator ==(Position left, Position right) => left.Equals(right);
        public static bool operator !=(Position left, Position right) => !left.Equals(right);
    }

    /// <summary>A zone's rectangle, in map tiles.</summary>
    public readonly struct ZoneBounds
    {
        internal ZoneBounds(int minX, int minY, int width, int height) => (MinX, MinY, Width, Height) = (minX, minY, width, height);

        public int MinX { get; }
        public int MinY { get; }
        public int Width { get; }
        public int Height { get; }

        /// <summary>The right and bottom edges are outside.</summary>
        public bool Contains(double x, double y) => x >= MinX && x < MinX + Width && y >= MinY && y < MinY + Height;
    }
}
