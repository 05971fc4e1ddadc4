using System;

namespace SuperServer.Tests
{
    /// <summary>How a walker is drawn, in fake time.</summary>
    static class Motion
    {
        public static void AnAdaptivePlayoutHidesResendsAndGlides()
        {
            static uint Resends(uint tick) => tick % 40 >= 30 && tick % 40 < 35 ? tick - tick % 40 + 35 : tick;
            Check.That(Watch(false, 2, Resends).Paused > 0.05 && Watch(true, 2, Resends).Paused < 0.01, "resends are hidden");
            Check.That(Watch(false, 16, tick => tick).Paused > 0.2 && Watch(true, 16, tick => tick).Paused == 0, "a distant walker glides");
            foreach ((uint from, uint to) in new[] { (0u, 0u), (1000u, 1060u), (30u, 35u) })
            {
                double x = Watch(true, 2, tick => tick >= from && tick < to ? to : tick).X;
                Check.That(Math.Abs(x - Watch(false, 2, tick => tick).X) < 0.01, $"the delay ends as the fixed one, with ticks {from} to {to} held");
            }
        }

        // Draws a walker every 10 ms for a minute. A move comes once in so many ticks, and the tick that held names for it brings it.
        static (double Paused, double X) Watch(bool adaptive, uint every, Func<uint, uint> held)
        {
            var mirror = new Mirror(0.2, adaptive, false);
            void Read(double now, RecordKind kind, Writer fields) => mirror.Read(now, kind, new Reader(fields.ToArray(), 0, fields.Length));
            static Writer Walker(uint id) => new Writer().UInt(id).UInt(0).UInt(0).Position(default).UInt(6000 * 2).UInt(0);

            // The generation, zone and bounds; the view; the tick rate, time and map.
            Read(0, RecordKind.Welcome, Walker(1).Raw(new byte[] { 1, 0, 0, 0, 2, 2, 0, 20, 0, 0 }));
            Read(0, RecordKind.Enter, Walker(2));
            Read(0, RecordKind.SnapshotEnd, new Writer());
            (uint tick, double x, int paused) = (every, 0, 0);
            for (int frame = 0; frame < 6000; frame++)
            {
                double now = frame / 100.0, was = x;
                for (; held(tick) * 5 <= frame; tick += every)
                {
                    Read(now, RecordKind.Tick, new Writer().UInt(tick));
                    Read(now, RecordKind.Move, new Writer().UInt(2).UInt(300 * every * 2).UInt(0).Byte(0));
                }
                x = mirror.Entities[2].Track.At(now).X;
                if (x == was && now > 2) paused++;
            }
            return (paused / 6000.0, x);
        }
    }
}
