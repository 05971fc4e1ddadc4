package superserver.client;

import static superserver.client.Runner.check;
import static superserver.client.Runner.equal;
import static superserver.client.Runner.fails;
import static superserver.client.Runner.thrown;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import superserver.client.ClientException.Kind;
import superserver.client.transport.Malformed;
import superserver.client.transport.Peer;

/** Events, replies and records, against the examples in docs/protocol.md; and JSON. */
final class CodecChecks {
  private static final Position P = new Position(12.5, 8, 0, 90);
  private static final List<String> FEED = List.of("Tick", "Welcome", "Walls", "SnapshotEnd", "Enter", "Move", "Jump",
      "Talk", "Cast", "Change", "Emit", "NoticeGap", "Notice", "Leave");

  private final Map<String, String> examples = new HashMap<>();

  private byte[] example(String name) {
    if (examples.isEmpty()) {
      String manual = (String) Runner.ask("read", "", "../../docs/protocol.md");
      Pattern.compile("(?m)^\\| ([^|]+) \\|[^|]*\\| `([0-9a-f ]+)` \\|").matcher(manual).results()
          .forEach(row -> examples.put(row.group(1), row.group(2).replace(" ", "")));
    }
    return HexFormat.of().parseHex(examples.get(name));
  }

  /** Returns a player whose session is never flushed, and so needs no sockets. */
  private static Player player() {
    Player player = new Player(Config.token("").playoutDelay(Duration.ZERO));
    player.begin(0, new Grant(1, new byte[16], "", null, null, 1, 1, null), new Random(1), null);
    return player;
  }

  private static List<Happening> drain(Player player) {
    List<Happening> all = new ArrayList<>();
    for (Happening h = player.playout.poll(0); h != null; h = player.playout.poll(0)) {
      all.add(h);
    }
    return all;
  }

  private void encodes(String name, Event event, long ref) {
    equal(Arrays.toString(event.encode(ref, 1)), Arrays.toString(example(name)));
  }

  public void eventsMatchTheExamples() throws ClientException {
    encodes("WALK", Event.walk(P, true), 300);
    encodes("CAST at entity", Event.cast("fire", 17), 2);
    encodes("CAST at point", Event.castAt("fire", P), 2);
    encodes("TALK", Event.talk("hi"), 3);
    encodes("INTERACT", Event.interact(17), 4);
    encodes("ANSWER", Event.answer(9, 2), 5);
    encodes("LOGOFF", Event.logoff(), 0);
    encodes("GAME", Event.game("buy", Map.of("n", 1)), 6);
  }

  public void aClockRecordOrALaterWelcomeSetsTheServersTime() throws Malformed {
    Player player = player();
    for (String name : List.of("Tick", "Clock", "Welcome", "SnapshotEnd")) {
      player.records(0, example(name));
    }
    long before = player.serverTime(0).orElseThrow().toEpochMilli();
    drain(player);
    long second = 1_000_000_000;
    player.records(second, new Encoder().u8(1).u8(2).uint(1020).raw(example("Clock")).bytes());
    equal(player.serverTime(second).orElseThrow().toEpochMilli() - before, 5_000_000_000L - 1_000_000);
    equal(drain(player), List.of());
    player.records(second, example("Welcome"));
    equal(player.serverTime(second).orElseThrow().toEpochMilli(), before);
  }

  public void recordsMatchTheExamples() throws Malformed {
    Player player = player();
    for (String name : FEED) {
      player.records(0, example(name));
      player.records(0, new byte[] {99, 2, 0, 0});
    }
    Position jumped = new Position(33.1, 7.75, 1, 0);
    equal(drain(player), List.of(
        new Happening.Welcome(new Entity(4, "player", "ana", P, 6, Map.of()), "town", "town.tmx",
            new Bounds(-16, 0, 80, 48)),
        new Happening.Enter(new Entity(17, "smith", "Brom", P, 3, Map.of("hp", 9L))),
        new Happening.Move(17, "Brom", new Position(13.1, 7.75, 0, 90), false, false),
        new Happening.Move(17, "Brom", jumped, false, true),
        new Happening.Talk(17, "Brom", "hi"),
        new Happening.Cast(4, "ana", "fire", 17, null),
        new Happening.Change(new Entity(17, "smith", "Brom", jumped, 3, Map.of()),
            Collections.singletonMap("hp", null)),
        new Happening.Emit(17, "hit", "3"),
        new Happening.Gap(6, 0, 0),
        new Happening.Notice("xp", "50"),
        new Happening.Leave(17, "Brom")));
    Walls walls = player.newest().walls();
    equal(List.of(walls.at(-16, 1), walls.at(-15, 1), walls.at(63, 1), walls.at(-16, 2)),
        List.of(true, false, true, true));
    equal(player.serverTime(0).orElseThrow().toEpochMilli(), 1_000_050L);
  }

  public void repliesMatchTheExamples() throws Exception {
    for (boolean ok : new boolean[] {true, false}) {
      Player player = player();
      for (String name : FEED.subList(0, 4)) {
        player.records(0, example(name));
      }
      for (int ref = 1; ref <= 6; ref++) {
        player.send(Peer.ORDERED, Event.game("buy", Map.of()));
      }
      drain(player);
      for (String name : List.of("PLACEMENT", "PLACEMENT", "PACE", ok ? "VERDICT accepted" : "VERDICT rejected")) {
        player.reply(0, example(name));
      }
      equal(drain(player), List.of(new Happening.Placed(P, true),
          new Happening.Verdict(6, "buy", ok, ok ? "40" : "", ok ? "" : "busy", "", 1000, P)));
      equal(player.newest().self().speed(), 1.5);
    }
  }

  public void damagedRecordsAreAtWorstMalformed() {
    Random random = new Random(1);
    int malformed = 0;
    for (int round = 0; round < 500; round++) {
      Player player = player();
      for (int i = 0; i < 2 * FEED.size(); i++) {
        byte[] bytes = example(FEED.get(random.nextInt(8) == 0 ? random.nextInt(FEED.size()) : i % FEED.size()));
        bytes[random.nextInt(bytes.length)] ^= (byte) (random.nextInt(4) == 0 ? 1 << random.nextInt(8) : 0);
        try {
          player.records(i, bytes);
          player.world(i);
        } catch (Malformed e) {
          malformed++;
        }
      }
    }
    check(malformed > 100, malformed);
  }

  public void anEventThatDoesNotFitIsRefused() {
    for (Runner.Failing bad : List.<Runner.Failing>of(() -> Event.talk(""), () -> Event.talk("ż".repeat(1001)),
        () -> Event.walk(new Position(Double.NaN, 0), true), () -> Event.castAt("a", new Position(0, 1e7)),
        () -> Event.cast("a".repeat(65), 0), () -> Event.interact(-1), () -> Event.game("$prompt", Map.of()),
        () -> Event.game("walk", Map.of()), () -> Event.game("a", Map.of("b", new Object())),
        () -> Event.game("a", Map.of("b", "c".repeat(30_000))))) {
      fails(Kind.BAD_EVENT, bad);
    }
  }

  public void jsonGoesBothWays() {
    Object value = Map.of("a\n\"\\", Arrays.asList(1L, -2.5, 1e300, true, null, "🐢" + (char) 0xd800, Map.of()));
    equal(Json.parse(Json.write(value)), value);
    equal(Json.parse((char) 0xfeff + " [\"\\u00e9\\/\",\r\n9223372036854775808]"), List.of("é/", 0x1p63));
    for (String bad : List.of("{", "[1,]", "01", "\"\\x\"", "\"\\u12g4\"", "nul", "1 2", "[".repeat(100_000))) {
      thrown(IllegalArgumentException.class, () -> Json.parse(bad));
    }
    List<Object> loop = new ArrayList<>();
    loop.add(loop);
    thrown(IllegalArgumentException.class, () -> Json.write(loop));
    thrown(IllegalArgumentException.class, () -> Json.write(Double.NaN));
  }
}
