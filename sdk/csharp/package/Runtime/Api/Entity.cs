#nullable enable

namespace SuperServer
{
    /// <summary>A player or an NPC, at one moment.</summary>
    public readonly struct Entity
    {
        readonly string? kind, name;

        internal Entity(uint id, string kind, string name, Position position, double speed, Json properties)
        {
            (Id, this.kind, this.name, Position, Speed, Properties) = (id, kind, name, position, speed, properties);
        }

        /// <summary>Identifies the entity while both it and the player stay in the zone.</summary>
        public uint Id { get; }
        /// <summary>"player", or an NPC's kind.</summary>
        public string Kind => kind ?? "";
        public string Name => name ?? "";
        public Position Position { get; }
        /// <summary>In tiles a second.</summary>
        public double Speed { get; }
        /// <summary>An object, or null if there are none. Either can be indexed by name.</summary>
        public Json Properties { get; }

        internal int Weight => Kind.Length + Name.Length + Properties.Weight;

        internal Entity At(Position position) => new Entity(Id, Kind, Name, position, Speed, Properties);

        internal Entity Changed(double speed, Json changed) => new Entity(Id, Kind, Name, Position, speed, SuperServer.Properties.Merge(Properties, changed));
    }
}
