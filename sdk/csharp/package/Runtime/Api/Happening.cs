#nullable enable
using System.Collections.Generic;
using System.Linq;

namespace SuperServer
{
    /// <summary>Something for the game to show. Ignore types that you do not know: later versions may add some.</summary>
    public abstract class Happening
    {
        private protected Happening(int weight = 0) => Weight = weight;

        /// <summary>About how much text it holds, for the bound on queues.</summary>
        internal int Weight { get; }
    }

    /// <summary>The player is in a zone, by login or by travel. Forget every entity: an Enter follows for each one in view.</summary>
    public sealed class Welcome : Happening
    {
        internal Welcome(Snapshot s) : base(s.Self.Weight + s.Zone.Length + s.Map.Length) => (Self, Zone, Map, Bounds) = (s.Self, s.Zone, s.Map, s.Bounds);

        public Entity Self { get; }
        public string Zone { get; }
        /// <summary>The map's file name, or empty.</summary>
        public string Map { get; }
        public ZoneBounds Bounds { get; }
    }

    /// <summary>An entity has come into view.</summary>
    public sealed class Enter : Happening
    {
        internal Enter(Entity entity) : base(entity.Weight) => Entity = entity;

        public Entity Entity { get; }
    }

    /// <summary>An entity is out of view.</summary>
    public sealed class Leave : Happening
    {
        internal Leave(uint id, string name) => (Id, Name) = (id, name);

        public uint Id { get; }
        public string Name { get; }
    }

    /// <summary>Where another entity has got to.</summary>
    public sealed class Move : Happening
    {
        internal Move(Entity entity, bool stop, bool jump) => (Id, Name, Position, Stop, Jump) = (entity.Id, entity.Name, entity.Position, stop, jump);

        public uint Id { get; }
        public string Name { get; }
        public Position Position { get; }
        /// <summary>It stands still now.</summary>
        public bool Stop { get; }
        /// <summary>It did not walk there.</summary>
        public bool Jump { get; }
    }

    /// <summary>The speed or properties of an entity have changed, perhaps the player's own.</summary>
    public sealed class Change : Happening
    {
        internal Change(Entity entity, Json changed) : base(entity.Weight + changed.Weight) => (Entity, Changed) = (entity, changed);

        public Entity Entity { get; }
        /// <summary>The properties that changed, with null for one that is gone.</summary>
        public Json Changed { get; }
    }

    /// <summary>A line that an entity said, the player's own included.</summary>
    public sealed class Talk : Happening
    {
        internal Talk(uint id, string name, string text) : base(text.Length) => (Id, Name, Text) = (id, name, text);

        public uint Id { get; }
        public string Name { get; }
        public string Text { get; }
    }

    /// <summary>A spell that an entity cast, the player's own included.</summary>
    public sealed class Cast : Happening
    {
        internal Cast(uint id, string name, string spell, uint target, Position? point) : base(spell.Length)
        {
            (Id, Name, Spell, Target, Point) = (id, name, spell, target, point);
        }

        public uint Id { get; }
        public string Name { get; }
        public string Spell { get; }
        /// <summary>0 for none. It may be out of view.</summary>
        public uint Target { get; }
        public Position? Point { get; }
    }

    /// <summary>A script's message to all who see an entity, or with Id 0 to the zone.</summary>
    public sealed class Emit : Happening
    {
        internal Emit(uint id, string name, Json data) : base(name.Length + data.Weight) => (Id, Name, Data) = (id, name, data);

        public uint Id { get; }
        /// <summary>The message's name, not the entity's.</summary>
        public string Name { get; }
        public Json Data { get; }
    }

    /// <summary>A script's message to this player. A session's notices come once and in order, or a Gap stands in their place.</summary>
    public sealed class Notice : Happening
    {
        internal Notice(string name, Json data) : base(name.Length + data.Weight) => (Name, Data) = (name, data);

        public string Name { get; }
        public Json Data { get; }
    }

    /// <summary>A question for <see cref="Client.Answer"/>. It replaces an earlier one.</summary>
    public sealed class Prompt : Happening
    {
        internal Prompt(Json data) : base(data.Weight)
        {
            (Id, From, Name, Text) = ((uint)data["id"].AsNumber(), (uint)data["from"].AsNumber(), data["name"].AsString(), data["text"].AsString());
            Choices = data["choices"].Items.Select(choice => choice.AsString()).ToList().AsReadOnly();
        }

        public uint Id { get; }
        /// <summary>The NPC that asks, or 0.</summary>
        public uint From { get; }
        /// <summary>That NPC's name, or empty.</summary>
        public string Name { get; }
        public string Text { get; }
        public IReadOnlyList<string> Choices { get; }
    }

    /// <summary>A prompt was withdrawn.</summary>
    public sealed class PromptEnd : Happening
    {
        internal PromptEnd(uint id) => Id = id;

        public uint Id { get; }
    }

    /// <summary>The outcome of one of the player's events.</summary>
    public sealed class Verdict : Happening
    {
        /// <summary>The reason when the session ended first. The event may have run.</summary>
        public const string Unknown = "unknown";

        internal Verdict(in Judgement j, string label, Position position) : base(j.Reply.Weight + j.Reason.Length + j.Detail.Length)
        {
            (Ref, Event, Accepted, Reply, Reason, Detail, Tick, Position) = (j.Ref, label, j.Accepted, j.Reply, j.Reason, j.Detail, j.Tick, position);
        }

        /// <summary>The same as its ticket's.</summary>
        public uint Ref { get; }
        /// <summary>"walk", "talk", "cast", "interact", "answer", or the name of one of the game's own.</summary>
        public string Event { get; }
        public bool Accepted { get; }
        /// <summary>What the handler returned, if the event was accepted.</summary>
        public Json Reply { get; }
        /// <summary>If it was rejected: the server's code for why, such as "too_far", or a script's own.</summary>
        public string Reason { get; }
        /// <summary>If it was rejected: a sentence for people, or empty.</summary>
        public string Detail { get; }
        /// <summary>The tick in which it ran, or 0 if it reached no zone.</summary>
        public uint Tick { get; }
        /// <summary>Where the server now has the player.</summary>
        public Position Position { get; }
    }

    /// <summary>The server has put the player elsewhere in the zone. While a script pushes the player, a Placed comes at each tick.</summary>
    public sealed class Placed : Happening
    {
        internal Placed(Position position, bool correction) => (Position, Correction) = (position, correction);

        public Position Position { get; }
        /// <summary>The cause was a rejected step, and not a script.</summary>
        public bool Correction { get; }
    }

    /// <summary>The zone's walls have changed. <see cref="World.Walls"/> has the new ones, from the next GetWorld on.</summary>
    public sealed class WallChange : Happening
    {
        internal WallChange() { }
    }

    /// <summary>Stands in for the Enter, Leave, Move, Change and WallChange happenings that the game was too slow to take. Replace every entity with these, and read the walls again.</summary>
    public sealed class Refresh : Happening
    {
        internal Refresh(Entity self, IReadOnlyList<Entity> entities) => (Self, Entities) = (self, entities);

        public Entity Self { get; }
        /// <summary>All others, by id.</summary>
        public IReadOnlyList<Entity> Entities { get; }
    }

    /// <summary>
    /// Counts what was lost: notices that the server dropped while the connection was cut, or happenings that did not fit in the client's queue.
    /// </summary>
    public sealed class Gap : Happening
    {
        internal Gap(long notices = 0) => Notices = notices;

        /// <summary>Prompts count too. <see cref="Client.Prompt"/> has the latest that arrived.</summary>
        public long Notices { get; internal set; }
        /// <summary>Each is still in its ticket.</summary>
        public long Verdicts { get; internal set; }
        /// <summary>Talk, casts, emits and the like.</summary>
        public long Other { get; internal set; }
    }

    /// <summary>The session has ended.</summary>
    public sealed class Closed : Happening
    {
        internal Closed(string reason, bool final, string detail = "") : base(detail.Length) => (Reason, IsFinal, Detail) = (reason, final, detail);

        /// <summary>
        /// The client stays out after "logoff", "replaced", "kicked", "banned", "protocol_error" or "bad_token".
        /// It returns by itself after "timeout", "restart", "overloaded" or "refused".
        /// </summary>
        public string Reason { get; }
        /// <summary>What the reason does not say, such as the operator's words for a ban; or empty.</summary>
        public string Detail { get; }
        /// <summary>The client will not log in again, and this is the last happening.</summary>
        public bool IsFinal { get; }
    }
}
