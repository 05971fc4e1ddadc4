#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace SuperServer
{
    /// <summary>Logs in, or asks about an account, at one of the game's servers. It serves one caller at a time, and keeps no password.</summary>
    sealed class Gate
    {
        // Makes a request of one server, and says when it has connected.
        delegate Task<T> Ask<T>(Dialer server, Action connected, CancellationToken cancellation);

        // In the order of the next try.
        List<Dialer> servers;

        public Gate(ClientConfig config)
        {
            var trust = new Trust(config);
            string list = string.IsNullOrWhiteSpace(config.Server) ? "localhost" : config.Server;
            servers = list.Split(',').Select(server => new Dialer(new Address(server.Trim()), trust)).OrderBy(_ => Backoff.Below(1)).ToList();
        }

        /// <summary>Logs in for the first time.</summary>
        public Task<WebSocketSession> AdmitAsync(Json request, double timeout, CancellationToken cancellation) => RetryAsync(Login(request), request, true, timeout, cancellation);

        /// <summary>Posts to one of an account's routes, and returns the answer.</summary>
        public Task<Json> CallAsync(string route, Json request, bool register, bool hurried, double timeout, CancellationToken cancellation)
        {
            return RetryAsync(async (server, connected, limit) =>
            {
                ClientException? unregistered = null;
                try
                {
                    if (register) await server.PostAsync("register", request, connected, limit).ConfigureAwait(false);
                }
                catch (ClientException e) when (e.Kind is not (ErrorKind.Unreachable or ErrorKind.Untrusted))
                {
                    unregistered = e; // the account may exist already, so the request goes on
                }
                try
                {
                    return await server.PostAsync(route, request, connected, limit).ConfigureAwait(false);
                }
                catch (ClientException e) when (e.Kind == ErrorKind.WrongPassword && unregistered != null)
                {
                    throw unregistered;
                }
            }, request, hurried, timeout, cancellation);
        }

        // Repeats a request, waiting as the server asks while the timeout allows.
        async Task<T> RetryAsync<T>(Ask<T> ask, Json request, bool hurried, double timeout, CancellationToken cancellation)
        {
            using CancellationTokenSource limit = Waiting.Within(timeout, cancellation);
            ClientException? last = null;
            try
            {
                for (double began = Waiting.Now; ;)
                {
                    try
                    {
                        return await TryAsync(ask, request, hurried, limit.Token).ConfigureAwait(false);
                    }
                    catch (ClientException e) when (e.Slow && Waiting.Now - began < Limits.Request)
                    {
                        hurried = false; // all were slow, so give each its full time
                    }
                    catch (ClientException e) when (e.RetryAfter > 0)
                    {
                        double wait = e.RetryAfter + Backoff.Below(e.RetryAfter / 4);
                        if (Waiting.Now + wait > began + timeout) throw;
                        last = e;
                        await Task.Delay(Waiting.Milliseconds(wait), limit.Token).ConfigureAwait(false);
                    }
                }
            }
            catch (OperationCanceledException)
            {
                cancellation.ThrowIfCancellationRequested();
                throw last ?? TooSlow();
            }
        }

        /// <summary>Names the login that it returns to, so that the server can refuse a client that was kicked or replaced while it was cut off.</summary>
        public Task<WebSocketSession> ReturnAsync(Grant last, bool hurried, CancellationToken cancellation)
        {
            Json request = Json.Object(("protocol", 1), ("token", last.Token), ("return_to", last.Login));
            return TryAsync(Login(request), request, hurried, cancellation);
        }

        // Asks each server in turn, until one succeeds or gives a refusal that all would give, such as a wrong password. Otherwise it throws the
        // error that is the likeliest to be temporary.
        async Task<T> TryAsync<T>(Ask<T> ask, Json request, bool hurried, CancellationToken cancellation)
        {
            var failures = new List<ClientException>();
            foreach (Dialer server in servers)
            {
                // This server goes last whatever it answers: after a refusal or a lost session, the others are likelier to work.
                servers = servers.Skip(1).Append(server).ToList();
                try
                {
                    return await TryServerAsync(server, ask, request, hurried, cancellation).ConfigureAwait(false);
                }
                catch (ClientException e) when (Hope(e) > 0)
                {
                    failures.Add(e);
                }
            }
            throw failures.OrderByDescending(Hope).ThenBy(e => e.RetryAfter).First();
        }

        // Ranks a failure by how likely a later try is to succeed. It is 0 for a refusal that every server would give.
        static int Hope(ClientException e) => e.RetryAfter > 0 ? 4 : e.Slow ? 3 : e.Kind == ErrorKind.Untrusted || e.FromStranger ? 2 : e.Kind == ErrorKind.Unreachable ? 1 : 0;

        async Task<T> TryServerAsync<T>(Dialer server, Ask<T> ask, Json request, bool hurried, CancellationToken cancellation)
        {
            // A lone server has all the time. So has each of several, once hurrying has found none.
            bool impatient = servers.Count > 1 && hurried;
            using CancellationTokenSource limit = Waiting.Within(impatient ? Limits.Greeting : Limits.Request, cancellation);
            double patience = !impatient ? Limits.Request : request["token"].Kind == JsonKind.Null ? Limits.PasswordAnswer : Limits.TokenAnswer;
            try
            {
                return await ask(server, () => limit.CancelAfter(Waiting.Milliseconds(patience)), limit.Token).ConfigureAwait(false);
            }
            catch (Exception e) when (Connection.Broke(e) || limit.IsCancellationRequested)
            {
                cancellation.ThrowIfCancellationRequested();
                throw limit.IsCancellationRequested ? TooSlow() : new ClientException(ErrorKind.Unreachable, e.GetBaseException().Message, e);
            }
        }

        static Ask<WebSocketSession> Login(Json request) => async (server, connected, cancellation) =>
        {
            Connection connection = await server.OpenAsync(null, cancellation).ConfigureAwait(false);
            try
            {
                connected();
                Json answer = await connection.GreetAsync(request, cancellation).ConfigureAwait(false);
                if (answer["error"].Kind != JsonKind.Null) throw Refusals.Of(answer, answer["retry_after"].AsNumber());
                var grant = new Grant(answer);
                if (request["character"].AsString().Length > 0 && grant.Character.Name.Length == 0) throw Refusals.WrongProtocol("it is too old to choose a character");
                return new WebSocketSession(server, connection, grant);
            }
            catch
            {
                // A login left unread in a frozen server could later replace the session that another gave.
                connection.Dispose();
                throw;
            }
        };

        static ClientException TooSlow() => new ClientException(ErrorKind.Unreachable, "it did not answer in time") { Slow = true };
    }
}
