#nullable enable
using System;
using System.Text;

namespace SuperServer
{
    /// <summary>One of the player's events, checked and encoded but for its ref and generation.</summary>
    sealed class Event
    {
        static readonly Encoding Strict = new UTF8Encoding(false, true);
        static readonly string[] Labels = { "walk", "cast", "talk", "interact", "answer", "logoff" };

        readonly Kind kind;
        readonly Writer fields;

        Event(Kind kind, Writer fields, string? name = null) => (this.kind, this.fields, Label) = (kind, fields, name ?? Labels[(int)kind - 1]);

        enum Kind : byte { Walk = 1, Cast, Talk, Interact, Answer, Logoff, Game }

        public string Label { get; }
        public bool WantsVerdict { get; private set; } = true;
        /// <summary>Where a step ends, as the server will read it.</summary>
        public Position? To { get; private set; }
        public bool Stop { get; private set; }
        /// <summary>The id of the prompt that it answers, or 0.</summary>
        public uint Answers { get; private set; }

        public static Event Walk(Position to, bool stop)
        {
            return new Event(Kind.Walk, new Writer().Position(Checked(to)).Byte(stop ? (byte)1 : (byte)0)) { To = to.Rounded, Stop = stop };
        }

        public static Event Cast(string spell, uint target) => new Event(Kind.Cast, Text("spell", spell, Limits.Name).UInt(target).Byte(0));

        public static Event Cast(string spell, Position point) => new Event(Kind.Cast, Text("spell", spell, Limits.Name).UInt(0).Byte(1).Position(Checked(point)));

        public static Event Talk(string text) => new Event(Kind.Talk, Text("text", text, Limits.Talk));

        public static Event Interact(uint target) => new Event(Kind.Interact, new Writer().UInt(target));

        public static Event Answer(uint prompt, int choice)
        {
            if (choice < 0 || choice > ushort.MaxValue) throw Bad($"there is no choice {choice}: count from 1, or give 0 to dismiss the prompt");
            return new Event(Kind.Answer, new Writer().UInt(prompt).UInt((uint)choice)) { Answers = prompt };
        }

        public static Event Logoff() => new Event(Kind.Logoff, new Writer());

        public static Event Game(string name, Json args, bool wantsVerdict = true)
        {
            Writer fields = Text("the event's name", name, Limits.Name);
            if (name[0] == '$' || Array.IndexOf(Labels, name) >= 0) throw Bad($"the name \"{name}\" is the server's: call the method for that event, or choose another");
            if (args.Kind == JsonKind.Null) fields.UInt(0);
            else if (args.Kind == JsonKind.Object) fields.Raw(Text("args", args.ToString(), Limits.Arguments).ToArray());
            else throw Bad("args must be a JSON object: make one with Json.Object or Json.Parse");
            return new Event(Kind.Game, fields, name) { WantsVerdict = wantsVerdict };
        }

        public static Position Checked(Position p) => p.Valid ? p : throw Bad($"x, y and z must be numbers within {Limits.Coordinate} of zero");

        public byte[] Encode(uint reference, uint generation) => new Writer().Byte((byte)kind).UInt(reference).UInt(generation).Raw(fields.ToArray()).ToArray();

        static Writer Text(string what, string text, int limit)
        {
            if (string.IsNullOrEmpty(text)) throw Bad(what + " is empty");
            try
            {
                byte[] bytes = Strict.GetBytes(text);
                return bytes.Length <= limit ? new Writer().Counted(bytes) : throw Bad($"{what} has {bytes.Length} bytes; the limit is {limit}");
            }
            catch (EncoderFallbackException)
            {
                throw Bad(what + " has half of a surrogate pair, which UTF-8 cannot hold");
            }
        }

        static ClientException Bad(string why) => new ClientException(ErrorKind.BadEvent, why);
    }
}
