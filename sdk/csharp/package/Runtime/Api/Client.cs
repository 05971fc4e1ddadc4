#nullable enable
using System;
using System.Threading;
using System.Threading.Tasks;

namespace SuperServer
{
    /// <summary>
    /// Connects one player to a world, and logs in again by itself when a session is lost. The network runs in the background, so a stalled
    /// game stays logged in. Each frame, send what the player does, drain <see cref="Poll"/> and draw <see cref="GetWorld"/>.
    /// Any thread may call any member, and the client never calls the game. Dispose of it to leave.
    /// </summary>
    public sealed partial class Client : IDisposable, IAsyncDisposable
    {
        // Guards all of the client's state, and is never held while waiting.
        readonly object sync = new object();
        readonly Signal changed = new Signal();
        readonly CancellationTokenSource life = new CancellationTokenSource();
        readonly Gate gate;
        readonly Mirror mirror;
        readonly double timeout;
        readonly Task running;
        WebSocketSession? session; // null between sessions
        string token = "";
        Character character;
        ClientStats stats; // of the sessions that have ended
        bool entering, leaving, logoffUnconfirmed;
        Closed? ending; // why the client has closed for good

        Client(Gate gate, Mirror mirror, double timeout, WebSocketSession first)
        {
            (this.gate, this.mirror, this.timeout, character) = (gate, mirror, timeout, first.Grant.Character);
            Begin(first);
            running = Task.WhenAll(Task.Run(() => RunAsync(first)), Task.Run(StrideAsync));
        }

        /// <summary>
        /// The login token. Given as <see cref="ClientConfig.Token"/>, it logs this player in again without the password.
        /// Keep it as secret as a password.
        /// </summary>
        public string Token
        {
            get { lock (sync) return token; }
        }

        /// <summary>The Uid and the Name of the character being played. They are 0 and empty if the server is too old to send them.</summary>
        public Character Character
        {
            get { lock (sync) return character; }
        }

        /// <summary>Null until the client has closed for good, and then the cause.</summary>
        public ClientException? Error
        {
            get { lock (sync) return ending == null ? null : Refusals.Out(ending); }
        }

        /// <summary>The connection's figures at this moment.</summary>
        public ClientStats Stats
        {
            get
            {
                lock (sync)
                {
                    ClientStats now = session?.AddTo(stats) ?? stats;
                    (now.InWorld, now.OpenEvents) = (InWorld, open.Count);
                    (now.QueueOverflows, now.LateSteps) = (mirror.Playout.Queue.Overflows, mirror.Avatar.LateSteps);
                    return now;
                }
            }
        }

        bool InWorld => mirror.Welcomed && !leaving;

        /// <summary>Logs in and enters the world.</summary>
        /// <exception cref="ClientException">It failed, and no client is left running.</exception>
        public static async Task<Client> ConnectAsync(ClientConfig config, CancellationToken cancellation = default)
        {
            Client client = await LoginAsync(config, cancellation).ConfigureAwait(false);
            try
            {
                await client.EnterAsync(cancellation).ConfigureAwait(false);
                return client;
            }
            catch
            {
                await client.DisposeAsync().ConfigureAwait(false);
                throw;
            }
        }

        /// <summary>
        /// Starts a session and keeps it alive, but leaves the player outside the world, so that a game can load first.
        /// If the server is full or busy it waits as asked, within the timeout. The password is not kept.
        /// </summary>
        /// <exception cref="ClientException">The configuration is wrong, or the login failed.</exception>
        public static async Task<Client> LoginAsync(ClientConfig config, CancellationToken cancellation = default)
        {
            config.Check();
            (var gate, double timeout) = (new Gate(config), config.Timeout.TotalSeconds);
            Json request = config.Request(("register", config.Registers), ("character", config.Character));
            var mirror = new Mirror(config.PlayoutDelay.TotalSeconds, config.AdaptivePlayout, config.HoldSteps);
            WebSocketSession first = await Task.Run(() => gate.AdmitAsync(request, timeout, cancellation), cancellation).ConfigureAwait(false);
            return new Client(gate, mirror, timeout, first);
        }

        /// <summary>Puts the player in the world, and ends once they see it. After a failure the client keeps trying, until it is disposed of.</summary>
        /// <exception cref="ClientException">The timeout has passed, or the client is closed.</exception>
        public async Task EnterAsync(CancellationToken cancellation = default)
        {
            for (double deadline = Waiting.Now + timeout; ;)
            {
                Task news;
                lock (sync)
                {
                    if (!entering) session?.Enter();
                    entering = true;
                    if (InWorld) return;
                    if (leaving || ending != null) throw NotReady();
                    cancellation.ThrowIfCancellationRequested();
                    if (Waiting.Now >= deadline) throw new ClientException(ErrorKind.Unreachable, "the login worked, but the server did not show the world in time");
                    news = changed.WaitAsync(deadline - Waiting.Now, cancellation);
                }
                await news.ConfigureAwait(false);
            }
        }

        /// <summary>Returns the next happening, or null if none is due. It never waits.</summary>
        public Happening? Poll()
        {
            lock (sync)
            {
                Look();
                return mirror.Playout.Queue.Pop();
            }
        }

        /// <summary>Waits for the next happening, for a bot that has no frames.</summary>
        /// <exception cref="ClientException">The final <see cref="Closed"/> has been taken.</exception>
        public async Task<Happening> NextAsync(CancellationToken cancellation = default)
        {
            while (true)
            {
                cancellation.ThrowIfCancellationRequested();
                Task news;
                lock (sync)
                {
                    if (Poll() is Happening next) return next;
                    if (ending != null) throw NotReady();
                    news = changed.WaitAsync(mirror.Playout.NextDue - Waiting.Now, cancellation);
                }
                await news.ConfigureAwait(false);
            }
        }

        /// <summary>
        /// Delivers the events already sent, waits for their verdicts, and leaves. It gives up on cancellation or after 8 s.
        /// Either way the client is closed, and its last happenings can still be taken.
        /// </summary>
        /// <exception cref="ClientException">The server did not confirm it, and will end the session by itself.</exception>
        public async Task LogoffAsync(CancellationToken cancellation = default)
        {
            if (await LeaveAsync(Limits.Logoff, cancellation).ConfigureAwait(false)) return;
            cancellation.ThrowIfCancellationRequested();
            throw new ClientException(ErrorKind.Unreachable, "it did not confirm the logoff, and will end the session by itself");
        }

        /// <summary>Logs off, with a limit of 2 s. It throws nothing, and may be called again.</summary>
        public async ValueTask DisposeAsync() => await LeaveAsync(Limits.Dispose, CancellationToken.None).ConfigureAwait(false);

        /// <summary>Like <see cref="DisposeAsync"/>, but blocks until the logoff is done, so that a game which is quitting still logs off.</summary>
        public void Dispose() => LeaveAsync(Limits.Dispose, CancellationToken.None).GetAwaiter().GetResult();

        // Returns false if a session was running and the server did not say that it is over.
        async Task<bool> LeaveAsync(double patience, CancellationToken cancellation)
        {
            bool inSession;
            lock (sync)
            {
                if (!leaving) session?.Logoff(Event.Logoff().Encode(0, mirror.Avatar.Generation));
                (leaving, inSession) = (true, session != null);
                mirror.Avatar.EndWalk("the player logged off");
            }
            using (CancellationTokenSource limit = Waiting.Within(inSession ? patience : 0, cancellation))
            using (limit.Token.Register(life.Cancel))
            {
                await running.ConfigureAwait(false);
            }
            return !(inSession && logoffUnconfirmed);
        }

        ClientException NotReady()
        {
            return ending != null ? Refusals.Out(ending) : leaving ? new ClientException(ErrorKind.Closed, "it is logging off") : new ClientException(ErrorKind.NotInWorld);
        }
    }
}
