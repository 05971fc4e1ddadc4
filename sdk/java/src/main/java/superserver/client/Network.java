package superserver.client;

import java.io.IOException;
import java.nio.channels.Selector;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import superserver.client.Happening.Closed;
import superserver.client.transport.Session;
import superserver.client.transport.Time;

/**
 * The thread that runs a player's sessions, one after another, until the client has closed for good. The player's
 * monitor is the client's one lock. It is notified after every change, and never held while waiting.
 */
final class Network {
  private final long origin = System.nanoTime();
  private final Player player;
  private final Login login;
  private final Random random;
  private final Selector selector;
  private final Thread thread = Detached.daemon(this::run, "superserver-client");
  private Channels channels;
  private Session session;
  private Grant latest;

  Network(Player player, Login login, Random random) throws IOException {
    this.player = player;
    this.login = login;
    this.random = random;
    selector = Selector.open();
  }

  long now() {
    return System.nanoTime() - origin;
  }

  void start(Grant grant) {
    begin(grant);
    thread.start();
  }

  /** Has the thread act on a change to the player. */
  void wake() {
    selector.wakeup();
  }

  /** Logs off, giving up after a limit, and waits for the thread to end. */
  void stop(long limit) throws InterruptedException {
    synchronized (player) {
      player.leave(now() + limit);
      if (player.betweenSessions()) {
        thread.interrupt();
      }
    }
    wake();
    thread.join();
  }

  private void begin(Grant grant) {
    synchronized (player) {
      latest = grant;
      channels = new Channels(selector, grant);
      session = player.begin(now(), grant, random, channels);
    }
  }

  private void run() {
    Closed last = new Closed("protocol_error", "the client's network thread failed", true);
    try {
      last = playOn();
    } catch (InterruptedException e) {
      last = new Closed("logoff", "", true);
    } catch (IOException e) {
      last = new Closed("protocol_error", "the client cannot wait for its sockets: " + e.getMessage(), true);
    } finally {
      channels.close();
      Channels.discard(selector);
      synchronized (player) {
        player.close(now(), last);
        player.notifyAll();
      }
    }
  }

  /** Returns why the client cannot log in again, or null if the player has been closed already. */
  private Closed playOn() throws IOException, InterruptedException {
    Backoff backoff = new Backoff(now(), random);
    while (true) {
      long began = now();
      play();
      synchronized (player) {
        if (player.isClosed()) {
          return null;
        }
      }
      backoff = backoff.afterSession(now(), now() - began);
      try {
        begin(returnByToken(backoff));
      } catch (Refusal refusal) {
        String reason = "wrong_protocol".equals(refusal.code) ? "protocol_error" : refusal.code;
        return new Closed(reason, refusal.getMessage(), true);
      }
    }
  }

  private void play() throws IOException {
    while (true) {
      long next;
      synchronized (player) {
        channels.pump(now(), session);
        next = player.advance(now());
        player.notifyAll();
        if (player.betweenSessions()) {
          break;
        }
      }
      long wait = next - now();
      if (wait > 0) {
        selector.select((wait + Time.MS - 1) / Time.MS);
      } else {
        selector.selectNow();
      }
      selector.selectedKeys().clear();
    }
    channels.close();
    // A registered channel keeps its socket until the next selection.
    selector.selectNow();
  }

  private Grant returnByToken(Backoff backoff) throws Refusal, InterruptedException {
    long asked = 0;
    for (int tries = 1;; tries++) {
      TimeUnit.NANOSECONDS.sleep(backoff.pause(now(), asked));
      try {
        // After the first eager tries, every second one waits long enough for a slow server.
        return login.again(latest.token(), latest.login(), backoff.eager(now()) || tries % 2 == 0);
      } catch (Refusal refusal) {
        synchronized (player) {
          player.failedToReturn(refusal.toException());
        }
        if (refusal.isTheAccounts() || "wrong_protocol".equals(refusal.code)) {
          throw refusal;
        }
        asked = refusal.retryAfter;
      }
    }
  }
}
