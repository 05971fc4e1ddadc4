package superserver.client.transport;

import static superserver.client.Runner.ask;
import static superserver.client.Runner.check;
import static superserver.client.transport.Time.MS;
import static superserver.client.transport.Time.SECOND;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;

/** A peer's backlog on a link of 256 kbit/s, in fake time. The other end only stores and acks, as the protocol says. */
public final class CongestionChecks {
  private static final int BULK = 200_000;
  private static final long TCP_TIME = 6500 * MS;

  public void aBacklogCrossesAThinLinkNearlyAsFastAsTcp() throws Malformed {
    for (int queue : new int[] {6000, 16_000, 64_000, 1_000_000}) {
      for (long roundTrip : new long[] {40 * MS, 120 * MS}) {
        for (int size : new int[] {100, 1000, 20_000}) {
          // A shallow queue overflows, and the last losses wait for their timers.
          long limit = TCP_TIME * (size != 1000 && queue == 6000 ? 14 : 13) / 10;
          new Link(queue, roundTrip, 0, false).upload(size, limit, roundTrip + 250 * MS);
        }
      }
    }
  }

  public void aBacklogIsNotStarvedWhenBothWaysShareAQueue() throws Malformed {
    for (int queue : new int[] {6000, 64_000, 1_000_000}) {
      new Link(queue, 40 * MS, 0, true).upload(1000, TCP_TIME * 14 / 10, 300 * MS);
    }
  }

  public void randomLossIsNotTakenForCongestion() throws Malformed {
    new Link(16_000, 120 * MS, 0.1, false).upload(1000, TCP_TIME * 13 / 10, 500 * MS);
  }

  private record Datagram(long arrival, boolean up, byte[] bytes) { }

  private static final class Link {
    private static final long BYTE_TIME = SECOND / 32_000;

    private final PriorityQueue<Datagram> flying = new PriorityQueue<>(Comparator.comparingLong(Datagram::arrival));
    private final Random random = new Random(1);
    private final long[] freeAt = new long[2];
    private final int queue;
    private final long roundTrip;
    private final double loss;
    private final boolean shared;
    private final Peer peer;
    private final Envelope server = new Envelope(new byte[16], 1, false);
    private final Acks acks = new Acks();
    private final Inbox steps = new Inbox(Peer.STEPS);
    private final List<Long> stepped = new ArrayList<>();
    private final List<Long> stepTimes = new ArrayList<>();
    private long now;
    private long number;

    Link(int queue, long roundTrip, double loss, boolean shared) {
      this.queue = queue;
      this.roundTrip = roundTrip;
      this.loss = loss;
      this.shared = shared;
      peer = new Peer(0, new byte[16], 1, 10 * SECOND, random, (datagram, tunnel) -> launch(true, datagram));
    }

    /** Walks for 2 s, and goes on walking while the bulk goes up. */
    void upload(int size, long limit, long stepLimit) throws Malformed {
      while (now < 2 * SECOND) {
        step();
      }
      peer.feed(now, true);
      peer.await(now, 1);
      for (int i = 0; i < BULK / size; i++) {
        peer.send(Peer.ORDERED, new byte[size]);
      }
      long began = now;
      int first = stepped.size();
      while (peer.queuedBytes(Peer.ORDERED) > 0 && now - began < 60 * SECOND) {
        step();
        check(!peer.tunnelled(), "a thin path was taken for a narrow one");
      }
      List<Long> times = stepTimes.stream().skip(first).sorted().toList();
      long slowStep = times.get(times.size() * 9 / 10);
      String figures = String.format("queue %d, round trip %d ms, events of %d: %d ms, steps p90 %d ms",
          queue, roundTrip / MS, size, (now - began) / MS, slowStep / MS);
      ask("log", "", figures);
      check(now - began <= limit && slowStep <= stepLimit, figures);
    }

    private void step() throws Malformed {
      stepped.add(now);
      peer.send(Peer.STEPS, new byte[30]);
      long end = now + 100 * MS;
      while (now < end) {
        long next = Math.min(Math.min(peer.flush(now), acks.due()), end);
        check(next > now || acks.due() <= now, "the peer's deadline does not advance");
        now = flying.isEmpty() ? next : Math.min(next, flying.peek().arrival());
        while (!flying.isEmpty() && flying.peek().arrival() <= now) {
          arrive(flying.remove());
        }
        if (acks.due() <= now) {
          launch(false, server.seal(++number, acks.body(now, List.of()).encode()));
          acks.paid();
        }
      }
    }

    private void launch(boolean up, byte[] datagram) {
      int way = up || shared ? 0 : 1;
      long took = Math.max(freeAt[way] - now, 0) + (datagram.length + 28) * BYTE_TIME;
      if (random.nextDouble() >= loss && took <= queue * BYTE_TIME) {
        freeAt[way] = now + took;
        flying.add(new Datagram(freeAt[way] + roundTrip / 2, up, datagram));
      }
    }

    private void arrive(Datagram datagram) throws Malformed {
      if (!datagram.up()) {
        peer.receive(now, datagram.bytes(), false);
        return;
      }
      Envelope.Opened packet = server.open(datagram.bytes());
      acks.stored(now, packet.number());
      List<byte[]> delivered = new ArrayList<>();
      for (Part part : Body.decode(packet.body()).parts()) {
        acks.owe(now, Flight.SERVER_ACK_DELAY);
        if (part.type() == Part.MESSAGE && part.channel() == Peer.STEPS) {
          steps.store(part, delivered);
        }
      }
      delivered.forEach(message -> stepTimes.add(now - stepped.get(stepTimes.size())));
    }
  }
}
