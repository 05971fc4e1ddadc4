#nullable enable
using System;
using System.Collections.Generic;
using System.Diagnostics.CodeAnalysis;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Security;
using System.Net.Sockets;
using System.Security.Authentication;
using System.Security.Cryptography;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace SuperServer
{
    /// <summary>Opens WebSockets to one login, and posts to it. It does without ClientWebSocket, which on Mono cannot be told to trust a private CA, and posts under the same checks.</summary>
    sealed class Dialer
    {
        readonly Address address;
        readonly Trust trust;

        public Dialer(Address address, Trust trust) => (this.address, this.trust) = (address, trust);

        /// <summary>Connects to the given one of the host's addresses, or else to the first that answers.</summary>
        public Task<Connection> OpenAsync(IPAddress? only, CancellationToken cancellation)
        {
            return DialAsync(only, async (socket, stream) =>
            {
                await UpgradeAsync(stream).ConfigureAwait(false);
                return new Connection(socket, stream);
            }, cancellation);
        }

        /// <summary>Posts to an account route, on a connection of its own. It returns that answer, or throws the refusal.</summary>
        public Task<Json> PostAsync(string route, Json request, Action connected, CancellationToken cancellation)
        {
            return DialAsync(null, async (socket, stream) =>
            {
                connected();
                string body = request.ToString();
                await stream.WriteAsync(Encoding.UTF8.GetBytes($"POST {address.Routes}{route} HTTP/1.1\r\nHost: {address.Authority}\r\nConnection: close\r\n"
                    + $"Content-Type: application/json\r\nContent-Length: {Encoding.UTF8.GetByteCount(body)}\r\n\r\n{body}").AsMemory()).ConfigureAwait(false);
                HttpAnswer answer = await HttpAnswer.ReadAsync(stream).ConfigureAwait(false);
                Json fields = JsonReader.Lenient(await answer.ReadBodyAsync().ConfigureAwait(false));
                socket.Dispose();
                if (fields["error"].Kind == JsonKind.String) throw Refusals.Of(fields, answer.RetryAfter);
                if (answer.Status / 100 != 2) throw Refusals.OfStatus(answer, "");
                return fields["name"].Kind == JsonKind.String ? fields : throw ClientException.Stranger("its reply is about no account");
            }, cancellation);
        }

        // The socket is closed if its use fails or is cancelled.
        async Task<T> DialAsync<T>(IPAddress? only, Func<Socket, ReadAhead, Task<T>> use, CancellationToken cancellation)
        {
            IPAddress[] candidates = (only ?? address.Literal) is IPAddress one ? new[] { one }
                : !address.Secure ? new[] { IPAddress.Loopback, IPAddress.IPv6Loopback } // no resolver decides where plain text goes
                : await Dns.GetHostAddressesAsync(address.Host).Unless(cancellation).ConfigureAwait(false);
            Socket socket = await RaceAsync(candidates, cancellation).ConfigureAwait(false);
            try
            {
                // Closing the socket is the one way to end every read and write on every runtime.
                using CancellationTokenRegistration closing = cancellation.Register(socket.Dispose);
                var plain = new NetworkStream(socket, true);
                var stream = new ReadAhead(address.Secure ? await SecureAsync(plain).ConfigureAwait(false) : plain);
                return await use(socket, stream).ConfigureAwait(false);
            }
            catch
            {
                socket.Dispose();
                throw;
            }
        }

        // Each address gets a head start on the next, so that a dead IPv6 route costs little.
        async Task<Socket> RaceAsync(IPAddress[] candidates, CancellationToken cancellation)
        {
            var racing = new Dictionary<Task, Socket>();
            Exception failure = new SocketException((int)SocketError.HostNotFound);
            try
            {
                for (int next = 0; next < candidates.Length || racing.Count > 0; next++)
                {
                    try
                    {
                        if (next < candidates.Length)
                        {
                            var socket = new Socket(candidates[next].AddressFamily, SocketType.Stream, ProtocolType.Tcp) { NoDelay = true };
                            racing.Add(ConnectAsync(socket, candidates[next]), socket);
                        }
                    }
                    catch (SocketException e)
                    {
                        failure = e; // this computer has no such kind of address
                        continue;
                    }
                    IEnumerable<Task> awaited = racing.Keys;
                    if (next + 1 < candidates.Length) awaited = awaited.Append(Task.Delay(Waiting.Milliseconds(Limits.HeadStart), CancellationToken.None));
                    Task first = await Task.WhenAny(awaited).Unless(cancellation).ConfigureAwait(false);
                    if (!racing.Remove(first, out Socket done)) continue;
                    if (((Task<Exception?>)first).Result is not Exception refused) return done;
                    done.Dispose();
                    failure = refused;
                }
                throw failure;
            }
            finally
            {
                foreach (Socket loser in racing.Values) loser.Dispose();
            }
        }

        // Returns the failure and does not throw it, so that an attempt which loses the race leaves no unobserved exception.
        async Task<Exception?> ConnectAsync(Socket socket, IPAddress ip)
        {
            try
            {
                await socket.ConnectAsync(ip, address.Port).ConfigureAwait(false);
                return null;
            }
            catch (Exception e) when (Connection.Broke(e))
            {
                return e;
            }
        }

        async Task<Stream> SecureAsync(Stream plain)
        {
            string? fault = null;
            bool trusted = false;
            var tls = new SslStream(plain, false, (_, leaf, chain, errors) => trusted = (fault = trust.Fault(address, leaf, chain, errors)) == null);
            try
            {
                await tls.AuthenticateAsClientAsync(address.Host, null, SslProtocols.None, false).ConfigureAwait(false);
            }
            catch (Exception e) when (e is AuthenticationException || fault != null)
            {
                tls.Dispose();
                if (fault != null) throw new ClientException(ErrorKind.Untrusted, fault, e);
                if (e.InnerException is Exception cause && Connection.Broke(cause)) throw new IOException(cause.Message, e);
                throw ClientException.Stranger("that port does not speak TLS; the login's is 9733 by default");
            }
            // If the runtime never called the validation callback, the certificate has not been fully checked.
            return trusted ? tls : throw new ClientException(ErrorKind.Untrusted, "this runtime did not let the client check it");
        }

        [SuppressMessage("Security", "CA5350", Justification = "WebSocket's greeting demands SHA-1, and keeps no secret with it.")]
        async Task UpgradeAsync(Stream stream)
        {
            byte[] nonce = new byte[16];
            using (var random = RandomNumberGenerator.Create()) random.GetBytes(nonce);
            string key = Convert.ToBase64String(nonce);
            await stream.WriteAsync(Encoding.ASCII.GetBytes($"GET {address.Routes}play HTTP/1.1\r\nHost: {address.Authority}\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
                + $"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: {key}\r\nSec-WebSocket-Protocol: {Connection.Subprotocol}\r\n\r\n").AsMemory()).ConfigureAwait(false);

            HttpAnswer answer = await HttpAnswer.ReadAsync(stream).ConfigureAwait(false);
            if (answer.Status != 101) throw Refusals.OfStatus(answer, " in place of a WebSocket; the server may be too old, or a proxy may not pass upgrades");
            using var sha1 = SHA1.Create();
            string accept = Convert.ToBase64String(sha1.ComputeHash(Encoding.ASCII.GetBytes(key + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11")));
            if (answer.Header("Sec-WebSocket-Accept") != accept || answer.Header("Sec-WebSocket-Protocol") != Connection.Subprotocol) throw ClientException.Stranger("its WebSocket does not speak " + Connection.Subprotocol);
        }
    }
}
