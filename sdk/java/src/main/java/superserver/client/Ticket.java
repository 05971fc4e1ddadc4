package superserver.client;

import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import superserver.client.Happening.Verdict;

/** An event that has left. It gets exactly one verdict, which also comes as a happening, so a game may ignore this. */
public final class Ticket {
  final String event;
  private final long ref;
  private final CompletableFuture<Verdict> outcome = new CompletableFuture<>();

  Ticket(long ref, String event) {
    this.ref = ref;
    this.event = event;
  }

  /** Returns the number that the event's verdict bears. */
  public long ref() {
    return ref;
  }

  /**
   * Returns the verdict to come. The future never fails: a rejection is a verdict too. What is chained to it does not
   * run on the network's thread, so it may block.
   */
  public CompletableFuture<Verdict> verdict() {
    return outcome.isDone() ? outcome.copy() : outcome.thenApplyAsync(Function.identity());
  }

  void settle(Verdict verdict) {
    outcome.complete(verdict);
  }
}
