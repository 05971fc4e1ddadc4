#nullable enable
using System;

namespace SuperServer
{
    /// <summary>Relates the server's ticks to local time. The network only ever adds delay, so the tick that arrived soonest is the best guide.</summary>
    sealed class Clock
    {
        uint tick, rate;
        DateTimeOffset tickTime;
        // The earliest that the tick could have arrived, by the samples of this window and of the last.
        // Older ones are let go, since routes change and clocks drift.
        double best, lastBest, windowEnd;

        public bool Started => rate != 0;
        public double Interval => 1.0 / rate;

        public void Start(Snapshot s)
        {
            (tick, tickTime, rate) = (s.Tick, s.Time, Math.Max(s.TickRate, 1));
            (best, lastBest, windowEnd) = (s.Began, s.Began, s.Began + Limits.ClockWindow);
        }

        public void Observe(double now, uint arrived)
        {
            double sample = now - Since(arrived);
            if (now > windowEnd) (lastBest, best, windowEnd) = (best, sample, now + Limits.ClockWindow);
            best = Math.Min(best, sample);
        }

        /// <summary>Takes a newer reading of the server's clock, and keeps the samples.</summary>
        public void Rebase(uint later, DateTimeOffset time)
        {
            double passed = Since(later);
            (tick, tickTime, best, lastBest) = (later, time, best + passed, lastBest + passed);
        }

        /// <summary>When a tick would arrive if nothing held it up.</summary>
        public double Arrival(uint of) => Math.Min(best, lastBest) + Since(of);

        public DateTimeOffset Server(double now, double trip) => tickTime.AddSeconds(now - Arrival(tick) + trip);

        double Since(uint other) => (int)(other - tick) / (double)rate;
    }
}
