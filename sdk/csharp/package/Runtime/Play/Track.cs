#nullable enable
using System;
using System.Collections.Generic;

namespace SuperServer
{
    /// <summary>
    /// Where an entity is drawn, over time. New waypoints never change the past, so a late update makes the entity pause and hurry, but not jump.
    /// </summary>
    sealed class Track
    {
        // Never empty, and in order of time.
        readonly List<(double At, Position Position)> points = new List<(double, Position)>();

        public Track(double now, Position position) => points.Add((now, position));

        public (double At, Position Position) Last => points[points.Count - 1];

        /// <summary>At most an hour, also for a speed of 0.</summary>
        public static double TravelTime(double distance, double speed) => distance >= speed * 3600 ? 3600 : distance / speed;

        /// <summary>The time must not go back from call to call.</summary>
        public Position At(double now)
        {
            int past = 0;
            while (past + 1 < points.Count && points[past + 1].At <= now) past++;
            points.RemoveRange(0, past);
            if (points.Count == 1 || now <= points[0].At) return points[0].Position;
            Position a = points[0].Position, b = points[1].Position;
            double share = (now - points[0].At) / (points[1].At - points[0].At);
            double facing = (a.Facing + Math.IEEERemainder(b.Facing - a.Facing, 360) * share + 360) % 360;
            return new Position(a.X + (b.X - a.X) * share, a.Y + (b.Y - a.Y) * share, a.Z + (b.Z - a.Z) * share, facing);
        }

        /// <summary>Plays a move from start to end, or as soon after as the speed allows.</summary>
        public void Walk(double now, double start, double end, Position to, double speed)
        {
            At(now);
            (double lastAt, Position from) = Last;
            double planned = end - start, least = TravelTime(from.DistanceTo(to), speed * Limits.CatchUp);
            if (least > 2 * planned) least = planned / Limits.CatchUp; // it moved faster than its stated speed
            start = Math.Max(Math.Max(start, now), lastAt);
            if (start - end > Limits.Lag)
            {
                points.Clear();
                points.Add((now, to));
                return;
            }
            if (start > lastAt) points.Add((start, from));
            points.Add((Math.Max(end, start + least), to));
        }

        /// <summary>Moves at once when the time comes, cutting short what runs later.</summary>
        public void Jump(double now, double at, Position to)
        {
            At(now);
            for (int i = 0; i < points.Count; i++) points[i] = (Math.Min(points[i].At, at), points[i].Position);
            points.Add((at, Last.Position));
            points.Add((at, to));
        }

        /// <summary>Forgets what was planned, and glides from where it is drawn now.</summary>
        public void Divert(double now, Position to)
        {
            Position here = At(now);
            points.Clear();
            points.Add((now, here));
            points.Add((now + Limits.StepInterval, to));
        }
    }

    /// <summary>An entity and its motion.</summary>
    class Figure
    {
        public Figure(Entity entity, Track track) => (Entity, Track) = (entity, track);

        public Entity Entity { get; set; }
        public Track Track { get; set; }
        /// <summary>When its last move was due, or null if it stands still.</summary>
        public double? MovedAt { get; set; }

        public Entity Drawn(double now) => Entity.At(Track.At(now));
    }
}
