#nullable enable
using System.Collections.Generic;

namespace SuperServer
{
    // Sending events, and their verdicts.
    public sealed partial class Client
    {
        readonly Dictionary<uint, Ticket> open = new Dictionary<uint, Ticket>();
        uint lastRef;

        /// <summary>Sends one step exactly as given, and ends a walk. Stop tells others that the player stands still after it.</summary>
        /// <exception cref="ClientException">As for every send: BadEvent, NotInWorld, BackedUp or Closed. The event has then not been sent.</exception>
        public Ticket Step(Position to, bool stop = false) => Submit(Event.Walk(to, stop))!;

        /// <summary>Says a line to all who see the player.</summary>
        public Ticket Talk(string text) => Submit(Event.Talk(text))!;

        /// <summary>Casts a spell at an entity, or with 0 at none.</summary>
        public Ticket Cast(string spell, uint target = 0) => Submit(Event.Cast(spell, target))!;

        /// <summary>Casts a spell at a point.</summary>
        public Ticket CastAt(string spell, Position point) => Submit(Event.Cast(spell, point))!;

        /// <summary>Starts an interaction with an NPC, which may reply with a prompt.</summary>
        public Ticket Interact(uint target) => Submit(Event.Interact(target))!;

        /// <summary>Picks one of a prompt's choices, counted from 1, or with 0 dismisses it.</summary>
        public Ticket Answer(uint prompt, int choice) => Submit(Event.Answer(prompt, choice))!;

        /// <summary>Sends one of the game's own events, in order with all others. The arguments are an object, or none.</summary>
        public Ticket Send(string name, Json args = default) => Submit(Event.Game(name, args))!;

        /// <summary>Like <see cref="Send"/>, for an event that may be lost, and gets no verdict.</summary>
        public void SendOnly(string name, Json args = default) => Submit(Event.Game(name, args, wantsVerdict: false));

        Ticket? Submit(Event e)
        {
            lock (sync)
            {
                Ticket? ticket = Transmit(Waiting.Now, e);
                if (e.To != null) mirror.Avatar.EndWalk("a step was sent");
                return ticket;
            }
        }

        Ticket? Transmit(double now, Event e)
        {
            if (!InWorld) throw NotReady();
            uint reference = e.WantsVerdict ? lastRef % uint.MaxValue + 1 : 0;
            if ((reference != 0 && open.Count >= Limits.OpenEvents) || !session!.TrySend(reference, e.Encode(reference, mirror.Avatar.Generation)))
            {
                throw new ClientException(ErrorKind.BackedUp);
            }
            if (reference == 0) return null;
            lastRef = reference;
            if (e.To is Position to) mirror.Avatar.StepSent(now, reference, to, e.Stop);
            return open[reference] = new Ticket(reference, e.Label, e.Answers);
        }

        void Judge(double now, Judgement judgement)
        {
            if (!open.Remove(judgement.Ref, out Ticket ticket)) return;
            session?.Judged(judgement.Ref);
            mirror.Avatar.Judge(now, Trip, judgement);
            // With these reasons an answer never reached its prompt. Any other verdict has used the prompt up, and no PromptEnd follows.
            if (ticket.Answers != 0 && !(judgement.Reason is "bad_args" or "rate_limited" or "busy")) mirror.Playout.EndPrompt(ticket.Answers);
            var verdict = new Verdict(judgement, ticket.Label, mirror.Avatar.Entity.Position);
            mirror.Playout.Tell(now, verdict);
            ticket.Complete(verdict);
        }
    }
}
