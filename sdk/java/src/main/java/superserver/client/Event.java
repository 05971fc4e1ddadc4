package superserver.client;

import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Set;

/** An event that has been checked and encoded, but for its ref and generation. */
record Event(int kind, String name, byte[] fields) {
  static final String WALK = "walk";
  private static final Set<String> BUILT_IN = Set.of(WALK, "cast", "talk", "interact", "answer", "logoff");
  private static final int MAX_NAME = 64;
  private static final int MAX_TALK = 2000;
  private static final int MAX_ARGUMENTS = 30_000;

  static Event walk(Position to, boolean stop) throws ClientException {
    return new Event(1, WALK, new Encoder().position(checked(to)).u8(stop ? 1 : 0).bytes());
  }

  static Event cast(String spell, long target) throws ClientException {
    return new Event(2, "cast", named(spell).uint(id(target)).u8(0).bytes());
  }

  static Event castAt(String spell, Position point) throws ClientException {
    return new Event(2, "cast", named(spell).uint(0).u8(1).position(checked(point)).bytes());
  }

  static Event talk(String text) throws ClientException {
    return new Event(3, "talk", new Encoder().text(sized("talk", text, MAX_TALK)).bytes());
  }

  static Event interact(long target) throws ClientException {
    return new Event(4, "interact", new Encoder().uint(id(target)).bytes());
  }

  static Event answer(long prompt, int choice) throws ClientException {
    return new Event(5, "answer", new Encoder().uint(id(prompt)).uint(id(choice)).bytes());
  }

  static Event logoff() {
    return new Event(6, "logoff", new byte[0]);
  }

  static Event game(String name, Map<String, ?> arguments) throws ClientException {
    if (name.startsWith("$") || BUILT_IN.contains(name)) {
      throw bad("the name " + name + " is the server's");
    }
    try {
      String json = arguments == null ? "{}" : Json.write(arguments);
      return new Event(7, name, named(name).text(sized("arguments", json, MAX_ARGUMENTS)).bytes());
    } catch (IllegalArgumentException e) {
      throw bad(e.getMessage());
    }
  }

  byte[] encode(long ref, long generation) {
    return new Encoder().u8(kind).uint(ref).uint(generation).raw(fields).bytes();
  }

  static Position checked(Position position) throws ClientException {
    if (!Encoder.fits(position)) {
      throw bad("a position must be finite, and within 1,000,000 of 0");
    }
    return position;
  }

  private static Encoder named(String name) throws ClientException {
    return new Encoder().text(sized("a name", name, MAX_NAME));
  }

  private static long id(long id) throws ClientException {
    if (id < 0 || id > Encoder.MAX_UINT) {
      throw bad(id + " is no id or choice");
    }
    return id;
  }

  private static String sized(String what, String text, int most) throws ClientException {
    int size = text.getBytes(StandardCharsets.UTF_8).length;
    if (size == 0 || size > most) {
      throw bad(what + " must have 1 to " + most + " bytes, not " + size);
    }
    return text;
  }

  private static ClientException bad(String why) {
    return new ClientException(ClientException.Kind.BAD_EVENT, why);
  }
}
