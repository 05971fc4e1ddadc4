#nullable enable
using System.Collections.Generic;
using System.IO;

namespace SuperServer
{
    enum PartKind : byte { Event = 64, Reply = Event, Enter = 65, Ack = 66, Ping = 67, Pong = 68, Closed = 69 }

    /// <summary>A session's events, each kept until the server has said that it has it. Events are numbered from 1.</summary>
    sealed class Outbox
    {
        // A message is filled up to here. The largest event still fits behind that.
        const int Batch = 8 << 10;

        readonly List<byte[]> kept = new List<byte[]>();
        uint acked;
        int written; // how many of those kept have gone out on this connection

        public int Bytes { get; private set; }

        public void Add(byte[] message)
        {
            kept.Add(message);
            Bytes += message.Length;
        }

        /// <summary>Forgets the events up to a number.</summary>
        public void Acknowledge(double received)
        {
            if (!(received >= acked && received - acked <= written)) throw new InvalidDataException("the server's count of events is impossible");
            int count = (int)(received - acked);
            for (int i = 0; i < count; i++) Bytes -= kept[i].Length;
            kept.RemoveRange(0, count);
            (acked, written) = ((uint)received, written - count);
        }

        /// <summary>Starts over on a new connection, after the events that the server says it has.</summary>
        public void Rewind(double received)
        {
            // An earlier connection may have got further than the last one did.
            written = kept.Count;
            Acknowledge(received);
            written = 0;
        }

        public void WriteTo(Writer message)
        {
            while (written < kept.Count && message.Length < Batch) message.Byte((byte)PartKind.Event).Counted(kept[written++]);
        }
    }
}
