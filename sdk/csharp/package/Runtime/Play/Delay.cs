#nullable enable
using System;

namespace SuperServer
{
    /// <summary>
    /// The playout delay: how long other entities' actions are held back. An adaptive delay rises at once to cover a tick that comes late, and sinks
    /// back slowly. It looks at ticks and not at moves, so entities that the server sends less often do not raise it.
    /// </summary>
    sealed class Delay
    {
        readonly double least;
        // When the last tick came, and how late.
        double observed, lastLate;

        public Delay(double least, bool adaptive) => (this.least, Current, Adaptive) = (least, least, adaptive && least > 0);

        public bool Adaptive { get; }
        public double Current { get; private set; }

        /// <summary>Learns from a tick's lateness, which counts from the earliest that the tick could have arrived.</summary>
        public void Observe(double now, double late)
        {
            if (!Adaptive) return;
            Current = Math.Max(Current - (now - observed) / Limits.DelayDecay, least);
            // An outage is too long to hide, so it is ignored. So are the ticks that were queued behind it, which show by each being
            // less late than the one before.
            double need = late + Limits.DelayMargin;
            if (late > lastLate && need <= Limits.AdaptedDelay) Current = Math.Max(Current, need);
            (observed, lastLate) = (now, late);
        }
    }
}
