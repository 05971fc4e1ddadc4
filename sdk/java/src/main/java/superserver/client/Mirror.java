package superserver.client;

import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import superserver.client.Happening.Change;
import superserver.client.Happening.Enter;
import superserver.client.Happening.Leave;
import superserver.client.Happening.Move;
import superserver.client.Happening.Welcome;

/** The entities in view after some happenings. The player's own position is the {@link Avatar}'s to know. */
final class Mirror {
  private final Map<Long, Entity> others = new TreeMap<>();
  private Entity self = new Entity(0, "player", "", new Position(0, 0), 0, Map.of());

  Entity self() {
    return self;
  }

  Collection<Entity> others() {
    return others.values();
  }

  /** Returns an entity, which may be the player, or null. */
  Entity get(long id) {
    return id == self.id() ? self : others.get(id);
  }

  void apply(Happening happening) {
    if (happening instanceof Move move) {
      others.computeIfPresent(move.id(), (id, entity) -> entity.at(move.position()));
    } else if (happening instanceof Enter enter) {
      others.put(enter.entity().id(), enter.entity());
    } else if (happening instanceof Leave leave) {
      others.remove(leave.id());
    } else if (happening instanceof Change change) {
      self = change.entity().id() == self.id() ? change.entity() : self;
      others.replace(change.entity().id(), change.entity());
    } else if (happening instanceof Welcome welcome) {
      others.clear();
      self = welcome.self();
    }
  }
}
