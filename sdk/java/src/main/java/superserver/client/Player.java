package superserver.client;

import java.time.Duration;
import java.time.Instant;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import superserver.client.ClientException.Kind;
import superserver.client.Happening.Closed;
import superserver.client.Happening.Enter;
import superserver.client.Happening.Placed;
import superserver.client.Happening.Prompt;
import superserver.client.Happening.Verdict;
import superserver.client.Happening.WallChange;
import superserver.client.Happening.Welcome;
import superserver.client.transport.Ending;
import superserver.client.transport.Malformed;
import superserver.client.transport.Peer;
import superserver.client.transport.Session;
import superserver.client.transport.Sockets;
import superserver.client.transport.Time;

/**
 * All of a client's state, through any number of sessions. It reads no clock or socket and takes no lock:
 * the caller passes in the time and the bytes. While a session lasts, call {@link #advance} after any
 * change, and again at the time it returns.
 */
final class Player implements Session.Listener {
  private static final int VERDICT = 1;
  private static final int PLACEMENT = 2;
  private static final int PACE = 3;
  private static final int ENTRY = 1;
  private static final int CORRECTION = 2;
  private static final int PUSH = 4;

  final Playout playout;
  final Walker walker;
  private final Avatar avatar;
  private final Tickets tickets = new Tickets();
  private Session session;
  private Records records;
  /** The zone without its entities, which are the playout's. */
  private World zone;
  private String token;
  private Account.Character character;
  private long sessions;
  private long earlierFeeds;
  private long earlierRefused;
  private boolean entering;
  private boolean welcomed;
  private boolean between = true;
  private long leaveBy = Time.NEVER;
  private boolean logoffSent;
  private boolean gaveUp;
  private Closed end;
  private ClientException loginError;

  Player(Config config) {
    long delay = config.playoutDelay.toNanos();
    avatar = new Avatar(config.holdSteps, delay);
    playout = new Playout(new Delay(delay, config.adaptivePlayout), avatar);
    walker = new Walker(avatar, (now, to, stop) -> sendStep(now, to, stop).ref());
    Bounds none = new Bounds(0, 0, 0, 0);
    zone = new World("", "", none, new Walls(none, new BitSet()), 0, playout.newest().self(), List.of());
  }

  Session begin(long now, Grant grant, Random random, Sockets sockets) {
    if (session != null) {
      earlierFeeds += session.feeds();
      earlierRefused += session.peer().figures().refused();
    }
    session = new Session(now, grant.key(), grant.session(), grant.timeout(), random, sockets, this);
    records = new Records(playout, avatar, this::see, this::changeWalls);
    avatar.newSession();
    token = grant.token();
    character = grant.character();
    sessions++;
    between = false;
    welcomed = false;
    loginError = null;
    if (entering && !leaving()) {
      session.enter(now);
    }
    return session;
  }

  void enter(long now) {
    if (!entering && !between) {
      session.enter(now);
    }
    entering = true;
  }

  void leave(long deadline) {
    leaveBy = Math.min(leaveBy, deadline);
    walker.cancel("the player logged off");
  }

  long advance(long now) {
    long next = walker.advance(now, zone.bounds(), zone.walls());
    Peer peer = session.peer();
    peer.await(now, tickets.awaited());
    next = Math.min(next, session.flush(now));
    if (leaving() && (!welcomed || now >= leaveBy)) {
      gaveUp = welcomed && peer.ending() == null;
      session.abort(now, new Ending(Ending.LOGOFF, ""));
    } else if (leaving() && !logoffSent && peer.isOpen() && peer.unacked() == 0) {
      peer.send(Peer.ORDERED, Event.logoff().encode(0, avatar.generation()));
      logoffSent = true;
      next = session.flush(now);
    }
    if (session.isOver()) {
      Ending why = peer.ending();
      gaveUp |= leaving() && !why.isFinal();
      close(now, leaving() && !why.isFinal() ? new Closed("logoff", "", true)
          : new Closed(why.reason(), why.text(), why.isFinal()));
    }
    return Math.min(next, leaveBy);
  }

  /** Ends the session, or the client's attempts to have one. */
  void close(long now, Closed closed) {
    if (end != null) {
      return;
    }
    between = true;
    end = closed.isFinal() ? closed : null;
    walker.cancel("the session ended");
    for (long ref : tickets.refs()) {
      takeVerdict(now, ref, 0, false, Verdict.UNKNOWN, "the session ended first: the event may or may not have run");
    }
    playout.playLast(now, closed);
  }

  void failedToReturn(ClientException why) {
    loginError = why;
  }

  Ticket send(int channel, Event event) throws ClientException {
    requireWorld();
    return tickets.send(session.peer(), channel, event, avatar.generation());
  }

  Ticket answer(long prompt, int choice) throws ClientException {
    Ticket ticket = send(Peer.ORDERED, Event.answer(prompt, choice));
    playout.dialogue.answering(prompt, ticket.ref());
    return ticket;
  }

  Ticket step(long now, Position to, boolean stop) throws ClientException {
    Ticket ticket = sendStep(now, to, stop);
    walker.cancel("the game took a step of its own");
    return ticket;
  }

  private Ticket sendStep(long now, Position to, boolean stop) throws ClientException {
    Ticket ticket = send(Peer.STEPS, Event.walk(to, stop));
    avatar.stepped(now, ticket.ref(), Encoder.rounded(to), session.peer().roundTrip());
    return ticket;
  }

  CompletableFuture<String> walk(double x, double y) throws ClientException {
    requireWorld();
    return walker.start(Event.checked(new Position(x, y)));
  }

  void requireOpen() throws ClientException {
    if (end != null) {
      throw new ClientException(Kind.CLOSED, end.reason() + (end.detail().isEmpty() ? "" : ": " + end.detail()));
    }
    if (leaving()) {
      throw new ClientException(Kind.CLOSED, "logoff");
    }
  }

  private void requireWorld() throws ClientException {
    requireOpen();
    if (!inWorld()) {
      throw new ClientException(Kind.NOT_IN_WORLD);
    }
  }

  @Override
  public long lastNotice() {
    return records.notices.last();
  }

  @Override
  public void records(long now, byte[] frame) throws Malformed {
    records.read(now, frame);
  }

  @Override
  public void reply(long now, byte[] message) throws Malformed {
    Decoder in = new Decoder(message);
    int kind = in.u8();
    if (kind == VERDICT) {
      long ref = in.uint();
      long tick = in.uint();
      boolean ok = in.u8() % 2 == 1;
      takeVerdict(now, ref, tick, ok, in.text(), ok ? "" : in.text());
    } else if (kind == PLACEMENT) {
      long generation = in.uint();
      int cause = in.u8();
      in.text();
      place(now, generation, cause, in.position(), in.units());
    } else if (kind == PACE) {
      avatar.pace(in.uint(), in.units());
    }
  }

  /** The text is the reply, or else the reason. */
  private void takeVerdict(long now, long ref, long tick, boolean ok, String text, String detail) {
    Ticket ticket = tickets.take(ref);
    if (ticket == null) {
      return;
    }
    boolean current = avatar.takeVerdict(now, ref, ok);
    Verdict verdict =
        new Verdict(ref, ticket.event, ok, ok ? text : "", ok ? "" : text, detail, tick, avatar.accepted());
    if (Event.WALK.equals(ticket.event)) {
      walker.takeVerdict(verdict, current);
    }
    playout.playFirst(now, verdict, text.length() + detail.length());
    ticket.complete(verdict);
  }

  private void place(long now, long generation, int cause, Position position, double speed) {
    Position drawn = avatar.drawnAt(now);
    if (avatar.place(generation, cause == ENTRY, position, speed)) {
      if (cause == PUSH) {
        avatar.glide(now, drawn);
      }
      walker.cancel(cause == CORRECTION ? "the server corrected a step" : "the server moved the player");
      if (welcomed && !avatar.travelling()) {
        playout.playFirst(now, new Placed(position, cause == CORRECTION), 0);
      }
    }
  }

  private void see(Snapshot snapshot, long now) {
    boolean known = welcomed && snapshot.zone.equals(zone.zone()) && snapshot.self.id() == playout.newest().self().id();
    place(now, snapshot.generation, known ? 0 : ENTRY, snapshot.self.position(), snapshot.self.speed());
    boolean arrived = avatar.arrive(snapshot.generation);
    Entity self = avatar.confirmed(snapshot.self);
    Walls before = zone.walls();
    zone = snapshot.world();
    welcomed = true;
    if (known && !arrived) {
      if (!before.sameTiles(zone.walls())) {
        playout.playFirst(now, new WallChange(), 0);
      }
      snapshot.since(playout.newest(), self).forEach(happening -> records.hold(now, happening, 0));
    } else {
      playout.playLast(now, new Welcome(self, zone.zone(), zone.map(), zone.bounds()));
      snapshot.others.values().forEach(entity -> playout.playLast(now, new Enter(entity)));
    }
  }

  /** New walls count at once, so that the next step is planned as the server will judge it. */
  private void changeWalls(long now, Decoder change) throws Malformed {
    if (welcomed) {
      Walls walls = zone.walls().changed(change);
      zone = new World(zone.zone(), zone.map(), zone.bounds(), walls, zone.view(), zone.self(), List.of());
      playout.playFirst(now, new WallChange(), 0);
    }
  }

  World world(long now) {
    return zone.with(playout.self(now), playout.others(now));
  }

  World newest() {
    return zone.with(avatar.confirmed(playout.newest().self()), List.copyOf(playout.newest().others()));
  }

  Position position() {
    return avatar.head();
  }

  Optional<Prompt> prompt(long now) {
    return Optional.ofNullable(playout.prompt(now));
  }

  Optional<Instant> serverTime(long now) {
    return Optional.ofNullable(records.serverTime(now, session.peer().roundTrip()));
  }

  Stats stats() {
    Peer.Figures peer = session.peer().figures();
    return new Stats(Duration.ofNanos(peer.roundTrip()), Duration.ofNanos(peer.variance()), peer.loss(), peer.sent(),
        peer.received(), peer.resends(), earlierRefused + peer.refused(), earlierFeeds + session.feeds(), sessions,
        inWorld(), session.attached(), session.peer().tunnelled(), tickets.size(), avatar.lateSteps(),
        Optional.ofNullable(loginError));
  }

  Account.Character character() {
    return character;
  }

  String token() {
    return token;
  }

  boolean inWorld() {
    return welcomed && !between && !leaving() && session.peer().isOpen();
  }

  boolean betweenSessions() {
    return between;
  }

  boolean leaving() {
    return leaveBy != Time.NEVER;
  }

  /** Reports whether the server never confirmed the logoff. */
  boolean gaveUp() {
    return gaveUp;
  }

  boolean isClosed() {
    return end != null;
  }
}
