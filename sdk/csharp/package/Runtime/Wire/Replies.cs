#nullable enable

namespace SuperServer
{
    enum ReplyKind : byte { Verdict = 1, Placement, Pace }

    enum RecordKind : byte { Tick = 1, Welcome, Walls, SnapshotEnd, Enter, Leave, Move, Stop, Jump, Talk, Cast, Change, Emit, Notice, NoticeGap, Clock, WallChange }

    enum Cause : byte { Entry = 1, Correction, Teleport, Push }

    /// <summary>A verdict as the wire has it.</summary>
    struct Judgement
    {
        public uint Ref, Tick;
        public bool Accepted;
        public Json Reply;
        public string Reason, Detail;

        public static Judgement Read(Reader r)
        {
            var j = new Judgement { Ref = r.UInt(), Tick = r.UInt(), Accepted = (r.Byte() & 1) != 0, Reason = "", Detail = "" };
            if (j.Accepted) j.Reply = r.Json();
            else (j.Reason, j.Detail) = (r.Text(), r.Text());
            return j;
        }
    }

    struct Placement
    {
        public uint Generation;
        public Cause Cause;
        public Position Position;
        public double Speed;

        public static Placement Read(Reader r)
        {
            var p = new Placement { Generation = r.UInt(), Cause = (Cause)r.Byte() };
            r.Counted(); // the zone, which its snapshot names too
            (p.Position, p.Speed) = (r.Position(), r.Length());
            return p;
        }
    }
}
