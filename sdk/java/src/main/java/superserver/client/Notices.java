package superserver.client;

import java.util.List;
import java.util.Map;
import java.util.Set;
import superserver.client.Happening.Gap;
import superserver.client.Happening.Notice;
import superserver.client.Happening.Prompt;
import superserver.client.Happening.PromptEnd;
import superserver.client.Happening.Verdict;
import superserver.client.transport.Malformed;

/** One session's count of notices, and its open prompt. */
final class Notices {
  /** The rejections of an answer that never reached its prompt. */
  private static final Set<String> UNHEARD = Set.of("rate_limited", "busy", "bad_args");

  private long last;
  private Prompt prompt;
  /** The ref of the answer that is on its way, or 0. */
  private long answer;

  long last() {
    return last;
  }

  /** Returns the prompt that awaits an answer, or null. */
  Prompt prompt() {
    return answer == 0 ? prompt : null;
  }

  void answering(long id, long ref) {
    if (prompt != null && prompt.id() == id && answer == 0) {
      answer = ref;
    }
  }

  void settled(Verdict verdict) {
    if (verdict.ref() == answer) {
      open(UNHEARD.contains(verdict.reason()) ? prompt : null);
    }
  }

  void open(Prompt next) {
    prompt = next;
    answer = 0;
  }

  /** Returns null if none of those notices is lacking. */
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
        case "$prompt_end" -> withdraw(Json.member(Json.object(data), "id", 0L));
        default -> new Notice(name, data);
      };
    } catch (IllegalArgumentException e) {
      throw new Malformed(name + ": " + e.getMessage());
    }
  }

  private Happening ask(Map<String, Object> fields) {
    List<String> choices =
        fields.get("choices") instanceof List<?> list ? list.stream().map(String::valueOf).toList() : List.of();
    open(new Prompt(Json.member(fields, "id", 0L), Json.member(fields, "from", 0L), Json.member(fields, "name", ""),
        Json.member(fields, "text", ""), choices));
    return prompt;
  }

  private Happening withdraw(long id) {
    if (prompt != null && prompt.id() == id) {
      open(null);
    }
    return new PromptEnd(id);
  }
}
