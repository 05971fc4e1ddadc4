using System;
using System.Threading;
using System.Threading.Tasks;

namespace SuperServer.Tests
{
    /// <summary>Checks against servers. Most are given the sample world's login address and the CA's file.</summary>
    static class Live
    {
        // A client that returns keeps trying after a refusal that it does not know, so it must not ask the same server each time.
        public static async Task AServerThatRefusedIsAskedLast(string servers)
        {
            var gate = new Gate(new ClientConfig { Server = servers });
            async Task<string> Refusal()
            {
                try
                {
                    await gate.CallAsync("characters/list", Json.Object(), false, false, 60, CancellationToken.None);
                }
                catch (ClientException e)
                {
                    return e.Message;
                }
                throw new InvalidOperationException("no refusal");
            }
            (string first, string second) = (await Refusal(), await Refusal());
            Check.That(first.Contains("closed at") && second.Contains("closed at") && first != second, $"two servers refused: {first}; {second}");
        }

        /// <summary>Prints "ok" or the error for each server, of several with spaces between.</summary>
        public static async Task Login(string servers, string ca)
        {
            foreach (string server in servers.Split(' '))
            {
                try
                {
                    await using Client client = await Patiently(Client.LoginAsync, Config(server, ca));
                    Console.WriteLine("ok");
                }
                catch (ClientException e)
                {
                    Console.WriteLine($"{e.Kind}: {e.Message}");
                }
            }
        }

        public static void AQuietFrameAllocatesNothing(string server, string ca)
        {
            using Client client = Patiently(Client.ConnectAsync, Config(server, ca)).Result;
            using Client other = Patiently(Client.ConnectAsync, Config(server, ca, "bob")).Result;
            var world = new World();
            double seen = 0;
            void Frame()
            {
                while (client.Poll() != null) seen++;
                foreach (Entity e in client.GetWorld(world).Entities) seen += e.Position.X + e.Properties["hp"].AsNumber() + client.GetEntity(e.Id)?.Speed ?? 0;
                seen += client.GetNewest(world).Self.Speed + client.Self.Position.Y + client.Position.X + client.Stats.RoundTrip.Ticks + client.ServerTime!.Value.Second;
                if (client.Walking || client.Prompt != null || client.Error != null || world.Walls.Blocks(client.Position, default)) client.Halt();
            }
            while (client.GetWorld().Named("bob") == null) Thread.Sleep(10);

            // A frame in which something comes may grow a queue, so it is enough that some whole second is clean.
            for (int second = 0; ; second++)
            {
                Check.That(second < 30, "sixty frames in a row allocate nothing");
                other.WalkToward(client.Position.X + second % 2 * 3, client.Position.Y);
                long before = GC.GetAllocatedBytesForCurrentThread();
                for (int i = 0; i < 60; i++, Thread.Sleep(16)) Frame();
                if (GC.GetAllocatedBytesForCurrentThread() == before) break;
            }
            long start = GC.GetAllocatedBytesForCurrentThread();
            Check.That(client.GetWorld().Entities.Count >= 2 && GC.GetAllocatedBytesForCurrentThread() > start, "others are in view, and the runtime counts a new World");
        }

        public static void AStalledGameStaysLoggedIn(string server, string ca)
        {
            SynchronizationContext.SetSynchronizationContext(new Stalled());
            using Client client = Patiently(Client.ConnectAsync, Config(server, ca)).Result;
            Ticket ticket = client.Talk("loading");
            Thread.Sleep(12_000); // longer than the session's timeout
            Check.That(ticket.Verdict!.Accepted && client.Talk("loaded").WaitAsync().Result.Accepted, "both lines were said");
            Check.That(client.Stats is { Sessions: 1, BytesSent: > 0, BytesReceived: > 0, RoundTrip: { Ticks: > 0 } }, "it is the first session, and has figures");
            client.LogoffAsync().Wait();
        }

        public static async Task CancellingEndsAWaitAndNoMore(string server, string ca, string silent)
        {
            static void Cancelled(Func<CancellationToken, Task> wait, string what)
            {
                using var source = new CancellationTokenSource();
                Task task = wait(source.Token);
                source.CancelAfter(200);
                Check.Throws<OperationCanceledException>(() => task.GetAwaiter().GetResult(), what);
            }
            Cancelled(token => Client.ConnectAsync(Config(silent, ca), token), "a login that gets no answer");
            await using Client client = await Patiently(Client.LoginAsync, Config(server, ca));
            Cancelled(client.NextAsync, "a happening before entering");
            await client.EnterAsync();
            Check.That(await client.NextAsync() is Welcome, "the welcome comes first");

            using var walk = new CancellationTokenSource();
            double goal = client.Position.X + 1000;
            Task walking = client.WalkToAsync(goal, client.Position.Y, walk.Token);
            walk.Cancel();
            Check.Throws<OperationCanceledException>(() => walking.GetAwaiter().GetResult(), "a walk");
            while (client.Walking) await Task.Delay(10);
            Check.That((await client.Talk("still here").WaitAsync()).Accepted, "play goes on");

            await client.LogoffAsync();
            while (await client.NextAsync() is not Closed { IsFinal: true }) Check.Equal(client.Error!.Kind, ErrorKind.Closed);
            Check.Equal(Check.Throws<ClientException>(() => client.NextAsync().GetAwaiter().GetResult(), "after the end").Kind, ErrorKind.Closed);
        }

        // On a crowded machine, a runtime's first TLS handshake can outlast one try at a login.
        static async Task<Client> Patiently(Func<ClientConfig, CancellationToken, Task<Client>> login, ClientConfig config)
        {
            for (int tries = 1; ; tries++)
            {
                try
                {
                    return await login(config, CancellationToken.None).ConfigureAwait(false);
                }
                catch (ClientException e) when (e.Slow && tries < 4)
                {
                }
            }
        }

        static ClientConfig Config(string server, string ca, string name = "ana")
        {
            return new ClientConfig { Server = server, CaFile = ca, Name = name, Password = "correct horse", Register = true, Timeout = TimeSpan.FromMinutes(2) };
        }

        // Stands for a game's thread that runs nothing while a scene loads.
        sealed class Stalled : SynchronizationContext
        {
            public override void Post(SendOrPostCallback d, object state) { }
        }
    }
}
