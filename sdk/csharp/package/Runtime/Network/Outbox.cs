#nullable enable
using System;
using System.Collections.Generic;
using System.IO;

namespace SuperServer
{
    enum PartKind : byte { Event = 64, Reply = Event, Enter = 65, Ack = 66, Ping = 67, Pong = 68, Closed = 69 }

    /// <summary>A session's events, each kept until the server is known to have it. Events are numbered from 1.</summary>
    sealed class Outbox
    {
        // A message is filled up to here. The largest event still fits behind that.
        const int Batch = 8 << 10;

        readonly List<(uint Ref, byte[] Message)> kept = new List<(uint, byte[])>();
        uint acked;
        int written; // how many of those kept have gone out on this connection

        public int Bytes { get; private set; }

        public void Add(uint reference, byte[] message)
        {
            kept.Add((reference, message));
            Bytes += message.Length;
        }

        /// <summary>Forgets the events up to a number. A verdict may have told of more already.</summary>
        public void Acknowledge(uint received) => Forget(Math.Max(received, acked));

        /// <summary>Forgets an event that has its verdict, and all before it, without waiting for the server's next count.</summary>
        public void Judged(uint reference) => Forget(acked + 1.0 + kept.FindIndex(0, written, e => e.Ref == reference));

        void Forget(double received)
        {
            if (!(received >= acked && received - acked <= written)) throw new InvalidDataException("the server's count of events is impossible");
            int count = (int)(received - acked);
            for (int i = 0; i < count; i++) Bytes -= kept[i].Message.Length;
            kept.RemoveRange(0, count);
            (acked, written) = ((uint)received, written - count);
        }

        /// <summary>Starts over on a new connection, after the events that the server says it has.</summary>
        public void Rewind(double received)
        {
            // An earlier connection may have got further than the last one did.
            written = kept.Count;
            Forget(received);
            written = 0;
        }

        public void WriteTo(Writer message)
        {
            while (written < kept.Count && message.Length < Batch) message.Byte((byte)PartKind.Event).Counted(kept[written++].Message);
        }
    }
}
