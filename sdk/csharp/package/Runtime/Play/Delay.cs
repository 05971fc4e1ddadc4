#nullable enable
using System;

namespace SuperServer
{
    /// <summary>
    /// How late others are played. An adaptive delay rises at once to cover a tick that comes late, and sinks back slowly.
    /// It looks at ticks and not at moves, so entities that the server sends less often do not raise it.
    /// </summary>
    sealed class Delay
    {
        readonly double least;
        // When the last tick came, and how late.
        double observed, lastLate;

        public Delay(double least, bool adaptive) => (this.least, Current, Adaptive) = (least, least, adaptive && least > 0);

        public bool Adaptive { get; }
        public double Current { get; private set; }

        /// <summary>Learns from a tick that came so much later than it could have.</summary>
        public void Observe(double now, double late)
        {
            if (!Adaptive) return;
            Current = Math.Max(Current - (now - observed) / Limits.DelayDecay, least);
            // No delay would hide an outage. The ticks that waited behind its first are each less late.
            double need = late + Limits.DelayMargin;
            if (late > lastLate && need <= Limits.AdaptedDelay) Current = Math.Max(Current, need);
            (observed, lastLate) = (now, late);
        }
    }
}
