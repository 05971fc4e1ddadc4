#nullable enable
using System;
using System.IO;
using System.Net;
using System.Net.Sockets;
using System.Net.WebSockets;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace SuperServer
{
    /// <summary>One WebSocket. It allows one read and one write at a time, and disposing of it ends both.</summary>
    sealed class Connection : IDisposable
    {
        public const string Subprotocol = "superserver.1";

        readonly Socket socket;
        readonly ReadAhead stream;
        readonly WebSocket webSocket;
        // One byte more than a message may have, so that a larger one shows.
        readonly byte[] buffer = new byte[Limits.Message + 1];

        public Connection(Socket socket, ReadAhead stream)
        {
            (this.socket, this.stream, Remote) = (socket, stream, ((IPEndPoint)socket.RemoteEndPoint).Address);
            webSocket = WebSocket.CreateFromStream(stream, false, Subprotocol, Timeout.InfiniteTimeSpan);
        }

        public IPAddress Remote { get; }
        /// <summary>The code of the server's close frame, or 0.</summary>
        public int CloseCode => (int?)webSocket.CloseStatus ?? 0;

        /// <summary>Has an action called whenever bytes come, which on a slow link is long before a large message is whole.</summary>
        public void OnHeard(Action action) => stream.Heard = action;

        /// <summary>Says whether an exception can come from a network failure, and so is not a bug.</summary>
        public static bool Broke(Exception e) => e is IOException or SocketException or WebSocketException or ObjectDisposedException or OperationCanceledException or InvalidOperationException;

        /// <summary>Sends the first message, a login or a resume, and returns the server's answer.</summary>
        public async Task<Json> GreetAsync(Json greeting, CancellationToken cancellation)
        {
            const int TryAgainLater = 1013;
            using CancellationTokenRegistration closing = cancellation.Register(Dispose);
            try
            {
                await SendAsync(Encoding.UTF8.GetBytes(greeting.ToString()), WebSocketMessageType.Text).ConfigureAwait(false);
                Json answer = JsonReader.Lenient(Encoding.UTF8.GetString(buffer, 0, (await ReceiveAsync(WebSocketMessageType.Text).ConfigureAwait(false)).Left));
                return answer.Kind == JsonKind.Object ? answer : throw new InvalidDataException();
            }
            catch (InvalidDataException)
            {
                throw ClientException.Stranger("its reply is no login");
            }
            catch (EndOfStreamException) when (CloseCode == TryAgainLater)
            {
                throw new ClientException(ErrorKind.Busy) { RetryAfter = 1 };
            }
        }

        public Task SendAsync(byte[] message, WebSocketMessageType type = WebSocketMessageType.Binary)
        {
            return webSocket.SendAsync(new ArraySegment<byte>(message), type, true, CancellationToken.None);
        }

        /// <summary>Returns a whole message, which is valid until the next call.</summary>
        public async Task<Reader> ReceiveAsync(WebSocketMessageType expected = WebSocketMessageType.Binary)
        {
            for (int length = 0; ;)
            {
                WebSocketReceiveResult piece = await webSocket.ReceiveAsync(new ArraySegment<byte>(buffer, length, buffer.Length - length), CancellationToken.None).ConfigureAwait(false);
                length += piece.Count;
                if (piece.MessageType == WebSocketMessageType.Close) throw new EndOfStreamException($"the server hung up with code {CloseCode}");
                if (piece.MessageType != expected || length > Limits.Message) throw new InvalidDataException("a message is too large, or of the wrong type");
                if (piece.EndOfMessage) return new Reader(buffer, 0, length);
            }
        }

        public void Dispose()
        {
            socket.Dispose();
            webSocket.Dispose();
        }
    }
}
