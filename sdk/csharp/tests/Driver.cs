using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Security.Cryptography.X509Certificates;
using System.Text;
using System.Text.RegularExpressions;
using System.Threading;
using System.Threading.Tasks;

namespace SuperServer.Tests
{
    /// <summary>Does what the conformance suite says, with the public API alone. sdk/conformance/README.md has the protocol.</summary>
    static class Driver
    {
        static readonly ConcurrentDictionary<string, Client> Clients = new ConcurrentDictionary<string, Client>();
        static readonly TextWriter Output = TextWriter.Synchronized(new StreamWriter(Console.OpenStandardOutput(), new UTF8Encoding(false)) { AutoFlush = true });

        public static void Run(string ca)
        {
            // A runtime loads the system's CAs when it first builds a chain. On a crowded machine that must not count against a login.
            using (var chain = new X509Chain { ChainPolicy = { RevocationMode = X509RevocationMode.NoCheck } }) chain.Build(new X509Certificate2(ca));
            new Thread(Frames) { IsBackground = true }.Start();
            using var input = new StreamReader(Console.OpenStandardInput(), Encoding.UTF8);
            while (input.ReadLine() is string line) _ = AnswerAsync(Json.Parse(line), ca);
        }

        static void Frames()
        {
            for (; ; Thread.Sleep(10))
            {
                foreach ((string name, Client client) in Clients)
                {
                    while (client.Poll() is Happening h) Output.WriteLine(Json.Object(("client", name), ("happening", Show(h))).ToString());
                }
            }
        }

        static async Task AnswerAsync(Json command, string ca)
        {
            Json answer;
            try
            {
                answer = Json.Object(("id", command["id"]), ("result", await DoAsync(command, ca)));
            }
            catch (Exception e)
            {
                answer = Json.Object(("id", command["id"]), ("error", KindOf(e)), ("message", e is ClientException ? e.Message : e.ToString()));
            }
            Output.WriteLine(answer.ToString());
        }

        static ClientConfig Config(Json c, string ca) => new ClientConfig
        {
            Server = string.Join(",", c["servers"].Items.Select(server => server.AsString())),
            CaFile = ca,
            Name = c["name"].AsString(),
            Password = c["password"].AsString(),
            Token = c["token"].AsString(),
            Guest = c["guest"].AsString(),
            Character = c["character"].AsString(),
            Register = c["register"].AsBool(),
            PlayoutDelay = TimeSpan.FromMilliseconds(c["delay_ms"].AsNumber()),
            HoldSteps = c["hold_steps"].AsBool(),
            Timeout = TimeSpan.FromMilliseconds(c["timeout_ms"].AsNumber(30_000)),
        };

        static async Task<Json> DoAsync(Json c, string ca)
        {
            string what = c["do"].AsString(), name = c["name"].AsString(), text = c["text"].AsString();
            switch (what)
            {
                case "login": Clients[c["client"].AsString()] = await Client.LoginAsync(Config(c, ca)); return default;
                case "connect": Clients[c["client"].AsString()] = await Client.ConnectAsync(Config(c, ca)); return default;
                case "new_guest_secret": return Accounts.NewGuestSecret();
                case "list_characters": return Show(await Accounts.ListCharactersAsync(Config(c, ca)));
                case "create_character": return Show(await Accounts.CreateCharacterAsync(Config(c, ca), text, c["args"]));
                case "delete_character": await Accounts.DeleteCharacterAsync(Config(c, ca), text); return default;
                case "change_password": return await Accounts.ChangePasswordAsync(Config(c, ca), text);
                case "delete_account": await Accounts.DeleteAccountAsync(Config(c, ca)); return default;
            }
            Client client = Clients[c["client"].AsString()];
            Json p = c["position"];
            var at = new Position(p["x"].AsNumber(), p["y"].AsNumber(), p["z"].AsNumber(), p["facing"].AsNumber());
            uint target = (uint)c["target"].AsNumber();
            switch (what)
            {
                case "state": return State(client);
                case "entity": return client.GetEntity(target) is Entity e ? Show(e) : default;
                case "blocks":
                    Walls walls = client.GetWorld().Walls;
                    return List(c["steps"].Items, s => walls.Blocks(new Position(s[0].AsNumber(), s[1].AsNumber()), new Position(s[2].AsNumber(), s[3].AsNumber())));
                case "enter": await client.EnterAsync(); return default;
                case "walk_to": await client.WalkToAsync(at.X, at.Y); return default;
                case "walk_toward": client.WalkToward(at.X, at.Y); return default;
                case "halt": client.Halt(); return default;
                case "send_only": client.SendOnly(name, c["args"]); return default;
                case "logoff": await client.LogoffAsync(); return default;
                case "close": await client.DisposeAsync(); return default;
            }
            Ticket ticket = what switch
            {
                "step" => client.Step(at, c["stop"].AsBool()),
                "talk" => client.Talk(text),
                "cast" => p.Kind == JsonKind.Null ? client.Cast(c["spell"].AsString(), target) : client.CastAt(c["spell"].AsString(), at),
                "interact" => client.Interact(target),
                "answer" => client.Answer((uint)c["prompt"].AsNumber(), (int)c["choice"].AsNumber()),
                "send" or "send_unordered" => client.Send(name, c["args"]),
                _ => throw new ArgumentException("no such command: " + what),
            };
            return Show(await ticket.WaitAsync());
        }

        static string KindOf(Exception e) => e is ClientException { Kind: not ErrorKind.BadConfig } known ? Snake(known.Kind.ToString()) : "other";

        static string Snake(string name) => Regex.Replace(name, "(?<=.)[A-Z]", "_$0").ToLowerInvariant();

        static Json List<T>(IEnumerable<T> items, Func<T, Json> show) => Json.Array(items.Select(show).ToArray());

        static Json State(Client c)
        {
            ClientStats stats = c.Stats;
            return Json.Object(
                ("walking", c.Walking), ("position", Show(c.Position)), ("world", Show(c.GetWorld())), ("newest", Show(c.GetNewest())),
                ("prompt", c.Prompt is Prompt prompt ? Show(prompt) : default), ("server_time_ms", c.ServerTime?.ToUnixTimeMilliseconds() ?? 0),
                ("token", c.Token), ("character", Show(c.Character)), ("in_world", stats.InWorld), ("closed", c.Error != null), ("open_events", stats.OpenEvents),
                ("sessions", stats.Sessions), ("login_error", stats.LoginError == null ? "" : KindOf(stats.LoginError)));
        }

        static Json Show(Account a) => Json.Object(("name", a.Name), ("guest", a.IsGuest), ("max_characters", a.MaxCharacters), ("characters", List(a.Characters, Show)));

        static Json Show(Character c) => Json.Object(("uid", c.Uid), ("name", c.Name), ("zone", c.Zone), ("last_played_ms", c.LastPlayed?.ToUnixTimeMilliseconds() ?? 0), ("summary", c.Summary));

        static Json Show(Position p) => Json.Object(("x", p.X), ("y", p.Y), ("z", p.Z), ("facing", p.Facing));

        static Json Show(ZoneBounds b) => Json.Object(("min_x", b.MinX), ("min_y", b.MinY), ("width", b.Width), ("height", b.Height));

        static Json Show(Entity e) => Json.Object(("id", e.Id), ("name", e.Name), ("kind", e.Kind), ("speed", e.Speed), ("position", Show(e.Position)), ("properties", e.Properties));

        static Json Show(World w) => Json.Object(("zone", w.Zone), ("map", w.Map), ("bounds", Show(w.Bounds)), ("view", w.View), ("self", Show(w.Self)), ("entities", List(w.Entities, Show)));

        static Json Show(Happening happening)
        {
            Json With(params (string, Json)[] fields) => Json.Object(fields.Append(("type", Snake(happening.GetType().Name))).ToArray());
            return happening switch
            {
                Welcome h => With(("self", Show(h.Self)), ("zone", h.Zone), ("map", h.Map), ("bounds", Show(h.Bounds))),
                Enter h => With(("entity", Show(h.Entity))),
                Leave h => With(("id", h.Id), ("name", h.Name)),
                Move h => With(("id", h.Id), ("name", h.Name), ("position", Show(h.Position)), ("stop", h.Stop), ("jump", h.Jump)),
                Change h => With(("entity", Show(h.Entity)), ("changed", h.Changed)),
                Talk h => With(("id", h.Id), ("name", h.Name), ("text", h.Text)),
                Cast h => With(("id", h.Id), ("name", h.Name), ("spell", h.Spell), ("target", h.Target), ("position", h.Point is Position p ? Show(p) : default)),
                Emit h => With(("id", h.Id), ("name", h.Name), ("data", h.Data)),
                Notice h => With(("name", h.Name), ("data", h.Data)),
                Prompt h => With(("id", h.Id), ("from", h.From), ("name", h.Name), ("text", h.Text), ("choices", List(h.Choices, choice => choice))),
                PromptEnd h => With(("id", h.Id)),
                Verdict h => With(("ref", h.Ref), ("event", h.Event), ("accepted", h.Accepted), ("reply", h.Reply), ("reason", h.Reason), ("detail", h.Detail), ("tick", h.Tick), ("position", Show(h.Position))),
                Placed h => With(("position", Show(h.Position)), ("correction", h.Correction)),
                Refresh h => With(("self", Show(h.Self)), ("entities", List(h.Entities, Show))),
                Gap h => With(("notices", h.Notices), ("verdicts", h.Verdicts), ("other", h.Other)),
                Closed h => With(("reason", h.Reason), ("detail", h.Detail), ("final", h.IsFinal)),
                _ => With(),
            };
        }
    }
}
