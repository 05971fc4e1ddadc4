package superserver.client;

import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.ObjLongConsumer;
import superserver.client.Happening.Cast;
import superserver.client.Happening.Change;
import superserver.client.Happening.Emit;
import superserver.client.Happening.Enter;
import superserver.client.Happening.Leave;
import superserver.client.Happening.Move;
import superserver.client.Happening.Talk;
import superserver.client.transport.Malformed;

/** Turns one session's world records into happenings for the playout, and into snapshots. */
final class Records {
  private static final int TICK = 1;
  private static final int WELCOME = 2;
  private static final int WALLS = 3;
  private static final int SNAPSHOT_END = 4;
  private static final int ENTER = 5;
  private static final int LEAVE = 6;
  private static final int MOVE = 7;
  private static final int STOP = 8;
  private static final int JUMP = 9;
  private static final int TALK = 10;
  private static final int CAST = 11;
  private static final int CHANGE = 12;
  private static final int EMIT = 13;
  private static final int NOTICE = 14;
  private static final int NOTICE_GAP = 15;
  private static final int CLOCK = 16;
  private static final int WALL_CHANGE = 17;

  /** Takes the fields of a WallChange record. */
  interface WallChanges {
    void accept(long now, Decoder fields) throws Malformed;
  }

  final Notices notices = new Notices();
  private final Playout playout;
  private final Avatar avatar;
  private final ObjLongConsumer<Snapshot> snapshots;
  private final WallChanges wallChanges;
  private Snapshot gathering;
  private Clock clock;
  private long tick;

  Records(Playout playout, Avatar avatar, ObjLongConsumer<Snapshot> snapshots, WallChanges wallChanges) {
    this.playout = playout;
    this.avatar = avatar;
    this.snapshots = snapshots;
    this.wallChanges = wallChanges;
  }

  /** Returns null before the first Welcome. */
  Instant serverTime(long now, long roundTrip) {
    return clock == null ? null : clock.serverTime(now, roundTrip);
  }

  /** Holds a happening of the current tick. */
  void hold(long now, Happening happening, int bytes) {
    playout.hold(now, clock == null ? now : clock.arrival(tick), happening, bytes);
  }

  void read(long now, byte[] frame) throws Malformed {
    Decoder in = new Decoder(frame);
    while (in.remaining() > 0) {
      int kind = in.u8();
      Decoder fields = in.section();
      int bytes = fields.remaining();
      if (kind == TICK) {
        tick = fields.uint();
        if (clock != null) {
          clock.observe(now, tick);
        }
      } else if (kind == WELCOME) {
        gathering = new Snapshot(fields);
        clock = clock == null ? new Clock(now, tick, gathering.rate, gathering.unixMillis) : clock;
        clock.set(tick, gathering.unixMillis);
      } else if (kind == CLOCK && clock != null) {
        clock.set(tick, fields.time());
      } else if (kind == WALL_CHANGE) {
        wallChanges.accept(now, fields);
      } else if (gathering != null && kind <= ENTER) {
        gather(now, kind, fields);
      } else {
        Happening happening = decode(kind, fields);
        if (happening != null) {
          hold(now, happening, bytes);
        }
      }
    }
  }

  private void gather(long now, int kind, Decoder in) throws Malformed {
    if (kind == WALLS) {
      gathering.addWalls(in);
    } else if (kind == ENTER) {
      Entity entity = in.entity();
      gathering.others.put(entity.id(), entity);
    } else if (kind == SNAPSHOT_END) {
      snapshots.accept(gathering, now);
      gathering = null;
    }
  }

  /** Returns null for a record of an unknown kind, or one that changes nothing. */
  private Happening decode(int kind, Decoder in) throws Malformed {
    return switch (kind) {
      case ENTER -> new Enter(in.entity());
      case EMIT -> new Emit(in.uint(), in.text(), in.text());
      case NOTICE -> notices.take(in.uint(), in.text(), in.text());
      case NOTICE_GAP -> notices.gap(in.uint());
      case LEAVE, MOVE, STOP, JUMP, TALK, CAST, CHANGE -> about(kind, playout.newest().get(in.uint()), in);
      default -> null;
    };
  }

  private Happening about(int kind, Entity entity, Decoder in) throws Malformed {
    boolean own = entity == playout.newest().self();
    if (entity == null || own && kind < TALK) {
      return null;
    }
    return switch (kind) {
      case LEAVE -> new Leave(entity.id(), entity.name());
      case TALK -> new Talk(entity.id(), entity.name(), in.text());
      case CAST -> new Cast(entity.id(), entity.name(), in.text(), in.uint(), in.u8() % 2 == 1 ? in.position() : null);
      case CHANGE -> change(own ? avatar.confirmed(entity) : entity, in.units(), in.object());
      default -> new Move(entity.id(), entity.name(), moved(entity.position(), in), kind == STOP, kind == JUMP);
    };
  }

  private static Position moved(Position from, Decoder in) throws Malformed {
    double x = plus(from.x(), in.signed());
    double y = plus(from.y(), in.signed());
    double facing = in.facing();
    return new Position(x, y, in.remaining() > 0 ? plus(from.z(), in.signed()) : from.z(), facing);
  }

  private static double plus(double units, int thousandths) {
    return (Encoder.thousandths(units) + thousandths) / 1000.0;
  }

  private static Change change(Entity entity, double speed, Map<String, Object> changed) {
    Map<String, Object> properties = new LinkedHashMap<>(entity.properties());
    properties.putAll(changed);
    properties.values().removeIf(Objects::isNull);
    return new Change(entity.with(speed, Collections.unmodifiableMap(properties)), changed);
  }
}
