#nullable enable
using System.Threading;
using System.Threading.Tasks;

namespace SuperServer
{
    // Walking, which sends its own steps in the background.
    public sealed partial class Client
    {
        readonly Signal stepDue = new Signal();
        double nextStep;

        /// <summary>A walk is under way, or its last step is yet to be confirmed.</summary>
        public bool Walking
        {
            get { lock (sync) return mirror.Avatar.Walk != null; }
        }

        /// <summary>
        /// Sets the player walking straight to a point at their own speed, sliding along walls. It finds no way round them.
        /// The walk goes on until it arrives or can get no nearer, or until the server moves the player, a step is rejected, or the game calls Step
        /// or Halt. Call it as often as the goal changes.
        /// </summary>
        /// <exception cref="ClientException">BadEvent, NotInWorld or Closed.</exception>
        public void WalkToward(double x, double y) => StartWalk(x, y);

        /// <summary>Like <see cref="WalkToward"/>, but waits until the server has confirmed the last step. Cancelling halts the walk.</summary>
        /// <exception cref="ClientException">Stopped, with the cause, if that step is not at the goal.</exception>
        public async Task WalkToAsync(double x, double y, CancellationToken cancellation = default)
        {
            cancellation.ThrowIfCancellationRequested();
            Walk walk = StartWalk(x, y);
            try
            {
                if (await walk.Ended.Task.Unless(cancellation).ConfigureAwait(false) is string shortfall) throw new ClientException(ErrorKind.Stopped, shortfall);
            }
            finally
            {
                lock (sync) walk.Halted = true; // which changes nothing once it has ended
            }
        }

        /// <summary>Ends a walk after the step under way, and shows others that the player stands.</summary>
        public void Halt()
        {
            lock (sync)
            {
                if (mirror.Avatar.Walk is Walk walk) walk.Halted = true;
            }
        }

        Walk StartWalk(double x, double y)
        {
            Position goal = Event.Checked(new Position(x, y)).Rounded;
            lock (sync)
            {
                if (!InWorld) throw NotReady();
                if (mirror.Avatar.Walk is { Halted: false } same && same.Goal == goal) return same;
                mirror.Avatar.EndWalk("another walk began");
                stepDue.Raise();
                return mirror.Avatar.Walk = new Walk(goal);
            }
        }

        async Task StrideAsync()
        {
            while (true)
            {
                Task due;
                lock (sync)
                {
                    if (ending != null) return;
                    double now = Waiting.Now;
                    due = stepDue.WaitAsync(Stride(now) - now, CancellationToken.None);
                }
                await due.ConfigureAwait(false);
            }
        }

        // Sends the walk's next step if it is due. It returns when to call it again, or infinity if only a message from the server or a call
        // from the game can give it work.
        double Stride(double now)
        {
            Avatar a = mirror.Avatar;
            if (a.Walk is not { Stepped: false } walk || a.Travelling || a.OpenSteps >= Limits.StepsAhead) return double.PositiveInfinity;
            if (now < nextStep) return nextStep;
            Position? step = walk.Halted ? null : walk.StepFrom(a.Predicted, a.Entity.Speed, mirror.Zone);
            Position to = step ?? a.Predicted;
            walk.Stepped = step == null || walk.StepFrom(to, a.Entity.Speed, mirror.Zone) == null;
            if (step != null || a.Striding)
            {
                try
                {
                    Transmit(now, Event.Walk(to, walk.Stepped));
                }
                catch (ClientException e)
                {
                    a.EndWalk(e.Message);
                    return double.PositiveInfinity;
                }
                // A timer that fires late must not slow the walk, nor a long pause hurry it.
                nextStep = (now - nextStep > Limits.StepInterval / 2 ? now : nextStep) + Limits.StepInterval;
            }
            if (walk.Stepped && to.DistanceTo(walk.Goal) > 0)
            {
                walk.Shortfall = walk.Halted ? "it was halted" : a.Entity.Speed <= 0 ? "the player's speed is 0" : "a wall or the zone's edge is in the way";
            }
            a.EndWalkIfDone();
            return nextStep;
        }
    }
}
