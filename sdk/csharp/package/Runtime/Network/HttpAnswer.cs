#nullable enable
using System;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Text;
using System.Threading.Tasks;

namespace SuperServer
{
    /// <summary>Reads one HTTP response from a stream.</summary>
    sealed class HttpAnswer
    {
        readonly Stream stream;
        readonly string[] head;

        HttpAnswer(Stream stream, string[] head) => (this.stream, this.head) = (stream, head);

        public int Status => Number(head[0].Split(' ').ElementAtOrDefault(1));
        public int RetryAfter => Number(Header("Retry-After"));

        /// <summary>Reads the head a byte at a time, because what follows it may be a WebSocket's.</summary>
        public static async Task<HttpAnswer> ReadAsync(Stream stream)
        {
            byte[] head = new byte[Limits.HttpHead];
            for (int n = 1; n <= head.Length; n++)
            {
                if (await stream.ReadAsync(head.AsMemory(n - 1, 1)).ConfigureAwait(false) == 0) throw HungUp();
                if (n == 5 && Encoding.ASCII.GetString(head, 0, n) != "HTTP/") break;
                if (n > 5 && head[n - 1] == '\n' && head[n - 3] == '\n') return new HttpAnswer(stream, Encoding.ASCII.GetString(head, 0, n).Split("\r\n"));
            }
            throw NotHttp();
        }

        public string Header(string name) => head.FirstOrDefault(line => line.StartsWith(name + ":", StringComparison.OrdinalIgnoreCase))?.Remove(0, name.Length + 1).Trim() ?? "";

        /// <summary>Reads the body, which comes in chunks, has a stated length, or ends with the connection.</summary>
        public async Task<string> ReadBodyAsync()
        {
            using var body = new MemoryStream();
            if (Header("Transfer-Encoding").Equals("chunked", StringComparison.OrdinalIgnoreCase))
            {
                for (int size; (size = await ReadChunkSizeAsync().ConfigureAwait(false)) > 0;)
                {
                    if (!await CopyAsync(body, size).ConfigureAwait(false)) throw HungUp();
                }
            }
            else if (Header("Content-Length").Length == 0) await CopyAsync(body, int.MaxValue).ConfigureAwait(false);
            else if (!await CopyAsync(body, Number(Header("Content-Length"))).ConfigureAwait(false)) throw HungUp();
            return Encoding.UTF8.GetString(body.ToArray());
        }

        // Reads the next line that is not empty: the previous chunk's data ends in a line break.
        async Task<int> ReadChunkSizeAsync()
        {
            byte[] line = new byte[Limits.ChunkHead];
            for (int n = 1; n <= line.Length; n++)
            {
                if (await stream.ReadAsync(line.AsMemory(n - 1, 1)).ConfigureAwait(false) == 0) throw HungUp();
                if (n <= 2 || line[n - 1] != '\n') continue;
                if (int.TryParse(Encoding.ASCII.GetString(line, 0, n).Split(';')[0], NumberStyles.HexNumber, CultureInfo.InvariantCulture, out int size)) return size;
                break;
            }
            throw NotHttp();
        }

        // Returns whether all of the bytes came before the stream's end.
        async Task<bool> CopyAsync(MemoryStream body, int count)
        {
            for (byte[] piece = new byte[Math.Min(count, 4096)]; count > 0;)
            {
                int read = await stream.ReadAsync(piece.AsMemory(0, Math.Min(count, piece.Length))).ConfigureAwait(false);
                if (read == 0) return false;
                if (body.Length + read > Limits.HttpBody) throw ClientException.Stranger("its reply is too long");
                body.Write(piece, 0, read);
                count -= read;
            }
            return true;
        }

        static int Number(string? text) => int.TryParse(text, NumberStyles.None, CultureInfo.InvariantCulture, out int number) ? number : 0;

        static EndOfStreamException HungUp() => new EndOfStreamException("the server hung up");

        static ClientException NotHttp() => ClientException.Stranger("that port does not speak HTTP");
    }
}
