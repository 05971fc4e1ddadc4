#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace SuperServer
{
    /// <summary>
    /// Turns the server's records into the newest state of the world, and into happenings for the playout. It reads no clock or socket: the caller
    /// passes in the time and the bytes.
    /// </summary>
    sealed partial class Mirror
    {
        readonly Delay delay;
        Snapshot? arriving;
        uint tick;

        public Mirror(double delay, bool adaptive, bool holdSteps)
        {
            this.delay = new Delay(delay, adaptive);
            Avatar = new Avatar(holdSteps, delay);
            Playout = new Playout(Avatar);
        }

        public Avatar Avatar { get; }
        public Playout Playout { get; }
        public Clock Clock { get; } = new Clock();
        public Snapshot Zone { get; private set; } = new Snapshot();
        /// <summary>The others, as of the newest record, with no delay.</summary>
        public SortedList<uint, Figure> Entities { get; } = new SortedList<uint, Figure>();
        /// <summary>A snapshot has come in this session.</summary>
        public bool Welcomed { get; private set; }
        public uint LastNotice { get; private set; }

        /// <summary>Keeps the world as it was last seen, for the game to draw meanwhile.</summary>
        public void EndSession(double now)
        {
            Playout.Flush();
            Playout.Prompt = null;
            (Welcomed, arriving, LastNotice, early) = (false, null, 0, default);
            Avatar.EndSession(now);
        }

        /// <summary>Takes one record, and skips a kind that it does not know.</summary>
        public void Read(double now, RecordKind kind, Reader r)
        {
            switch (kind)
            {
                case RecordKind.Tick: OnTick(now, r.UInt()); break;
                case RecordKind.Notice: OnNotice(now, r.UInt(), r.Text(), r.Json()); break;
                case RecordKind.NoticeGap: SkipNotices(now, r.UInt()); break;
                case RecordKind.Welcome: arriving = new Snapshot(r, tick, now); break;
                case RecordKind.Walls when arriving != null: arriving.AddWalls(r); break;
                case RecordKind.Enter when arriving != null: arriving.Add(r.Entity()); break;
                case RecordKind.SnapshotEnd when arriving != null: TakeSnapshot(now, arriving); break;
                default:
                    if (Welcomed && arriving == null) ReadNews(now, kind, r);
                    break;
            }
            Playout.Advance(now);
        }

        void OnTick(double now, uint number)
        {
            tick = number;
            if (!Welcomed) return;
            Clock.Observe(now, tick);
            delay.Observe(now, now - Clock.Arrival(tick));
        }

        void ReadNews(double now, RecordKind kind, Reader r)
        {
            if (kind == RecordKind.Clock) Clock.Rebase(tick, r.Time());
            if (kind == RecordKind.Enter) See(now, Due(now), r.Entity());
            if (kind == RecordKind.WallChange) OnWallChange(now, r);
            if (kind < RecordKind.Leave || kind > RecordKind.Emit) return;

            uint id = r.UInt();
            Figure? other = Entities.TryGetValue(id, out Figure found) ? found : null;
            bool own = id == Avatar.Entity.Id;
            string name = (own ? Avatar : other)?.Entity.Name ?? "";
            switch (kind)
            {
                case RecordKind.Leave when other != null: OnLeave(now, other.Entity); break;
                case RecordKind.Move or RecordKind.Stop or RecordKind.Jump when other != null:
                    OnMove(now, other, Moved(other.Entity.Position, r), kind == RecordKind.Stop, kind == RecordKind.Jump);
                    break;
                case RecordKind.Change when own:
                    r.Length(); // the player's own speed comes by placements and paces, in order with their steps
                    OnChange(now, Avatar, Avatar.Entity.Speed, r.Json());
                    break;
                case RecordKind.Change when other != null: OnChange(now, other, r.Length(), r.Json()); break;
                case RecordKind.Talk: Schedule(now, new Talk(id, name, r.Text())); break;
                case RecordKind.Cast: Schedule(now, new Cast(id, name, r.Text(), r.UInt(), (r.Byte() & 1) != 0 ? r.Position() : (Position?)null)); break;
                case RecordKind.Emit: Schedule(now, new Emit(id, r.Text(), r.Json())); break;
            }
        }

        // New walls count at once, so that the next step is planned as the server will judge it.
        void OnWallChange(double now, Reader r)
        {
            Zone.ChangeWalls(r);
            Playout.Tell(now, new WallChange());
        }

        static Position Moved(Position from, Reader r)
        {
            double x = from.X + r.Length(), y = from.Y + r.Length(), facing = Units.Degrees(r.Byte());
            return new Position(x, y, from.Z + (r.Left > 0 ? r.Length() : 0), facing).Rounded;
        }

        // When the current tick is played.
        double Due(double now) => delay.Current == 0 || !Clock.Started ? now : Math.Min(Clock.Arrival(tick), now) + delay.Current;

        void Schedule(double now, Happening h) => Playout.Schedule(Due(now), h);

        // Makes an entity known, or tells how it differs from what was known.
        void See(double now, double due, Entity e)
        {
            if (e.Id == Avatar.Entity.Id) return;
            if (!Entities.TryGetValue(e.Id, out Figure known))
            {
                if (Entities.Count >= Limits.Entities) throw new InvalidDataException("too many entities are in view");
                var track = new Track(now, e.Position);
                Entities[e.Id] = new Figure(e, track);
                Playout.Schedule(due, new Enter(e), new Figure(e, track));
                return;
            }
            if (known.Entity.Position != e.Position)
            {
                bool walked = Track.TravelTime(known.Entity.Position.DistanceTo(e.Position), e.Speed) <= Limits.Lag;
                OnMove(now, known, e.Position, stop: walked, jump: !walked);
            }
            OnChange(now, known, e.Speed, Properties.Difference(known.Entity.Properties, e.Properties));
        }

        void OnLeave(double now, Entity e)
        {
            Entities.Remove(e.Id);
            Schedule(now, new Leave(e.Id, e.Name));
        }

        void OnMove(double now, Figure figure, Position to, bool stop, bool jump)
        {
            double due = Due(now);
            Entity e = figure.Entity;
            double travel = Track.TravelTime(e.Position.DistanceTo(to), e.Speed);
            double glide = Math.Min(Math.Min(travel, due - (figure.MovedAt ?? due)), Limits.Lag);
            if (jump || delay.Current == 0)
            {
                figure.Track.Jump(now, due, to);
            }
            else if (delay.Adaptive && glide > Limits.MoveTime)
            {
                // The server has combined many steps into this move. At the entity's own speed, it lasts until the next one.
                double start = due - Limits.StepInterval;
                figure.Track.Walk(now, start, start + glide, to, e.Speed);
            }
            else
            {
                // A move takes the time since the entity's previous move. If that is not recent, its speed decides.
                double start = figure.MovedAt is double last && last < due && due - last <= Limits.MoveTime
                    ? last
                    : due - Math.Min(Math.Max(travel, Clock.Interval), Limits.MoveTime);
                figure.Track.Walk(now, start, due, to, e.Speed);
            }
            (figure.Entity, figure.MovedAt) = (e.At(to), stop || jump ? (double?)null : due);
            Schedule(now, new Move(figure.Entity, stop, jump));
        }

        void OnChange(double now, Figure figure, double speed, Json changed = default)
        {
            if (speed == figure.Entity.Speed && changed.Kind == JsonKind.Null) return;
            figure.Entity = figure.Entity.Changed(speed, changed);
            // The player's own changes are not delayed, as their placements are not.
            if (figure == Avatar) Playout.Tell(now, new Change(figure.Entity, changed));
            else Schedule(now, new Change(figure.Entity, changed));
        }

        void SkipNotices(double now, uint through)
        {
            if (through <= LastNotice) return;
            Schedule(now, new Gap(through - LastNotice));
            LastNotice = through;
        }

        void OnNotice(double now, uint number, string name, Json data)
        {
            if (number <= LastNotice) return;
            SkipNotices(now, number - 1);
            LastNotice = number;
            Schedule(now, name switch
            {
                "$prompt" when data.Kind == JsonKind.Object => new Prompt(data),
                "$prompt_end" when data.Kind == JsonKind.Object => new PromptEnd((uint)data["id"].AsNumber()),
                _ => (Happening)new Notice(name, data),
            });
        }
    }
}
