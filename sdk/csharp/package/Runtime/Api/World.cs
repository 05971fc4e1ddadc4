#nullable enable
using System;
using System.Collections.Generic;

namespace SuperServer
{
    /// <summary>
    /// What the player sees at one moment. It is the caller's to keep, and changes only when it is
    /// handed to <see cref="Client.GetWorld"/> or <see cref="Client.GetNewest"/> to be filled again.
    /// </summary>
    public sealed class World
    {
        Entity[] entities = Array.Empty<Entity>();
        int count;

        public string Zone { get; private set; } = "";
        /// <summary>The map's file name, or empty.</summary>
        public string Map { get; private set; } = "";
        public ZoneBounds Bounds { get; private set; }
        public Walls Walls { get; private set; } = Walls.None;
        /// <summary>How far the player sees.</summary>
        public double View { get; private set; }
        public Entity Self { get; private set; }
        /// <summary>All others, by id. A foreach over them allocates nothing.</summary>
        public ArraySegment<Entity> Entities => new ArraySegment<Entity>(entities, 0, count);

        /// <summary>Returns the first of the other entities that has the given name.</summary>
        public Entity? Named(string name)
        {
            for (int i = 0; i < count; i++)
            {
                if (entities[i].Name == name) return entities[i];
            }
            return null;
        }

        /// <summary>Shows the figures as they are drawn at a time, or without one as they were last given.</summary>
        internal World Fill(Snapshot zone, Entity self, IList<Figure> figures, double? now)
        {
            (Zone, Map, Bounds, Walls, View, Self, count) = (zone.Zone, zone.Map, zone.Bounds, zone.Walls, zone.View, self, figures.Count);
            if (entities.Length < count) entities = new Entity[2 * count];
            for (int i = 0; i < count; i++) entities[i] = now is double time ? figures[i].Drawn(time) : figures[i].Entity;
            return this;
        }
    }
}
