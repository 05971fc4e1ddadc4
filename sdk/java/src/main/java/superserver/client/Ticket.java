package superserver.client;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import superserver.client.Happening.Verdict;

/**
 * Tracks an event that was sent. It gets exactly one verdict, which also comes as a
 * happening, so a game may ignore this.
 */
public final class Ticket {
  /** Not the common pool, where a few callbacks that block, or the game's own work, would hold up every verdict. */
  private static final Executor CALLBACKS = new ThreadPoolExecutor(0, Integer.MAX_VALUE, 1, TimeUnit.SECONDS,
      new SynchronousQueue<>(), work -> Detached.daemon(work, "superserver-verdict"));

  final String event;
  private final long ref;
  private final CompletableFuture<Verdict> outcome = new CompletableFuture<>();
  /** The outcome, completed on another thread. It is cached, since a game may ask for it every frame. */
  private CompletableFuture<Verdict> handed;

  Ticket(long ref, String event) {
    this.ref = ref;
    this.event = event;
  }

  /** Returns the event's number, which its verdict repeats. */
  public long ref() {
    return ref;
  }

  /**
   * Returns the verdict to come. The future never fails: a rejection is a verdict too. What is chained to it runs on a
   * thread of the ticket's own, or on the caller's if the verdict is in. It may block, and may call the client.
   */
  public CompletableFuture<Verdict> verdict() {
    return (outcome.isDone() ? outcome : handed()).thenApply(Function.identity());
  }

  private synchronized CompletableFuture<Verdict> handed() {
    if (handed == null) {
      handed = outcome.thenApplyAsync(Function.identity(), CALLBACKS);
    }
    return handed;
  }

  void complete(Verdict verdict) {
    outcome.complete(verdict);
  }
}
