package superserver.client;

import java.util.Map;

/**
 * A player or an NPC.
 *
 * @param id identifies it while both it and the player stay in the zone
 * @param kind {@code "player"}, or the NPC's kind
 * @param name what players see
 * @param position where it is
 * @param speed tiles a second
 * @param properties its public values, as {@link Json#parse} gives them
 */
public record Entity(long id, String kind, String name, Position position, double speed,
    Map<String, Object> properties) {
  Entity at(Position place) {
    return new Entity(id, kind, name, place, speed, properties);
  }

  Entity with(double newSpeed, Map<String, Object> newProperties) {
    return new Entity(id, kind, name, position, newSpeed, newProperties);
  }
}
