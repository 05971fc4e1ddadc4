package superserver.client;

import java.util.List;
import java.util.Map;

/**
 * Something for the game to know, from {@link Client#poll}. Test it with {@code instanceof}, and ignore other types:
 * the interface is open because later versions may add some. Read JSON text with {@link Json#parse}.
 */
public interface Happening {
  /** The player has entered a zone, by login or travel. Forget every entity: an Enter follows for each in view. */
  record Welcome(Entity self, String zone, String map, Bounds bounds) implements Happening { }

  /** An entity has come into view. */
  record Enter(Entity entity) implements Happening { }

  /** An entity is out of view. */
  record Leave(long id, String name) implements Happening { }

  /** Another entity has got to a position. With stop it now stands still; with jump it did not walk there. */
  record Move(long id, String name, Position position, boolean stop, boolean jump) implements Happening { }

  /** An entity, perhaps the player, has a new speed or properties. In changed, null stands for one that is gone. */
  record Change(Entity entity, Map<String, Object> changed) implements Happening { }

  /** An entity, perhaps the player, said a line. */
  record Talk(long id, String name, String text) implements Happening { }

  /** An entity cast a spell. The target is 0 for none, and may be out of view. The point is null for none. */
  record Cast(long id, String name, String spell, long target, Position point) implements Happening { }

  /** A script's named message to all who see an entity, or with id 0 to the zone. The data is JSON, or empty. */
  record Emit(long id, String name, String data) implements Happening { }

  /** A script's message to this player, once and in order unless a Gap stands for it. The data is JSON, or empty. */
  record Notice(String name, String data) implements Happening { }

  /** A question for {@link Client#answer}, which replaces any earlier one. From and name are the asking NPC's. */
  record Prompt(long id, long from, String name, String text, List<String> choices) implements Happening { }

  /** A prompt was withdrawn. */
  record PromptEnd(long id) implements Happening { }

  /**
   * The outcome of one of the player's events.
   *
   * @param ref as in the event's {@link Ticket}
   * @param event {@code walk}, {@code talk}, {@code cast}, {@code interact}, {@code answer}, or a game's own name
   * @param accepted whether it is known to have run
   * @param reply if accepted, the handler's JSON, or empty
   * @param reason if rejected, the server's or a script's code for why, or {@link #UNKNOWN}
   * @param detail a sentence for people, or empty
   * @param tick in which it ran; 0 if it reached no zone
   * @param position where the server now has the player
   */
  record Verdict(long ref, String event, boolean accepted, String reply, String reason, String detail, long tick,
      Position position) implements Happening {
    /** The reason when the session ended first. The event may have run, and is never sent again. */
    public static final String UNKNOWN = "unknown";
  }

  /** The server has put the player elsewhere in the zone: to correct a step, by a teleport, or in a tick of a push. */
  record Placed(Position position, boolean correction) implements Happening { }

  /** The zone's walls have changed. {@link Client#world} has the new ones. */
  record WallChange() implements Happening { }

  /**
   * Stands for each Enter, Leave, Move, Change and WallChange that the game was too slow to take. Replace every entity,
   * and read the walls again.
   */
  record Refresh(Entity self, List<Entity> entities) implements Happening { }

  /**
   * Counts what was lost while the feed was disconnected, or did not fit in the client's queue. Prompts count as
   * notices; each verdict is still in its ticket.
   */
  record Gap(long notices, long verdicts, long other) implements Happening { }

  /**
   * The session has ended.
   *
   * @param reason final for {@code logoff}, {@code replaced}, {@code kicked}, {@code banned}, {@code bad_token} and
   *     {@code protocol_error}; after {@code timeout}, {@code restart}, {@code overloaded} or {@code refused} the
   *     client logs in again
   * @param detail what the reason does not say, such as the operator's words for a ban; or empty
   * @param isFinal the client will not log in again, and this is the last happening
   */
  record Closed(String reason, String detail, boolean isFinal) implements Happening { }
}
