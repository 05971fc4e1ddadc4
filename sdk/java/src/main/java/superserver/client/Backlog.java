package superserver.client;

import java.util.ArrayDeque;
import java.util.function.Predicate;
import java.util.function.Supplier;
import superserver.client.Happening.Cast;
import superserver.client.Happening.Change;
import superserver.client.Happening.Emit;
import superserver.client.Happening.Enter;
import superserver.client.Happening.Gap;
import superserver.client.Happening.Leave;
import superserver.client.Happening.Move;
import superserver.client.Happening.Notice;
import superserver.client.Happening.Prompt;
import superserver.client.Happening.PromptEnd;
import superserver.client.Happening.Refresh;
import superserver.client.Happening.Talk;
import superserver.client.Happening.Verdict;
import superserver.client.Happening.WallChange;

/**
 * The happenings that the game has yet to take. When it is full it drops the least valuable, and counts them in a Gap.
 */
final class Backlog {
  static final int MAX_COUNT = 16_384;
  static final int MAX_BYTES = 16 << 20;

  private record Item(Happening happening, int bytes) { }

  private final Supplier<Refresh> view;
  private ArrayDeque<Item> items = new ArrayDeque<>();
  private long bytes;

  /** The view must be the one after every happening that has been added. */
  Backlog(Supplier<Refresh> view) {
    this.view = view;
  }

  /** Adds a happening that had a size on the wire. */
  void add(Happening happening, int size) {
    if (items.size() >= MAX_COUNT || bytes + size > MAX_BYTES) {
      makeRoom();
    }
    items.add(new Item(happening, size));
    bytes += size;
  }

  Happening poll() {
    Item item = items.poll();
    if (item == null) {
      return null;
    }
    bytes -= item.bytes();
    return item.happening();
  }

  private void makeRoom() {
    Losses lost = new Losses();
    drop(lost, 0, h -> h instanceof Gap || isView(h));
    drop(lost, 0.5, h -> h instanceof Talk || h instanceof Cast || h instanceof Emit);
    drop(lost, 0.5, h -> h instanceof Verdict || isNotice(h));
    drop(lost, 0.5, h -> true);
    items.add(new Item(view.get(), 0));
    if (lost.notices + lost.verdicts + lost.other > 0) {
      items.add(new Item(new Gap(lost.notices, lost.verdicts, lost.other), 0));
    }
  }

  /** Drops the oldest that pass a test, for as long as the queue is fuller than a share. */
  private void drop(Losses lost, double share, Predicate<Happening> test) {
    ArrayDeque<Item> kept = new ArrayDeque<>();
    int count = items.size();
    for (Item item : items) {
      if ((count > share * MAX_COUNT || bytes > share * MAX_BYTES) && test.test(item.happening())) {
        count--;
        bytes -= item.bytes();
        lost.count(item.happening());
      } else {
        kept.add(item);
      }
    }
    items = kept;
  }

  private static boolean isView(Happening h) {
    return h instanceof Move || h instanceof Enter || h instanceof Leave || h instanceof Change || h instanceof Refresh
        || h instanceof WallChange;
  }

  private static boolean isNotice(Happening h) {
    return h instanceof Notice || h instanceof Prompt || h instanceof PromptEnd;
  }

  private static final class Losses {
    private long notices;
    private long verdicts;
    private long other;

    void count(Happening happening) {
      if (happening instanceof Gap gap) {
        notices += gap.notices();
        verdicts += gap.verdicts();
        other += gap.other();
      } else if (happening instanceof Verdict) {
        verdicts++;
      } else if (isNotice(happening)) {
        notices++;
      } else if (!isView(happening)) {
        other++;
      }
    }
  }
}
