#nullable enable
using System;
using System.Collections.Generic;

namespace SuperServer
{
    /// <summary>The player's own entity, and the steps that await their verdicts. The entity's position is the last that the server confirmed.</summary>
    sealed class Avatar : Figure
    {
        readonly List<Step> steps = new List<Step>(); // of this generation, in order
        readonly bool hold;
        readonly double delay;

        public Avatar(bool hold, double delay) : base(default, new Track(0, default)) => (this.hold, this.delay) = (hold, delay);

        public uint Generation { get; private set; }
        /// <summary>The generation of the last placement into a zone.</summary>
        public uint Entry { get; set; }
        public bool Travelling => Entry > Generation;
        public int OpenSteps => steps.Count;
        public long LateSteps { get; private set; }
        /// <summary>The last step was not a stop.</summary>
        public bool Striding { get; private set; }
        public Walk? Walk { get; set; }

        /// <summary>Where the next step starts.</summary>
        public Position Predicted
        {
            get
            {
                for (int i = steps.Count - 1; i >= 0; i--)
                {
                    if (!steps[i].Doubted) return steps[i].To;
                }
                return Entity.Position;
            }
        }

        public void Place(double now, uint generation, Position position, Cause cause)
        {
            (Generation, Entity) = (generation, Entity.At(position));
            steps.Clear();
            if (cause is Cause.Correction or Cause.Push) Track.Divert(now, position);
            else Track = new Track(now, position);
            EndWalk(cause switch { Cause.Correction => "a step was rejected", Cause.Push => "the player was pushed", _ => "the player was put elsewhere" });
        }

        /// <summary>Undoes the steps that were never confirmed.</summary>
        public void EndSession(double now)
        {
            if (steps.Count > 0 && !hold) Track.Divert(now, Entity.Position);
            (Generation, Entry, Striding) = (0, 0, false);
            steps.Clear();
            EndWalk("the session ended");
        }

        public void StepSent(double now, uint reference, Position to, bool stop)
        {
            steps.Add(new Step { Ref = reference, To = to, Sent = now });
            Striding = !stop;
            if (!hold) Play(now, now, to);
        }

        /// <summary>Takes a verdict, and ignores one for a step from before the last placement. The trip is the time to the server.</summary>
        public void Judge(double now, double trip, Judgement verdict)
        {
            int i = steps.FindIndex(open => open.Ref == verdict.Ref);
            if (i < 0) return;
            (Step step, Position before) = (steps[i], Predicted);
            steps.RemoveAt(i);
            if (verdict.Accepted)
            {
                Entity = Entity.At(step.To);
                double start = step.Sent + trip + delay;
                if (hold) Play(now, start, step.To);
                if (hold && now > start) LateSteps++;
            }
            else if (!step.Doubted)
            {
                // A zone sends a placement before it rejects a step. None came, so the step never reached the zone.
                for (; i < steps.Count; i++) steps[i].Doubted = true;
                EndWalk("a step was rejected as " + verdict.Reason);
            }
            if (!hold && Predicted != before) Track.Divert(now, Predicted);
            EndWalkIfDone();
        }

        /// <summary>Ends the walk, if there is one, with why it fell short; or with null if it arrived.</summary>
        public void EndWalk(string? shortfall)
        {
            Walk?.Ended.SetResult(shortfall);
            Walk = null;
        }

        public void EndWalkIfDone()
        {
            if (Walk is { Stepped: true } && steps.Count == 0) EndWalk(Walk.Shortfall);
        }

        void Play(double now, double start, Position to)
        {
            double takes = Math.Min(Track.TravelTime(Track.Last.Position.DistanceTo(to), Entity.Speed), Limits.StepInterval);
            Track.Walk(now, start, start + takes, to, Entity.Speed);
        }

        sealed class Step
        {
            public uint Ref;
            public Position To;
            public double Sent;
            public bool Doubted; // an earlier step was rejected, so prediction ignores this one
        }
    }
}
