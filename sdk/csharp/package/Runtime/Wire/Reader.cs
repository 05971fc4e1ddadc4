#nullable enable
using System;
using System.IO;
using System.Text;

namespace SuperServer
{
    /// <summary>Reads the protocol's encodings, and throws InvalidDataException at what is cut short or out of range.</summary>
    struct Reader
    {
        readonly byte[] bytes;
        readonly int end;
        int at;

        public Reader(byte[] bytes, int start, int length) => (this.bytes, at, end) = (bytes, start, start + length);

        public int Left => end - at;

        public byte Byte() => at < end ? bytes[at++] : throw new InvalidDataException("a message is cut short");

        public ulong Long()
        {
            ulong value = 0;
            for (int shift = 0; shift < 63; shift += 7)
            {
                byte next = Byte();
                value |= (ulong)(next & 127) << shift;
                if (next < 128) return value;
            }
            throw new InvalidDataException("a number is too long");
        }

        public uint UInt() => Long() is var value && value <= uint.MaxValue ? (uint)value : throw new InvalidDataException("a number is too large");

        public int Int()
        {
            uint folded = UInt();
            return (int)(folded >> 1) ^ -(int)(folded & 1);
        }

        public double Length() => Int() / 1000.0;

        public DateTimeOffset Time()
        {
            ulong milliseconds = Long();
            return milliseconds < Limits.UnixMilliseconds ? DateTimeOffset.FromUnixTimeMilliseconds((long)milliseconds) : throw new InvalidDataException("a time is too late");
        }

        /// <summary>Takes a length and that many bytes.</summary>
        public Reader Counted()
        {
            uint length = UInt();
            if (length > Left) throw new InvalidDataException("a message is cut short");
            at += (int)length;
            return new Reader(bytes, at - (int)length, (int)length);
        }

        public string Text()
        {
            Reader text = Counted();
            return Encoding.UTF8.GetString(bytes, text.at, text.Left);
        }

        public Json Json() => JsonReader.Lenient(Text());

        public Position Position() => new Position(Length(), Length(), Length(), Units.Degrees(Byte()));

        public Entity Entity() => new Entity(UInt(), Text(), Text(), Position(), Length(), Json());
    }
}
