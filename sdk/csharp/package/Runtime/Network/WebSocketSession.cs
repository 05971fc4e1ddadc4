#nullable enable
using System;
using System.IO;
using System.Net;
using System.Threading;
using System.Threading.Tasks;

namespace SuperServer
{
    /// <summary>Takes what the server sends. It throws InvalidDataException at what is malformed.</summary>
    interface IReceiver
    {
        uint LastNotice { get; }

        void OnReply(Reader reply);

        void OnRecord(RecordKind kind, Reader record);
    }

    /// <summary>
    /// A session over the subprotocol superserver.1, through any number of connections. Each side counts what it has
    /// received, so after a cut both go on exactly where the other stopped. Only RunAsync waits or calls the receiver,
    /// and never under the lock.
    /// </summary>
    sealed class WebSocketSession
    {
        // This many bytes of replies are acknowledged without delay, well before the server's limit on unacknowledged ones.
        const int AckBytes = 32 << 10;

        readonly object sync = new object();
        readonly Signal work = new Signal();
        readonly Outbox outbox = new Outbox();
        readonly Dialer server;
        readonly Connection first;
        readonly IPAddress remote;
        bool connected = true, entering, enterDue, ackDue = true;
        uint replies;
        int unackedBytes;
        double lastHeard = Waiting.Now, lastAck, roundTrip;
        long resumes, bytesSent, bytesReceived;

        public WebSocketSession(Dialer server, Connection first, Grant grant) => (this.server, this.first, remote, Grant) = (server, first, first.Remote, grant);

        public Grant Grant { get; }
        /// <summary>The server itself said that the session is over.</summary>
        public bool ClosedByServer { get; private set; }
        /// <summary>In seconds, or 0 until it is measured.</summary>
        public double RoundTrip => Volatile.Read(ref roundTrip);

        static uint Stamp => (uint)(long)(Waiting.Now * 10_000);

        /// <summary>Queues an event, unless too many bytes await the server.</summary>
        public bool TrySend(uint reference, byte[] message)
        {
            lock (sync)
            {
                if (outbox.Bytes + message.Length > Limits.Backlog) return false;
                outbox.Add(reference, message);
            }
            work.Raise();
            return true;
        }

        /// <summary>Forgets an event that has its verdict, which proves that the server received it.</summary>
        public void Judged(uint reference)
        {
            lock (sync) outbox.Judged(reference);
        }

        /// <summary>Queues the logoff event behind all others.</summary>
        public void Logoff(byte[] message)
        {
            lock (sync) outbox.Add(0, message);
            work.Raise();
        }

        public void Enter()
        {
            lock (sync) entering = enterDue = true;
            work.Raise();
        }

        /// <summary>Adds this session's figures to those of earlier ones.</summary>
        public ClientStats AddTo(ClientStats stats)
        {
            lock (sync)
            {
                (stats.Connected, stats.RoundTrip) = (connected, TimeSpan.FromTicks((long)(roundTrip * TimeSpan.TicksPerSecond)));
                stats.Resumes += resumes;
                stats.BytesSent += bytesSent;
                stats.BytesReceived += bytesReceived;
                return stats;
            }
        }

        /// <summary>Serves the session until it ends. Cancelling ends it at once.</summary>
        public async Task<Closed> RunAsync(IReceiver receiver, CancellationToken cancellation)
        {
            Backoff waits = default;
            try
            {
                for (Connection? connection = first; ;)
                {
                    double began = Waiting.Now;
                    if (connection != null && await ServeAsync(connection, receiver, cancellation).ConfigureAwait(false) is Closed closed) return closed;
                    // The first try is at once, unless connections keep dying young.
                    if (connection != null && Waiting.Now - began > Limits.LastResumeWait) waits = default;
                    else await Task.Delay(Waiting.Milliseconds(waits.Next(Limits.FirstResumeWait, Limits.LastResumeWait)), cancellation).ConfigureAwait(false);

                    cancellation.ThrowIfCancellationRequested();
                    double left = lastHeard + Grant.Timeout - Waiting.Now;
                    if (left <= 0) return Refusals.Timeout;
                    bool known;
                    (connection, known) = await ResumeAsync(receiver.LastNotice, Math.Min(left, Limits.ResumeTry), cancellation).ConfigureAwait(false);
                    if (!known) return new Closed("refused", false, "the server no longer knows the session");
                }
            }
            catch (OperationCanceledException)
            {
                return Refusals.Logoff;
            }
            catch (InvalidDataException e)
            {
                return Refusals.ProtocolError(e.Message);
            }
        }

        // Makes one try. It goes to the same address, since a host's others may be other gateways.
        async Task<(Connection?, bool Known)> ResumeAsync(uint lastNotice, double patience, CancellationToken cancellation)
        {
            using CancellationTokenSource limit = Waiting.Within(patience, cancellation);
            Connection? connection = null;
            try
            {
                connection = await server.OpenAsync(remote, limit.Token).ConfigureAwait(false);
                Json resume = Json.Object(("session", Grant.Session), ("secret", Grant.Secret), ("replies", replies), ("notice", lastNotice));
                Json answer = await connection.GreetAsync(resume, limit.Token).ConfigureAwait(false);
                if (answer["events"].Kind != JsonKind.Number) return (null, answer["error"].AsString() != "no_session");
                lock (sync)
                {
                    outbox.Rewind(answer["events"].AsNumber());
                    (connected, enterDue, ackDue, lastHeard) = (true, entering, true, Waiting.Now);
                    resumes++;
                }
                Connection resumed = connection;
                connection = null;
                return (resumed, true);
            }
            catch (Exception e) when (Connection.Broke(e) || e is ClientException || limit.IsCancellationRequested)
            {
                return (null, true);
            }
            finally
            {
                connection?.Dispose();
            }
        }

        // Serves one connection. It returns how the session ended, or null if only the connection did.
        async Task<Closed?> ServeAsync(Connection connection, IReceiver receiver, CancellationToken cancellation)
        {
            const int SessionEnded = 4000, TooLarge = 1009;
            using CancellationTokenSource alive = Waiting.Within(Limits.Silence, cancellation);
            using CancellationTokenRegistration closing = alive.Token.Register(connection.Dispose);
            connection.OnHeard(() => alive.CancelAfter(Waiting.Milliseconds(Limits.Silence)));
            Task writing = WriteAsync(connection, alive.Token);
            try
            {
                while (true)
                {
                    Reader message;
                    try
                    {
                        message = await connection.ReceiveAsync().ConfigureAwait(false);
                    }
                    catch (Exception e) when (Connection.Broke(e) || alive.IsCancellationRequested)
                    {
                        int code = connection.CloseCode;
                        ClosedByServer = code > SessionEnded && code <= SessionEnded + byte.MaxValue;
                        return ClosedByServer ? Refusals.Ending(code - SessionEnded) : code == TooLarge ? Refusals.ProtocolError("a message was too large") : null;
                    }
                    if (Take(message, receiver) is Closed closed) return closed;
                }
            }
            finally
            {
                lock (sync) connected = false;
                alive.Cancel();
                await writing.ConfigureAwait(false);
            }
        }

        Closed? Take(Reader message, IReceiver receiver)
        {
            int size = message.Left;
            while (message.Left > 0)
            {
                var kind = (PartKind)message.Byte();
                Reader part = message.Counted();
                switch (kind)
                {
                    case < PartKind.Reply: receiver.OnRecord((RecordKind)kind, part); break;
                    case PartKind.Reply:
                        receiver.OnReply(part);
                        lock (sync) (replies, unackedBytes) = (replies + 1, unackedBytes + part.Left);
                        break;
                    case PartKind.Ack:
                        lock (sync) outbox.Acknowledge(part.UInt());
                        break;
                    case PartKind.Pong:
                        double sample = (Stamp - part.UInt()) / 10_000.0;
                        Volatile.Write(ref roundTrip, roundTrip == 0 ? sample : roundTrip + (sample - roundTrip) / 8);
                        break;
                    case PartKind.Closed:
                        ClosedByServer = true;
                        return Refusals.Ending(part.Byte(), part.Text());
                }
            }
            lock (sync)
            {
                (lastHeard, bytesReceived) = (Waiting.Now, bytesReceived + size);
                ackDue |= lastHeard - lastAck >= Limits.AckInterval || unackedBytes >= AckBytes;
                if (ackDue) work.Raise();
            }
            return null;
        }

        // A failed write is left for the reader to find, which may yet have the server's last words to read.
        async Task WriteAsync(Connection connection, CancellationToken alive)
        {
            try
            {
                while (!alive.IsCancellationRequested)
                {
                    byte[] message;
                    Task? idle = null;
                    lock (sync)
                    {
                        message = Gather();
                        if (message.Length == 0) idle = work.WaitAsync(double.PositiveInfinity, alive);
                    }
                    await (idle ?? connection.SendAsync(message)).ConfigureAwait(false);
                }
            }
            catch (Exception e) when (Connection.Broke(e) || alive.IsCancellationRequested)
            {
            }
        }

        byte[] Gather()
        {
            var message = new Writer();
            if (enterDue) message.Byte((byte)PartKind.Enter).UInt(0);
            if (ackDue)
            {
                message.Byte((byte)PartKind.Ack).Counted(new Writer().UInt(replies).ToArray());
                message.Byte((byte)PartKind.Ping).Counted(new Writer().UInt(Stamp).ToArray());
                (lastAck, unackedBytes) = (Waiting.Now, 0);
            }
            enterDue = ackDue = false;
            outbox.WriteTo(message);
            bytesSent += message.Length;
            return message.ToArray();
        }
    }
}
