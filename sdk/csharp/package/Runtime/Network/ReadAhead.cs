#nullable enable
using System;
using System.IO;
using System.Threading;
using System.Threading.Tasks;

namespace SuperServer
{
    /// <summary>
    /// Serves small reads from a buffer, because each read of Mono's SslStream allocates tens of kilobytes.
    /// BufferedStream will not do: it holds up a write for as long as a read is waiting.
    /// </summary>
    sealed class ReadAhead : Stream
    {
        readonly Stream inner;
        readonly byte[] held = new byte[16 << 10];
        int start, end;

        public ReadAhead(Stream inner) => this.inner = inner;

        /// <summary>Is called whenever bytes have come.</summary>
        public Action? Heard { get; set; }

        public override bool CanRead => true;
        public override bool CanWrite => true;
        public override bool CanSeek => false;
        public override long Length => throw new NotSupportedException();
        public override long Position { get => throw new NotSupportedException(); set => throw new NotSupportedException(); }

        public override async ValueTask<int> ReadAsync(Memory<byte> buffer, CancellationToken cancellationToken = default)
        {
            if (start == end)
            {
                (start, end) = (0, await inner.ReadAsync(held.AsMemory(), cancellationToken).ConfigureAwait(false));
                Heard?.Invoke();
            }
            int count = Math.Min(buffer.Length, end - start);
            held.AsMemory(start, count).CopyTo(buffer);
            start += count;
            return count;
        }

        public override Task<int> ReadAsync(byte[] buffer, int offset, int count, CancellationToken cancellationToken) => ReadAsync(buffer.AsMemory(offset, count), cancellationToken).AsTask();
        public override ValueTask WriteAsync(ReadOnlyMemory<byte> buffer, CancellationToken cancellationToken = default) => inner.WriteAsync(buffer, cancellationToken);
        public override Task WriteAsync(byte[] buffer, int offset, int count, CancellationToken cancellationToken) => inner.WriteAsync(buffer, offset, count, cancellationToken);
        public override Task FlushAsync(CancellationToken cancellationToken) => inner.FlushAsync(cancellationToken);
        public override void Flush() => inner.Flush();

        // A WebSocket reads and writes only asynchronously.
        public override int Read(byte[] buffer, int offset, int count) => throw new NotSupportedException();
        public override void Write(byte[] buffer, int offset, int count) => throw new NotSupportedException();
        public override long Seek(long offset, SeekOrigin origin) => throw new NotSupportedException();
        public override void SetLength(long value) => throw new NotSupportedException();

        protected override void Dispose(bool disposing)
        {
            if (disposing) inner.Dispose();
            base.Dispose(disposing);
        }
    }
}
