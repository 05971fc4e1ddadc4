#nullable enable
using System.Collections.Generic;
using System.Linq;

namespace SuperServer
{
    /// <summary>
    /// Releases happenings to the queue when they are due, and keeps the state of the world as of the last one released.
    /// It needs no timer, because every reader calls Advance first.
    /// </summary>
    sealed class Playout
    {
        readonly Queue<(double Due, Happening Happening, Figure? Entering)> cues = new Queue<(double, Happening, Figure?)>();
        readonly Figure self;
        long weight;

        public Playout(Figure self) => this.self = self;

        public SortedList<uint, Figure> Figures { get; } = new SortedList<uint, Figure>();
        public HappeningQueue Queue { get; } = new HappeningQueue();
        public Prompt? Prompt { get; set; }
        public double NextDue => cues.Count > 0 ? cues.Peek().Due : double.PositiveInfinity;

        public void Schedule(double due, Happening h, Figure? entering = null)
        {
            cues.Enqueue((due, h, entering));
            weight += h.Weight;
            while (cues.Count > Limits.Queued || weight > Limits.QueuedText) ReleaseFirst();
        }

        /// <summary>Releases what is due. No cue overtakes an earlier one.</summary>
        public void Advance(double now)
        {
            while (NextDue <= now) ReleaseFirst();
        }

        /// <summary>Releases everything, due or not.</summary>
        public void Flush() => Advance(double.MaxValue);

        /// <summary>Queues a happening at once, behind those that are already due.</summary>
        public void Tell(double now, Happening h)
        {
            Advance(now);
            Push(h);
        }

        public void EndPrompt(uint id)
        {
            if (Prompt?.Id == id) Prompt = null;
        }

        void ReleaseFirst()
        {
            (_, Happening h, Figure? entering) = cues.Dequeue();
            weight -= h.Weight;
            switch (h)
            {
                case Welcome _: Figures.Clear(); break;
                case Enter enter: Figures[enter.Entity.Id] = entering!; break;
                case Leave leave: Figures.Remove(leave.Id); break;
                case Move move: Figures[move.Id].Entity = Figures[move.Id].Entity.At(move.Position); break;
                case Change change: Figures[change.Entity.Id].Entity = change.Entity; break;
                case Prompt prompt: Prompt = prompt; break;
                case PromptEnd end: EndPrompt(end.Id); break;
            }
            Push(h);
        }

        void Push(Happening h)
        {
            Queue.Push(h);
            // Nothing follows a final Closed, not even a Refresh.
            if (Queue.Full && !(h is Closed { IsFinal: true })) Queue.Shed(new Refresh(self.Entity, Figures.Values.Select(figure => figure.Entity).ToList()));
        }
    }
}
