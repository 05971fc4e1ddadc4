#nullable enable
using System;
using System.Threading.Tasks;

namespace SuperServer
{
    /// <summary>The straight way to a goal, sliding along walls.</summary>
    sealed class Walk
    {
        // The wire's smallest length. A step is that much short, so that rounding cannot make it too long.
        const double Grain = 0.001;
        // The shortest step along a wall that is worth taking.
        const double LeastSlide = 0.01;

        public Walk(Position goal) => Goal = goal;

        public Position Goal { get; }
        /// <summary>The next step only marks the stop.</summary>
        public bool Halted { get; set; }
        /// <summary>The last step is sent.</summary>
        public bool Stepped { get; set; }
        /// <summary>Why that step is not at the goal.</summary>
        public string? Shortfall { get; set; }
        public TaskCompletionSource<string?> Ended { get; } = Waiting.Promise<string?>();

        /// <summary>Returns the longest legal step that gets nearer to the goal, if there is one.</summary>
        public Position? StepFrom(Position from, double speed, Snapshot zone)
        {
            ZoneBounds b = zone.Bounds;
            double dx = Math.Min(Math.Max(Goal.X, b.MinX), b.MinX + b.Width - Grain) - from.X;
            double dy = Math.Min(Math.Max(Goal.Y, b.MinY), b.MinY + b.Height - Grain) - from.Y;
            // Shorter steps bring the player up to a wall.
            for (int part = 1; part <= 4; part *= 2)
            {
                double reach = (speed * Limits.StepInterval - Grain) / part;
                Position? alongX = Try(dx, 0, reach, LeastSlide), alongY = Try(0, dy, reach, LeastSlide);
                Position? step = Try(dx, dy, reach, Grain * 0.9) ?? (Math.Abs(dy) > Math.Abs(dx) ? alongY ?? alongX : alongX ?? alongY);
                if (step != null) return step;
            }
            return null;

            Position? Try(double x, double y, double reach, double least)
            {
                double length = Math.Sqrt(x * x + y * y);
                if (Math.Min(length, reach) < least) return null;
                double share = Math.Min(1, reach / length);
                Position to = new Position(from.X + x * share, from.Y + y * share, from.Z, Math.Atan2(y, x) * 180 / Math.PI).Rounded;
                return b.Contains(to.X, to.Y) && !zone.Walls.Blocks(from, to) ? to : (Position?)null;
            }
        }
    }
}
