package superserver.client;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import superserver.client.Happening.Gap;
import superserver.client.Happening.Notice;
import superserver.client.Happening.Prompt;
import superserver.client.Happening.PromptEnd;
import superserver.client.transport.Malformed;

/** One session's count of notices. */
final class Notices {
  private long last;

  long last() {
    return last;
  }

  /** Returns a Gap for the missing notices up to a number, or null if none is missing. */
  Happening gap(long through) {
    long lost = through - last;
    last = Math.max(last, through);
    return lost > 0 ? new Gap(lost, 0, 0) : null;
  }

  /** Returns null for a notice that has come before. */
  Happening take(long number, String name, String data) throws Malformed {
    if (number <= last) {
      return null;
    }
    last = number;
    try {
      return switch (name) {
        case "$prompt" -> ask(Json.object(data));
        case "$prompt_end" -> new PromptEnd(Json.member(Json.object(data), "id", 0L));
        default -> new Notice(name, data);
      };
    } catch (IllegalArgumentException e) {
      throw new Malformed(name + ": " + e.getMessage());
    }
  }

  private static Prompt ask(Map<String, Object> fields) {
    List<String> choices =
        fields.get("choices") instanceof List<?> list
            ? List.copyOf(list.stream().map(String::valueOf).collect(Collectors.toList())) : List.of();
    return new Prompt(Json.member(fields, "id", 0L), Json.member(fields, "from", 0L), Json.member(fields, "name", ""),
        Json.member(fields, "text", ""), choices);
  }
}
