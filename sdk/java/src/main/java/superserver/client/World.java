package superserver.client;

import java.util.List;
import java.util.Optional;

/**
 * What the player sees at one moment. It is empty before the first welcome, and between sessions stays as it last was.
 *
 * @param zone the zone's name
 * @param map the map's file name, or empty
 * @param bounds where steps may end
 * @param walls the solid tiles
 * @param view how far the player sees
 * @param self the player
 * @param entities all others, by id
 */
public record World(String zone, String map, Bounds bounds, Walls walls, double view, Entity self,
    List<Entity> entities) {
  /** Returns the first of the other entities that has the given name. */
  public Optional<Entity> named(String name) {
    return entities.stream().filter(entity -> entity.name().equals(name)).findFirst();
  }

  World with(Entity player, List<Entity> others) {
    return new World(zone, map, bounds, walls, view, player, others);
  }
}
