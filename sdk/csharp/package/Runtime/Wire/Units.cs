#nullable enable
using System;

namespace SuperServer
{
    /// <summary>The wire counts lengths in thousandths of a tile, and directions in 256ths of a turn.</summary>
    static class Units
    {
        public static int Thousandths(double units) => (int)Math.Round(units * 1000, MidpointRounding.AwayFromZero);
        public static double Round(double units) => Thousandths(units) / 1000.0;
        public static byte Direction(double degrees) => (byte)((int)Math.Round(degrees % 360 * 256 / 360, MidpointRounding.AwayFromZero) & 255);
        public static double Degrees(byte direction) => direction * 360.0 / 256;
    }
}
