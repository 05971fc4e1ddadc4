package superserver.client;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import superserver.client.Happening.Change;
import superserver.client.Happening.Enter;
import superserver.client.Happening.Leave;
import superserver.client.Happening.Move;
import superserver.client.transport.Malformed;

/** A whole view, gathered from a Welcome record up to SnapshotEnd. */
final class Snapshot {
  final Entity self;
  final long generation;
  final String zone;
  final Bounds bounds;
  final double view;
  final long rate;
  final long unixMillis;
  final String map;
  final Map<Long, Entity> others = new LinkedHashMap<>();
  private final BitSet tiles = new BitSet();

  Snapshot(Decoder welcome) throws Malformed {
    self = welcome.entity();
    generation = welcome.uint();
    zone = welcome.text();
    bounds = new Bounds(welcome.signed(), welcome.signed(), welcome.signed(), welcome.signed());
    view = welcome.units();
    rate = welcome.uint();
    unixMillis = welcome.time();
    map = welcome.text();
    if (rate == 0 || bounds.width() < 0 || bounds.height() < 0) {
      throw new Malformed("a welcome's rate or size is out of range");
    }
  }

  void addWalls(Decoder runs) throws Malformed {
    Walls.put(bounds, tiles, runs, true);
  }

  World world() {
    return new World(zone, map, bounds, new Walls(bounds, tiles), view, self, List.of());
  }

  /** Returns the happenings that lead from an earlier view of the same visit to this one. */
  List<Happening> since(Mirror known, Entity player) {
    List<Happening> out = new ArrayList<>();
    for (Entity old : known.others()) {
      if (!isSame(old, others.get(old.id()))) {
        out.add(new Leave(old.id(), old.name()));
      }
    }
    addChange(out, known.self().with(player.speed(), known.self().properties()), player);
    for (Entity entity : others.values()) {
      Entity old = known.get(entity.id());
      if (!isSame(old, entity)) {
        out.add(new Enter(entity));
        continue;
      }
      if (!old.position().equals(entity.position())) {
        out.add(new Move(entity.id(), entity.name(), entity.position(), false, true));
      }
      addChange(out, old, entity);
    }
    return out;
  }

  private static boolean isSame(Entity a, Entity b) {
    return a != null && b != null && a.name().equals(b.name()) && a.kind().equals(b.kind());
  }

  private static void addChange(List<Happening> out, Entity old, Entity entity) {
    Map<String, Object> changed = new LinkedHashMap<>();
    old.properties().keySet().forEach(key -> changed.put(key, null));
    changed.putAll(entity.properties());
    changed.entrySet().removeAll(old.properties().entrySet());
    if (!changed.isEmpty() || old.speed() != entity.speed()) {
      out.add(new Change(entity, Collections.unmodifiableMap(changed)));
    }
  }
}
