#nullable enable
using System;
using System.Collections.Generic;

namespace SuperServer
{
    /// <summary>Holds the happenings that are due, until the game takes them.</summary>
    sealed class HappeningQueue
    {
        readonly Queue<Happening> items = new Queue<Happening>();
        long weight;

        public long Overflows { get; private set; }
        public bool Full => items.Count > Limits.Queued || weight > Limits.QueuedText;

        public void Push(Happening h)
        {
            items.Enqueue(h);
            weight += h.Weight;
        }

        public Happening? Pop()
        {
            if (items.Count == 0) return null;
            weight -= items.Peek().Weight;
            return items.Dequeue();
        }

        /// <summary>
        /// Frees at least half of the queue. First the view replaces all happenings about entities and walls.
        /// If that is not enough, talk, casts and emits go, and then the oldest of the rest; a Gap counts those.
        /// </summary>
        public void Shed(Refresh view)
        {
            Overflows++;
            var gap = new Gap();
            Happening? welcome = null; // the last one dropped; it is put back, since the rest may be in its zone
            Sift((h, crowded) => h is Enter or Leave or Move or Change or WallChange or Refresh);
            Sift((h, crowded) => crowded && h is Talk or Cast or Emit && Count(gap, h));
            Sift((h, crowded) =>
            {
                if (!crowded) return false;
                Happening? lost = h;
                if (h is Welcome) (welcome, lost) = (h, welcome);
                return lost == null || Count(gap, lost);
            });
            int kept = items.Count;
            if (welcome != null) Push(welcome);
            if (gap.Notices + gap.Verdicts + gap.Other > 0) Push(gap);
            for (; kept > 0; kept--) items.Enqueue(items.Dequeue());
            Push(view);
        }

        // Drops the unwanted happenings, oldest first. The test is also told whether the queue is still over half full.
        void Sift(Func<Happening, bool, bool> unwanted)
        {
            for (int left = items.Count; left > 0; left--)
            {
                bool crowded = items.Count > Limits.Queued / 2 || weight > Limits.QueuedText / 2;
                Happening h = Pop()!;
                if (!unwanted(h, crowded)) Push(h);
            }
        }

        static bool Count(Gap gap, Happening lost)
        {
            if (lost is Gap earlier) (gap.Notices, gap.Verdicts, gap.Other) = (gap.Notices + earlier.Notices, gap.Verdicts + earlier.Verdicts, gap.Other + earlier.Other);
            else if (lost is Verdict) gap.Verdicts++;
            else if (lost is Notice or Prompt or PromptEnd) gap.Notices++;
            else gap.Other++;
            return true;
        }
    }
}
