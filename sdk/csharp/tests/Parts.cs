using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace SuperServer.Tests
{
    /// <summary>Checks that need no server.</summary>
    static class Parts
    {
        public static void JsonIsReadAndWrittenExactly()
        {
            Json value = Json.Parse(" { \"b\" : [1, -2.5e-1, true, false, null, {}, []], \"a\": \"\\\"\\\\\\/\\n\\u00e9\\ud83d\\ude00\" } ");
            Check.Equal(value.ToString(), "{\"a\":\"\\\"\\\\/\\u000a\u00e9\ud83d\ude00\",\"b\":[1,-0.25,true,false,null,{},[]]}");
            Check.Equal((value["b"][1].AsNumber(), value["b"][2].AsBool(), value["c"][0]["d"].AsString("none"), value["b"][-1].Kind), (-0.25, true, "none", JsonKind.Null));
            foreach (double number in new[] { 0.1 + 0.2, 9007199254740992, 1e300, -5e-300 }) Check.Equal(Json.Parse(((Json)number).ToString()).AsNumber(), number);
            foreach (string bad in "|{|[1,]|{\"a\"}|{\"a\":1,}|{a:1}|01|1.|-|+1|1e999|nul|\"a|\"\n\"|\"\\x\"|\"\\u12g4\"|\"\\|1 2|NaN".Split('|').Append(new string('[', 100_000)))
            {
                Check.Throws<FormatException>(() => Json.Parse(bad), bad);
            }
            Check.Throws<ArgumentException>(() => Json.Array(double.NaN), "NaN");
            Check.Throws<ArgumentException>(() => _ = Enumerable.Range(0, 1000).Aggregate(default(Json), (inner, _) => Json.Array(inner)), "deep nesting");
        }

        public static void OnlyThisComputerIsReachedWithoutTLS()
        {
            foreach ((string server, string want) in new[]
            {
                ("Example.com", "True example.com:9733/v1/play"), ("example.com:443", "True example.com:443/v1/play"), ("::1", "True [::1]:9733/v1/play"),
                ("https://example.com", "True example.com:443/v1/play"), ("wss://[::1]:5/game/", "True [::1]:5/game/v1/play"), ("b\u00fccher.example", "True xn--bcher-kva.example:9733/v1/play"),
                ("ws://localhost:8080", "False localhost:8080/v1/play"), ("ws://127.0.0.1", "False 127.0.0.1:80/v1/play"), ("http://[::1]:1", "False [::1]:1/v1/play"),
            })
            {
                var address = new Address(server);
                Check.Equal($"{address.Secure} {address.Authority}{address.Routes}play", want);
            }
            foreach (string bad in "ws://example.com|http://192.0.2.1|ws://localhost.example.com|ws://127.0.0.1.example.com|ws://localhost@example.com|ftp://localhost||a b|a:b".Split('|'))
            {
                Check.Equal(Check.Throws<ClientException>(() => _ = new Address(bad), bad).Kind, ErrorKind.BadConfig);
            }
        }

        public static void AnEventIsKeptUntilTheServerIsKnownToHaveIt()
        {
            var outbox = new Outbox();
            string Written()
            {
                var message = new Writer();
                outbox.WriteTo(message);
                return string.Concat(message.ToArray().Where((_, i) => i % 3 == 2));
            }
            for (byte n = 1; n <= 5; n++) outbox.Add(n, new[] { n });
            Check.Equal(Written(), "12345");
            outbox.Judged(2);
            outbox.Judged(1);
            outbox.Acknowledge(1);
            Check.Equal(outbox.Bytes, 3);
            outbox.Rewind(3);
            Check.Equal(Written(), "45");
            Check.Throws<InvalidDataException>(() => outbox.Acknowledge(6), "more events than were sent");
            Check.Throws<InvalidDataException>(() => outbox.Rewind(2), "a server that has lost an event");
        }

        public static void AFullQueueShedsMovesFirstAndCountsTheRest()
        {
            var playout = new Playout(new Avatar(false, 0));
            List<Happening> Drain() => Enumerable.Repeat(0, int.MaxValue).Select(_ => playout.Queue.Pop()!).TakeWhile(h => h != null).ToList();
            var brom = new Entity(17, "smith", "Brom", default, 3, default);
            playout.Schedule(0, new Enter(brom), new Figure(brom, new Track(0, default)));
            playout.Schedule(0, new Talk(17, "Brom", "hi"));
            for (int x = 2; x <= Limits.Queued; x++) playout.Schedule(0, new Move(brom.At(new Position(x, 0)), false, false));
            playout.Flush();
            List<Happening> kept = Drain();
            Check.That(kept.Count == 2 && kept[0] is Talk && ((Refresh)kept[1]).Entities.Single().Position.X == Limits.Queued, "the talk and a refresh are left");

            playout.Tell(0, new Welcome(new Snapshot()));
            for (int i = 0; i < 1000; i++) playout.Tell(0, new Notice("big", Json.Array(i, new string('x', 30_000))));
            kept = Drain();
            List<Notice> notices = kept.OfType<Notice>().ToList();
            Check.That(kept[0] is Welcome && notices.Sum(notice => notice.Weight) <= Limits.QueuedText, "the welcome stays, and the text is bounded");
            Check.Equal((((Gap)kept[1]).Notices + notices.Count, notices.Last().Data[0].AsNumber()), (1000L, 999.0));
        }
    }
}
