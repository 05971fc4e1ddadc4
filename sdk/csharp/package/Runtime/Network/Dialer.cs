#nullable enable
using System;
using System.Collections.Generic;
using System.Diagnostics.CodeAnalysis;
using System.Globalization;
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
    /// <summary>Opens WebSockets to one login. It does without ClientWebSocket, which on Mono cannot be told to trust a private CA.</summary>
    sealed class Dialer
    {
        readonly Address address;
        readonly Trust trust;

        public Dialer(Address address, Trust trust) => (this.address, this.trust) = (address, trust);

        /// <summary>Connects to the given one of the host's addresses, or else to the first that answers.</summary>
        public async Task<Connection> OpenAsync(IPAddress? only, CancellationToken cancellation)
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
                await UpgradeAsync(stream).ConfigureAwait(false);
                return new Connection(socket, stream);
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

        // Returns the failure, so that a loser's is not left unobserved.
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
            // A runtime that never asked would have checked too little.
            return trusted ? tls : throw new ClientException(ErrorKind.Untrusted, "this runtime did not let the client check it");
        }

        [SuppressMessage("Security", "CA5350", Justification = "WebSocket's greeting demands SHA-1, and keeps no secret with it.")]
        async Task UpgradeAsync(Stream stream)
        {
            byte[] nonce = new byte[16];
            using (var random = RandomNumberGenerator.Create()) random.GetBytes(nonce);
            string key = Convert.ToBase64String(nonce);
            await stream.WriteAsync(Encoding.ASCII.GetBytes($"GET {address.Path} HTTP/1.1\r\nHost: {address.Authority}\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
                + $"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: {key}\r\nSec-WebSocket-Protocol: {Connection.Subprotocol}\r\n\r\n").AsMemory()).ConfigureAwait(false);

            string[] head = await ReadHeadAsync(stream).ConfigureAwait(false);
            string Header(string name) => head.FirstOrDefault(line => line.StartsWith(name + ":", StringComparison.OrdinalIgnoreCase))?.Remove(0, name.Length + 1).Trim() ?? "";
            static int Number(string? text) => int.TryParse(text, NumberStyles.None, CultureInfo.InvariantCulture, out int number) ? number : 0;

            int status = Number(head[0].Split(' ').ElementAtOrDefault(1));
            if (status != 101) throw Refusals.OfStatus(status, Number(Header("Retry-After")));
            using var sha1 = SHA1.Create();
            string accept = Convert.ToBase64String(sha1.ComputeHash(Encoding.ASCII.GetBytes(key + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11")));
            if (Header("Sec-WebSocket-Accept") != accept || Header("Sec-WebSocket-Protocol") != Connection.Subprotocol) throw ClientException.Stranger("its WebSocket does not speak " + Connection.Subprotocol);
        }

        // Reads a byte at a time, because what follows the head is the WebSocket's.
        static async Task<string[]> ReadHeadAsync(Stream stream)
        {
            byte[] head = new byte[Limits.HttpHead];
            for (int n = 1; n <= head.Length; n++)
            {
                if (await stream.ReadAsync(head.AsMemory(n - 1, 1)).ConfigureAwait(false) == 0) throw new EndOfStreamException("the server hung up");
                if (n == 5 && Encoding.ASCII.GetString(head, 0, n) != "HTTP/") break;
                if (n > 5 && head[n - 1] == '\n' && head[n - 3] == '\n') return Encoding.ASCII.GetString(head, 0, n).Split("\r\n");
            }
            throw ClientException.Stranger("that port does not speak HTTP");
        }
    }
}
