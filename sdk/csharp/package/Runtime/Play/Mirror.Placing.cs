#nullable enable
using System.Linq;

namespace SuperServer
{
    // Where the player is: snapshots, placements and changes of speed (paces), which may overtake each other.
    sealed partial class Mirror
    {
        // The last placement that overtook its zone's snapshot.
        Placement early;

        /// <summary>
        /// Takes a placement, or keeps it back if its zone's snapshot has yet to come. Until then, events bear the old
        /// generation and are rejected as meant for the old zone, which is what the game still shows.
        /// </summary>
        public void OnPlacement(double now, Placement p)
        {
            if (p.Generation <= Avatar.Generation) return;
            if (p.Cause == Cause.Entry) Avatar.Entry = p.Generation;
            if (!Welcomed || Avatar.Travelling) early = p;
            else Place(now, p);
        }

        public void OnPace(double now, uint generation, double speed)
        {
            if (generation == early.Generation) early.Speed = speed;
            else if (generation == Avatar.Generation) OnChange(now, Avatar, speed);
        }

        // Moves the player within the zone, unless a newer placement has been applied.
        void Place(double now, Placement p)
        {
            if (p.Generation <= Avatar.Generation) return;
            Avatar.Place(now, p.Generation, p.Position, p.Cause);
            Playout.Tell(now, new Placed(p.Position, p.Cause == Cause.Correction));
            OnChange(now, Avatar, p.Speed);
        }

        void TakeSnapshot(double now, Snapshot s)
        {
            if (Welcomed && s.Zone == Zone.Zone && s.Self.Id == Avatar.Entity.Id) CatchUp(now, s);
            else Arrive(now, s);
            s.Entities.Clear();
            (Zone, arriving) = (s, null);
            if (Avatar.Travelling) return;
            if (early.Generation == Avatar.Generation) OnChange(now, Avatar, early.Speed); // the speed may have changed since the snapshot
            Place(now, early);
            early = default;
        }

        // Starts afresh in a zone. What is left of the last one plays out at once.
        void Arrive(double now, Snapshot s)
        {
            Playout.Flush();
            Clock.Start(s);
            Entities.Clear();
            (Welcomed, Avatar.Entity) = (true, s.Self);
            Avatar.Place(now, s.Generation, s.Self.Position, Cause.Entry);
            Playout.Schedule(now, new Welcome(s));
            foreach (Entity e in s.Entities.Values) See(now, now, e);
        }

        // Tells only what changed while the connection was away.
        void CatchUp(double now, Snapshot s)
        {
            Clock.Rebase(s.Tick, s.Time);
            if (!s.SameWalls(Zone)) Playout.Tell(now, new WallChange());
            foreach (Entity was in Entities.Values.Select(figure => figure.Entity).ToList())
            {
                if (!s.Entities.TryGetValue(was.Id, out Entity e) || e.Name != was.Name || e.Kind != was.Kind) OnLeave(now, was);
            }
            foreach (Entity e in s.Entities.Values) See(now, Due(now), e);
            OnChange(now, Avatar, Avatar.Entity.Speed, Properties.Difference(Avatar.Entity.Properties, s.Self.Properties));
            Place(now, new Placement { Generation = s.Generation, Position = s.Self.Position, Speed = s.Self.Speed });
        }
    }
}
