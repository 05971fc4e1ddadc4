#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace SuperServer
{
    /// <summary>Logs in, at one of the game's servers. It serves one caller at a time, and keeps no password.</summary>
    sealed class Gate
    {
        // In the order of the next try.
        List<Dialer> servers;

        public Gate(ClientConfig config)
        {
            var trust = new Trust(config);
            string list = string.IsNullOrWhiteSpace(config.Server) ? "localhost" : config.Server;
            servers = list.Split(',').Select(server => new Dialer(new Address(server.Trim()), trust)).OrderBy(_ => Backoff.Below(1)).ToList();
        }

        /// <summary>The login that the player asks for, as opposed to a return.</summary>
        public static Json Request(ClientConfig config)
        {
            return string.IsNullOrEmpty(config.Password)
                ? Json.Object(("protocol", 1), ("token", config.Token!.Trim()))
                : Json.Object(("protocol", 1), ("name", config.Name), ("password", config.Password), ("register", config.Register));
        }

        /// <summary>Logs in for the first time, waiting as the server asks while the timeout allows.</summary>
        public async Task<ISession> AdmitAsync(Json request, double timeout, CancellationToken cancellation)
        {
            using CancellationTokenSource limit = Waiting.Within(timeout, cancellation);
            ClientException? last = null;
            bool hurried = true;
            try
            {
                for (double began = Waiting.Now; ;)
                {
                    try
                    {
                        return await TryAsync(request, hurried, limit.Token).ConfigureAwait(false);
                    }
                    catch (ClientException e) when (e.Slow && Waiting.Now - began < Limits.Request)
                    {
                        hurried = false; // no other server is better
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
        public Task<ISession> ReturnAsync(Grant last, bool hurried, CancellationToken cancellation)
        {
            return TryAsync(Json.Object(("protocol", 1), ("token", last.Token), ("return_to", last.Login)), hurried, cancellation);
        }

        // Asks each server in turn, until one gives an answer that the others would repeat. Failing that, it throws the error that leaves the most hope.
        async Task<ISession> TryAsync(Json request, bool hurried, CancellationToken cancellation)
        {
            var failures = new List<ClientException>();
            foreach (Dialer server in servers)
            {
                try
                {
                    ISession session = await TryServerAsync(server, request, hurried, cancellation).ConfigureAwait(false);
                    // Should the session fail, this server is the likeliest to have failed with it.
                    servers = servers.Skip(failures.Count + 1).Concat(servers.Take(failures.Count + 1)).ToList();
                    return session;
                }
                catch (ClientException e) when (Hope(e) > 0)
                {
                    failures.Add(e);
                }
            }
            throw failures.OrderByDescending(Hope).ThenBy(e => e.RetryAfter).First();
        }

        // Ranks the failures that another server may not share. It is 0 for all else.
        static int Hope(ClientException e) => e.RetryAfter > 0 ? 4 : e.Slow ? 3 : e.Kind == ErrorKind.Untrusted || e.FromStranger ? 2 : e.Kind == ErrorKind.Unreachable ? 1 : 0;

        async Task<ISession> TryServerAsync(Dialer server, Json request, bool hurried, CancellationToken cancellation)
        {
            // A lone server has all the time. So has each of several, once hurrying has found none.
            bool impatient = servers.Count > 1 && hurried;
            using CancellationTokenSource limit = Waiting.Within(impatient ? Limits.Greeting : Limits.Request, cancellation);
            Connection? connection = null;
            try
            {
                connection = await server.OpenAsync(null, limit.Token).ConfigureAwait(false);
                limit.CancelAfter(Waiting.Milliseconds(!impatient ? Limits.Request : request["token"].Kind == JsonKind.Null ? Limits.PasswordAnswer : Limits.TokenAnswer));
                Json answer = await connection.GreetAsync(request, limit.Token).ConfigureAwait(false);
                if (answer["error"].Kind != JsonKind.Null) throw Refusals.Of(answer);
                var session = new WebSocketSession(server, connection, new Grant(answer));
                connection = null;
                return session;
            }
            catch (Exception e) when (Connection.Broke(e) || limit.IsCancellationRequested)
            {
                cancellation.ThrowIfCancellationRequested();
                throw limit.IsCancellationRequested ? TooSlow() : new ClientException(ErrorKind.Unreachable, e.GetBaseException().Message, e);
            }
            finally
            {
                // A login left unread in a frozen server could later replace the session that another gave.
                connection?.Dispose();
            }
        }

        static ClientException TooSlow() => new ClientException(ErrorKind.Unreachable, "it did not answer in time") { Slow = true };
    }
}
