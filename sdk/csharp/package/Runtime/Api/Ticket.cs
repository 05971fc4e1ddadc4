#nullable enable
using System.Threading;
using System.Threading.Tasks;

namespace SuperServer
{
    /// <summary>Tracks an event that was sent. It gets exactly one verdict, which also comes as a happening.</summary>
    public sealed class Ticket
    {
        readonly TaskCompletionSource<Verdict> judged = Waiting.Promise<Verdict>();

        internal Ticket(uint reference, string label, uint answers) => (Ref, Label, Answers) = (reference, label, answers);

        /// <summary>The event's number, which its verdict repeats.</summary>
        public uint Ref { get; }
        /// <summary>Null until it has come.</summary>
        public Verdict? Verdict => judged.Task.IsCompleted ? judged.Task.Result : null;

        internal string Label { get; }
        /// <summary>The id of the prompt that the event answers, or 0.</summary>
        internal uint Answers { get; }

        /// <summary>Waits for the verdict. Cancelling ends the wait, and not the event.</summary>
        public Task<Verdict> WaitAsync(CancellationToken cancellation = default) => judged.Task.Unless(cancellation);

        internal void Complete(Verdict verdict) => judged.SetResult(verdict);
    }
}
