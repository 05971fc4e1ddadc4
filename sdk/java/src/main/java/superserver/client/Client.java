package superserver.client;

import java.io.IOException;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.LongFunction;
import superserver.client.ClientException.Kind;
import superserver.client.Happening.Prompt;
import superserver.client.transport.Peer;
import superserver.client.transport.Time;

/**
 * Connects one player to a world, and logs in again by itself when a session is lost. Close it
 * to free its thread and sockets.
 *
 * <p>Only {@link #close} and the methods that throw InterruptedException wait. A send that throws has sent nothing. Its
 * {@link ClientException#kind} is {@code BAD_EVENT}, {@code NOT_IN_WORLD}, {@code BACKED_UP} or {@code CLOSED}.
 */
public final class Client implements AutoCloseable {
  private static final long CLOSE_LIMIT = 2 * Time.SECOND;
  private static final long LOGOFF_LIMIT = 8 * Time.SECOND;

  private interface Action<T> {
    T at(long now) throws ClientException;
  }

  private final Player player;
  private final Network network;
  private final long timeout;

  private Client(Player player, Network network, long timeout) {
    this.player = player;
    this.network = network;
    this.timeout = timeout;
  }

  /** Logs in, and returns once the player sees the world. It is {@link #login} and then {@link #enter}. */
  public static Client connect(Config config) throws ClientException, InterruptedException {
    Client client = login(config);
    try {
      client.enter();
      return client;
    } catch (ClientException | InterruptedException e) {
      client.close();
      throw e;
    }
  }

  /**
   * Starts a session and keeps it alive, but leaves the player outside the world, so that a game can load first. It
   * waits for a full or busy server until {@link Config#timeout}. The password is not kept.
   */
  public static Client login(Config config) throws ClientException, InterruptedException {
    SecureRandom random = new SecureRandom();
    Login login = new Login(config, random);
    Grant grant = login.first(config);
    Player player = new Player(config);
    try {
      Network network = new Network(player, login, random);
      network.start(grant);
      return new Client(player, network, config.timeout.toNanos());
    } catch (IOException e) {
      throw new ClientException(Kind.UNREACHABLE, "no socket can be opened: " + e.getMessage());
    }
  }

  /**
   * Puts the player in the world, and waits until they see it. After {@link Config#timeout} it fails as
   * {@code UNREACHABLE}, but the client keeps trying until it is closed.
   */
  public void enter() throws ClientException, InterruptedException {
    synchronized (player) {
      long deadline = network.now() + timeout;
      player.enter(network.now());
      network.wake();
      while (!player.inWorld()) {
        player.requireOpen();
        if (network.now() >= deadline) {
          throw new ClientException(Kind.UNREACHABLE, "the login works, but the feed's TCP port sends no world");
        }
        TimeUnit.NANOSECONDS.timedWait(player, deadline - network.now());
      }
    }
  }

  /** Returns the next happening, or null if none is due. */
  public Happening poll() {
    return read(player.playout::poll);
  }

  /**
   * Waits for the next happening, and returns null if none comes in time.
   *
   * @throws ClientException as {@code CLOSED}, once the final {@link Happening.Closed} has been taken
   */
  public Happening next(Duration limit) throws ClientException, InterruptedException {
    synchronized (player) {
      boolean endless = limit.compareTo(Duration.ofNanos(Time.NEVER)) > 0;
      long deadline = network.now() + (endless ? Time.NEVER : limit.isNegative() ? 0 : limit.toNanos());
      Happening happening = poll();
      while (happening == null && !player.isClosed() && network.now() < deadline) {
        TimeUnit.NANOSECONDS.timedWait(player, Math.min(deadline, player.playout.nextDue()) - network.now());
        happening = poll();
      }
      if (happening == null && player.isClosed()) {
        player.requireOpen();
      }
      return happening;
    }
  }

  /**
   * Returns the world to draw: other entities as they were a playout delay ago, with all
   * positions interpolated between steps.
   */
  public World world() {
    return read(player::world);
  }

  /** Returns the world as the server last gave it: nothing is delayed, interpolated or predicted. */
  public World newest() {
    return read(now -> player.newest());
  }

  /** Returns the player as in {@link #world}. */
  public Entity self() {
    return read(player.playout::self);
  }

  /** Returns one entity as in {@link #world}, which may be the player. */
  public Optional<Entity> entity(long id) {
    return Optional.ofNullable(read(now -> player.playout.entity(now, id)));
  }

  /** Returns where the player's next step starts: at the end of the last one sent, unless that was rejected. */
  public Position position() {
    return read(now -> player.position());
  }

  /** Returns the prompt that awaits the player's answer. Like {@link #world}, it is behind by the playout delay. */
  public Optional<Prompt> prompt() {
    return read(player::prompt);
  }

  /** Estimates the server's clock, to within about a tick. It is empty until a session's first welcome. */
  public Optional<Instant> serverTime() {
    return read(player::serverTime);
  }

  /** Returns the connection's figures. */
  public Stats stats() {
    return read(now -> player.stats());
  }

  /**
   * Returns the uid and the name of the character being played. They are 0 and empty if the
   * server is too old to send them.
   */
  public Account.Character character() {
    return read(now -> player.character());
  }

  /** Returns the login token, which {@link Config#token} takes in place of the password. Keep it just as secret. */
  public String token() {
    return read(now -> player.token());
  }

  /**
   * Sets the player walking straight to a point, ten steps a second at their own speed, sliding along walls. It finds
   * no way round them. The walk goes on until it arrives or can get no nearer, or until the server moves the player, a
   * step is rejected, or the game calls {@link #step} or {@link #halt}. It pauses while 12 steps are unconfirmed. Call
   * it as often as the goal changes.
   */
  public void walkToward(double x, double y) throws ClientException {
    act(now -> player.walk(x, y));
  }

  /**
   * Walks as {@link #walkToward} does, and waits until the server has confirmed the last step. An interrupt halts it.
   *
   * @throws ClientException as {@code STOPPED}, with the cause, if that is not at the goal
   */
  public void walkTo(double x, double y) throws ClientException, InterruptedException {
    synchronized (player) {
      CompletableFuture<String> outcome = act(now -> player.walk(x, y));
      try {
        while (!outcome.isDone()) {
          player.wait();
        }
      } finally {
        if (!outcome.isDone()) {
          halt();
        }
      }
      if (!outcome.join().isEmpty()) {
        throw new ClientException(Kind.STOPPED, outcome.join());
      }
    }
  }

  /** Reports whether a walk is under way, or its last step is yet to be confirmed. */
  public boolean walking() {
    return read(now -> player.walker.walking());
  }

  /** Ends a walk after the step under way, and shows others that the player stands. */
  public void halt() {
    synchronized (player) {
      player.walker.halt("it was halted");
      player.notifyAll();
    }
  }

  /** Sends one step exactly as given, and ends a walk. With stop, others see the player stand still after it. */
  public Ticket step(Position to, boolean stop) throws ClientException {
    return act(now -> player.step(now, to, stop));
  }

  /** Says a line, of up to 2,000 bytes, to all who see the player. */
  public Ticket talk(String text) throws ClientException {
    return dispatch(Peer.ORDERED, Event.talk(text));
  }

  /** Casts a spell at an entity, or with 0 at none. */
  public Ticket cast(String spell, long target) throws ClientException {
    return dispatch(Peer.ORDERED, Event.cast(spell, target));
  }

  /** Casts a spell at a point. */
  public Ticket castAt(String spell, Position point) throws ClientException {
    return dispatch(Peer.ORDERED, Event.castAt(spell, point));
  }

  /** Starts an interaction with an NPC, which may reply with a prompt. */
  public Ticket interact(long target) throws ClientException {
    return dispatch(Peer.ORDERED, Event.interact(target));
  }

  /** Picks one of a prompt's choices, counted from 1, or with 0 dismisses it. */
  public Ticket answer(long prompt, int choice) throws ClientException {
    return act(now -> player.answer(prompt, choice));
  }

  /** Sends one of the game's own events, in order with all others but steps. {@link Json#write} takes the arguments. */
  public Ticket send(String name, Map<String, ?> arguments) throws ClientException {
    return dispatch(Peer.ORDERED, Event.game(name, arguments));
  }

  /** Like {@link #send}, for an event that need not wait for earlier ones. */
  public Ticket sendUnordered(String name, Map<String, ?> arguments) throws ClientException {
    return dispatch(Peer.UNORDERED, Event.game(name, arguments));
  }

  /** Like {@link #send}, for an event that may be lost, and gets no verdict. */
  public void sendOnly(String name, Map<String, ?> arguments) throws ClientException {
    dispatch(Peer.SEND_ONLY, Event.game(name, arguments));
  }

  /** Reports whether the client has closed for good. Its last happenings can still be taken. */
  public boolean isClosed() {
    return read(now -> player.isClosed());
  }

  /**
   * Delivers the events already sent, waits for their verdicts, and closes the client.
   *
   * @throws ClientException as {@code UNREACHABLE} if the server has not confirmed it in 8 s; it is closed all the same
   */
  public void logoff() throws ClientException, InterruptedException {
    network.stop(LOGOFF_LIMIT);
    if (read(now -> player.gaveUp())) {
      throw new ClientException(Kind.UNREACHABLE, "the logoff was not confirmed");
    }
  }

  /**
   * Like {@link #logoff}, but waits at most 2 s and throws nothing. An interrupt stays pending. It may be called again.
   */
  @Override
  public void close() {
    try {
      network.stop(CLOSE_LIMIT);
    } catch (InterruptedException e) {
      // A game that is interrupted is likely to exit next, which would cut the logoff short. The first limit stands.
      close();
      Thread.currentThread().interrupt();
    }
  }

  private Ticket dispatch(int channel, Event event) throws ClientException {
    return act(now -> player.send(channel, event));
  }

  private <T> T act(Action<T> action) throws ClientException {
    synchronized (player) {
      T result = action.at(network.now());
      network.wake();
      return result;
    }
  }

  private <T> T read(LongFunction<T> reader) {
    synchronized (player) {
      return reader.apply(network.now());
    }
  }
}
