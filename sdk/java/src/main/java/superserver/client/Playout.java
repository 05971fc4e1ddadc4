package superserver.client;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import superserver.client.Happening.Change;
import superserver.client.Happening.Enter;
import superserver.client.Happening.Leave;
import superserver.client.Happening.Move;
import superserver.client.Happening.Prompt;
import superserver.client.Happening.Refresh;
import superserver.client.Happening.Welcome;
import superserver.client.transport.Time;

/** Holds the feed's happenings back for the playout delay, and so has two views: the newest, and the one shown. */
final class Playout {
  /** Past this, or the backlog's bytes, the oldest are played early. */
  private static final int MAX_HELD = 1 << 18;
  /** A walker's steps reach the server unevenly. A pause of up to this between two is not shown. */
  private static final long BRIDGE = 200 * Time.MS;
  /** A walker's move that takes longer than this is many steps, which the server has combined. */
  private static final long COMBINED = 300 * Time.MS;
  private static final long STEP = 100 * Time.MS;
  /** About what an entry of a map takes. */
  private static final int ENTRY_BYTES = 48;

  private record Held(long due, Happening happening, int bytes) { }

  final Delay delay;
  final Dialogue dialogue = new Dialogue();
  private final Mirror newest = new Mirror();
  private final Mirror shown = new Mirror();
  private final Map<Long, Track> tracks = new HashMap<>();
  /** When the last move was due, of each entity that has not stopped. */
  private final Map<Long, Long> moving = new HashMap<>();
  private final ArrayDeque<Held> held = new ArrayDeque<>();
  private final Avatar avatar;
  private final Backlog backlog;
  private long heldBytes;

  Playout(Delay delay, Avatar avatar) {
    this.delay = delay;
    this.avatar = avatar;
    backlog = new Backlog(() -> new Refresh(avatar.confirmed(shown.self()), List.copyOf(shown.others())));
  }

  Mirror newest() {
    return newest;
  }

  /** Holds a happening back until the delay after it could first have arrived. */
  void hold(long now, long arrival, Happening happening, int bytes) {
    long due = Math.max(arrival + delay.current(), held.isEmpty() ? Time.LONG_AGO : held.getLast().due());
    follow(now, due, happening);
    newest.apply(happening);
    int weight = bytes + propertyBytes(happening);
    held.add(new Held(due, happening, weight));
    heldBytes += weight;
    release(now);
  }

  /**
   * Estimates the memory of a happening's properties. The size on the wire is no guide: a small Change holds all of its
   * entity's properties, and happenings made from a snapshot have no record of their own.
   */
  private static int propertyBytes(Happening happening) {
    Entity entity = happening instanceof Change change ? change.entity()
        : happening instanceof Enter enter ? enter.entity()
        : happening instanceof Welcome welcome ? welcome.self() : null;
    return entity == null ? 0 : entity.properties().toString().length() + ENTRY_BYTES * entity.properties().size();
  }

  /** Plays all that is held, and then a happening. */
  void playLast(long now, Happening happening) {
    release(Time.NEVER);
    hold(now, now - delay.current(), happening, 0);
  }

  /** Plays a happening that changes no entity, ahead of all that is still held. */
  void playFirst(long now, Happening happening, int bytes) {
    release(now);
    backlog.add(happening, bytes);
    dialogue.apply(happening);
  }

  Happening poll(long now) {
    release(now);
    return backlog.poll();
  }

  long nextDue() {
    return held.isEmpty() ? Time.NEVER : held.peek().due();
  }

  /** Returns the prompt that awaits an answer, or null. */
  Prompt prompt(long now) {
    release(now);
    return dialogue.prompt();
  }

  Entity self(long now) {
    release(now);
    return avatar.drawn(now, shown.self());
  }

  /** Returns an entity as it is drawn, or null. */
  Entity entity(long now, long id) {
    Entity self = self(now);
    Entity entity = shown.get(id);
    return entity == null ? null : id == self.id() ? self : drawn(now, entity);
  }

  List<Entity> others(long now) {
    release(now);
    return Collections.unmodifiableList(
        shown.others().stream().map(entity -> drawn(now, entity)).collect(Collectors.toList()));
  }

  private Entity drawn(long now, Entity entity) {
    Track track = tracks.get(entity.id());
    return delay.current() == 0 || track == null ? entity : entity.at(track.at(now));
  }

  private void follow(long now, long due, Happening happening) {
    if (happening instanceof Move move) {
      Track track = tracks.get(move.id());
      Long movedAt = move.stop() || move.jump() ? moving.remove(move.id()) : moving.put(move.id(), due);
      if (move.jump()) {
        track.jump(now, move.position(), due);
      } else {
        long duration = Track.duration(track.last(), move.position(), newest.get(move.id()).speed());
        long glide = delay.adaptive && movedAt != null ? Math.min(duration, due - movedAt) : 0;
        // At the entity's own speed, a move of many combined steps lasts until the next one.
        long end = glide > COMBINED ? due - STEP + glide : due;
        track.walk(now, move.position(), duration, end, movedAt != null ? BRIDGE : 0);
      }
    } else if (happening instanceof Enter enter) {
      Position position = enter.entity().position();
      tracks.computeIfAbsent(enter.entity().id(), id -> new Track(position)).jump(now, position, due);
    } else if (happening instanceof Leave leave) {
      moving.remove(leave.id());
    } else if (happening instanceof Welcome) {
      tracks.clear();
      moving.clear();
    }
  }

  private void release(long now) {
    while (!held.isEmpty() && (nextDue() <= now || held.size() > MAX_HELD || heldBytes > Backlog.MAX_BYTES)) {
      Held item = held.remove();
      heldBytes -= item.bytes();
      backlog.add(item.happening(), item.bytes());
      shown.apply(item.happening());
      dialogue.apply(item.happening());
      if (item.happening() instanceof Leave leave && newest.get(leave.id()) == null) {
        tracks.remove(leave.id());
      }
    }
  }
}
