using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;

namespace SuperServer.Tests
{
    /// <summary>Holds the encodings to the table of examples in docs/protocol.md.</summary>
    static class Codec
    {
        static readonly Position P = new Position(12.5, 8, 0, 90);

        public static void EventsAreTheManualsBytes(string manual)
        {
            Dictionary<string, byte[]> examples = Examples(manual);
            void Is(string name, uint reference, Event e) => Check.Equal(BitConverter.ToString(e.Encode(reference, 1)), BitConverter.ToString(examples[name]));
            Is("WALK", 300, Event.Walk(P, true));
            Is("CAST at entity", 2, Event.Cast("fire", 17));
            Is("CAST at point", 2, Event.Cast("fire", P));
            Is("TALK", 3, Event.Talk("hi"));
            Is("INTERACT", 4, Event.Interact(17));
            Is("ANSWER", 5, Event.Answer(9, 2));
            Is("LOGOFF", 0, Event.Logoff());
            Is("GAME", 6, Event.Game("buy", Json.Object(("n", 1))));
            Check.Equal(Check.Throws<ClientException>(() => Event.Talk("\ud83d"), "half a character").Kind, ErrorKind.BadEvent);
            Check.Equal(Check.Throws<ClientException>(() => Event.Walk(new Position(double.NaN, 0), true), "NaN").Kind, ErrorKind.BadEvent);
        }

        public static void RepliesAndRecordsMeanWhatTheManualSays(string manual)
        {
            Dictionary<string, byte[]> examples = Examples(manual);
            Reader Reply(string name) => new Reader(examples[name], 1, examples[name].Length - 1);
            Judgement yes = Judgement.Read(Reply("VERDICT accepted")), no = Judgement.Read(Reply("VERDICT rejected"));
            Check.Equal((yes.Ref, yes.Tick, yes.Accepted, yes.Reply.AsNumber()), (6u, 1000u, true, 40.0));
            Check.Equal((no.Ref, no.Accepted, no.Reason, no.Detail), (6u, false, "busy", ""));
            Placement placement = Placement.Read(Reply("PLACEMENT"));
            Check.Equal((placement.Generation, placement.Cause, placement.Position, placement.Speed), (2u, Cause.Correction, P, 6.0));

            Mirror m = Welcomed(examples);
            T Next<T>(string? name = null) where T : Happening
            {
                if (name != null) Read(m, examples[name]);
                return (T)m.Playout.Queue.Pop()!;
            }
            Welcome welcome = Next<Welcome>();
            Check.Equal((welcome.Self.Id, welcome.Self.Name, welcome.Self.Position, welcome.Self.Speed, welcome.Zone, welcome.Map), (4u, "ana", P, 6.0, "town", "town.tmx"));
            Check.Equal((welcome.Bounds, m.Zone.View, m.Clock.Interval, m.Clock.Server(0, 0).ToUnixTimeMilliseconds()), (new ZoneBounds(-16, 0, 80, 48), 24.0, 0.05, 1_000_000L));
            Check.That(Enumerable.Range(0, 80 * 48).All(i => m.Zone.Walls.At(i % 80 - 16, i / 80) == (i is <= 80 or 159 or 160)), "the walls are those listed");
            Entity brom = Next<Enter>().Entity;
            Check.Equal((brom.Id, brom.Kind, brom.Name, brom.Position, brom.Speed, brom.Properties["hp"].AsNumber()), (17u, "smith", "Brom", P, 3.0, 9.0));
            Check.Equal(Next<Move>("Move").Position, new Position(13.1, 7.75, 0, 90));
            Check.That(Next<Move>("Jump") is { Jump: true, Position: { X: 33.1, Y: 7.75, Z: 1, Facing: 0 } }, "Jump");
            Check.That(Next<Talk>("Talk") is { Id: 17, Name: "Brom", Text: "hi" }, "Talk");
            Check.That(Next<Cast>("Cast") is { Id: 4, Name: "ana", Spell: "fire", Target: 17, Point: null }, "Cast");
            Change change = Next<Change>("Change");
            Check.Equal((change.Changed.ToString(), change.Entity.Properties.Kind), ("{\"hp\":null}", JsonKind.Null));
            Check.That(Next<Emit>("Emit") is { Id: 17, Name: "hit" } emit && emit.Data == 3, "Emit");
            Check.Equal(Next<Gap>("NoticeGap").Notices, 6);
            Check.That(Next<Notice>("Notice") is { Name: "xp" } notice && notice.Data == 50, "Notice");
            Check.That(Next<Leave>("Leave") is { Id: 17, Name: "Brom" }, "Leave");
            Read(m, examples["Clock"]);
            Check.Equal(m.Clock.Server(0, 0).ToUnixTimeMilliseconds(), 5_000_000_000);
        }

        public static void ADamagedRecordIsTakenOrCalledMalformed(string manual)
        {
            Dictionary<string, byte[]> examples = Examples(manual);
            var dice = new Random(1);
            int malformed = 0;
            foreach (byte[] example in examples.Values.Where(bytes => bytes[1] == bytes.Length - 2))
            {
                for (int i = 0; i < 100; i++)
                {
                    byte[] damaged = example.ToArray();
                    damaged[dice.Next(damaged.Length)] = (byte)dice.Next(256);
                    Mirror m = Welcomed(examples);
                    try
                    {
                        foreach (byte[] record in new[] { damaged, examples["Walls"], examples["SnapshotEnd"], examples["Move"] }) Read(m, record);
                    }
                    catch (InvalidDataException)
                    {
                        malformed++;
                    }
                }
            }
            Check.That(malformed > 100, "damage was noticed");
        }

        static Mirror Welcomed(Dictionary<string, byte[]> examples)
        {
            var m = new Mirror(0, false, false);
            foreach (string name in "Tick Welcome Walls Enter SnapshotEnd".Split()) Read(m, examples[name]);
            return m;
        }

        static void Read(Mirror m, byte[] record)
        {
            var r = new Reader(record, 0, record.Length);
            m.Read(0, (RecordKind)r.Byte(), r.Counted());
        }

        static Dictionary<string, byte[]> Examples(string manual)
        {
            return Regex.Matches(File.ReadAllText(manual).Split("\n## Examples")[1], @"^\| ([^|]+) \|.*\| `([0-9a-f ]+)` \|", RegexOptions.Multiline).Cast<Match>()
                .ToDictionary(row => row.Groups[1].Value, row => Regex.Matches(row.Groups[2].Value, @"\w\w").Cast<Match>().Select(hex => Convert.ToByte(hex.Value, 16)).ToArray());
        }
    }
}
