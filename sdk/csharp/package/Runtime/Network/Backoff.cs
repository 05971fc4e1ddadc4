#nullable enable
using System;

namespace SuperServer
{
    /// <summary>Gives waits that double, each cut at random by up to three quarters, so that a crowd which lost its server together does not return together.</summary>
    struct Backoff
    {
        // Mono seeds by the time, which is the same for clients that start together.
        static readonly Random Dice = new Random(Guid.NewGuid().GetHashCode());

        double ceiling;

        /// <summary>Returns a number from 0 up to a limit.</summary>
        public static double Below(double limit)
        {
            lock (Dice) return limit * Dice.NextDouble();
        }

        public double Next(double first, double last)
        {
            ceiling = Math.Clamp(2 * ceiling, first, last);
            return ceiling - Below(ceiling * 3 / 4);
        }
    }

    /// <summary>
    /// Paces the logins of a client that has lost its session. Pauses are short at first, since most outages are a restart or a failover, and
    /// then grow to spare the server.
    /// </summary>
    sealed class Absence
    {
        double spent; // in tries, pauses and short sessions
        Backoff waits;

        public bool Hurried => spent < Limits.Hurry;

        /// <summary>Resets the pauses after a long session. A short one counts as part of the same outage.</summary>
        public void AfterSession(double lasted)
        {
            spent += lasted;
            if (lasted > Limits.LastLoginWait) (spent, waits) = (0, default);
        }

        /// <summary>Returns the wait after a try, given how long that took and what the server asked for.</summary>
        public double Pause(double took, double asked)
        {
            spent += took;
            double wait = asked + Math.Max(waits.Next(Limits.FirstLoginWait, Hurried ? Limits.HurriedLoginWait : Limits.LastLoginWait) - took, 0);
            if (Hurried && asked > 0) wait = Limits.HurriedLoginWait - Backoff.Below(Limits.HurriedLoginWait / 2);
            spent += wait;
            return wait;
        }
    }
}
