#nullable enable
using System;
using System.Collections;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace SuperServer
{
    /// <summary>Gathers all that the player sees, from a Welcome record on, so that the game is never shown a partial snapshot.</summary>
    sealed class Snapshot
    {
        BitArray? tiles;

        /// <summary>Stands for the world before the first snapshot.</summary>
        public Snapshot() { }

        public Snapshot(Reader r, uint tick, double began)
        {
            (Self, Generation, Zone, Bounds) = (r.Entity(), r.UInt(), r.Text(), new ZoneBounds(r.Int(), r.Int(), r.Int(), r.Int()));
            (View, TickRate, Time, Map) = (r.Length(), r.UInt(), r.Time(), r.Text());
            (Tick, Began) = (tick, began);
        }

        public Entity Self { get; }
        public uint Generation { get; }
        public string Zone { get; } = "";
        public ZoneBounds Bounds { get; }
        public double View { get; }
        public uint TickRate { get; }
        public DateTimeOffset Time { get; }
        public string Map { get; } = "";
        public uint Tick { get; }
        public double Began { get; }
        public Walls Walls { get; private set; } = Walls.None;
        public SortedDictionary<uint, Entity> Entities { get; } = new SortedDictionary<uint, Entity>();

        public void AddWalls(Reader r) => PutWalls(r, true);

        /// <summary>Takes a WallChange record, and leaves alone the walls that the game may hold.</summary>
        public void ChangeWalls(Reader r)
        {
            if (tiles != null) Walls = new Walls(Bounds, tiles = new BitArray(tiles));
            bool blocked = (r.Byte() & 1) != 0;
            PutWalls(r, blocked);
        }

        /// <summary>Says whether another snapshot of the same zone has the same walls.</summary>
        public bool SameWalls(Snapshot other)
        {
            int[] mine = Words(), theirs = other.Words();
            return Enumerable.Range(0, Math.Max(mine.Length, theirs.Length)).All(i => mine.ElementAtOrDefault(i) == theirs.ElementAtOrDefault(i));
        }

        int[] Words()
        {
            int[] words = new int[((tiles?.Length ?? 0) + 31) / 32];
            tiles?.CopyTo(words, 0);
            return words;
        }

        void PutWalls(Reader r, bool wall)
        {
            long tile = 0;
            for (uint runs = r.UInt(); runs > 0; runs--)
            {
                if (tiles == null)
                {
                    if (Math.Min(Bounds.Width, Bounds.Height) < 1 || Math.Max(Bounds.Width, Bounds.Height) > Limits.MapSide) throw new InvalidDataException("a map has no such size");
                    tiles = new BitArray(Bounds.Width * Bounds.Height);
                    Walls = new Walls(Bounds, tiles);
                }
                tile += r.UInt();
                long end = tile + r.UInt();
                if (end > tiles.Length) throw new InvalidDataException("a wall is outside its map");
                for (; tile < end; tile++) tiles[(int)tile] = wall;
            }
        }

        public void Add(Entity entity)
        {
            if (Entities.Count >= Limits.Entities) throw new InvalidDataException("too many entities are in view");
            Entities[entity.Id] = entity;
        }
    }
}
