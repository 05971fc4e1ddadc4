#nullable enable
using System;

namespace SuperServer
{
    // Looking at the world. Between sessions it stays as it last was.
    public sealed partial class Client
    {
        /// <summary>The player, as in <see cref="GetWorld"/>.</summary>
        public Entity Self
        {
            get { lock (sync) return mirror.Avatar.Drawn(Look()); }
        }

        /// <summary>Where the player's next step starts: at the end of the last one sent, unless that was rejected.</summary>
        public Position Position
        {
            get { lock (sync) return mirror.Avatar.Predicted; }
        }

        /// <summary>The prompt that awaits the player's answer, if any. Like the world, it is behind by the playout delay.</summary>
        public Prompt? Prompt
        {
            get
            {
                lock (sync)
                {
                    Look();
                    if (mirror.Playout.Prompt is not Prompt prompt) return null;
                    foreach (Ticket ticket in open.Values)
                    {
                        if (ticket.Answers == prompt.Id) return null;
                    }
                    return prompt;
                }
            }
        }

        /// <summary>The server's clock, to within about a tick; null before the first Welcome. It jumps if that clock is set.</summary>
        public DateTimeOffset? ServerTime
        {
            get { lock (sync) return mirror.Clock.Started ? mirror.Clock.Server(Waiting.Now, Trip) : (DateTimeOffset?)null; }
        }

        /// <summary>
        /// Returns the world to draw: other entities as they were a playout delay ago, with all positions interpolated between steps.
        /// </summary>
        /// <param name="reuse">A world to fill again and return, so that a frame allocates nothing.</param>
        public World GetWorld(World? reuse = null)
        {
            lock (sync)
            {
                double now = Look();
                return (reuse ?? new World()).Fill(mirror.Zone, mirror.Avatar.Drawn(now), mirror.Playout.Figures.Values, now);
            }
        }

        /// <summary>
        /// Like <see cref="GetWorld"/>, but returns the world as the server last gave it: nothing is delayed, interpolated or predicted.
        /// </summary>
        public World GetNewest(World? reuse = null)
        {
            lock (sync) return (reuse ?? new World()).Fill(mirror.Zone, mirror.Avatar.Entity, mirror.Entities.Values, null);
        }

        /// <summary>Returns one entity as in <see cref="GetWorld"/>, which may be the player; or null if it is not in view.</summary>
        public Entity? GetEntity(uint id)
        {
            lock (sync)
            {
                double now = Look();
                if (mirror.Playout.Figures.TryGetValue(id, out Figure figure)) return figure.Drawn(now);
                return id != 0 && id == mirror.Avatar.Entity.Id ? mirror.Avatar.Drawn(now) : (Entity?)null;
            }
        }

        // Brings the playout up to the time that it returns.
        double Look()
        {
            double now = Waiting.Now;
            mirror.Playout.Advance(now);
            return now;
        }
    }
}
