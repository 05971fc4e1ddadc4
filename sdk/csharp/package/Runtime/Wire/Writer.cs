#nullable enable
using System.Collections.Generic;

namespace SuperServer
{
    /// <summary>Writes the protocol's encodings.</summary>
    sealed class Writer
    {
        readonly List<byte> bytes = new List<byte>();

        public int Length => bytes.Count;

        public byte[] ToArray() => bytes.ToArray();

        public Writer Byte(byte value)
        {
            bytes.Add(value);
            return this;
        }

        public Writer Raw(byte[] values)
        {
            bytes.AddRange(values);
            return this;
        }

        public Writer UInt(uint value)
        {
            for (; value > 127; value >>= 7) Byte((byte)(value | 128));
            return Byte((byte)value);
        }

        public Writer Counted(byte[] values) => UInt((uint)values.Length).Raw(values);

        public Writer Position(Position p) => Coordinate(p.X).Coordinate(p.Y).Coordinate(p.Z).Byte(Units.Direction(p.Facing));

        Writer Coordinate(double units)
        {
            int value = Units.Thousandths(units);
            return UInt((uint)((value << 1) ^ (value >> 31)));
        }
    }
}
