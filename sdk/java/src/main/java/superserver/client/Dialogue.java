package superserver.client;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import superserver.client.Happening.Closed;
import superserver.client.Happening.Prompt;
import superserver.client.Happening.PromptEnd;
import superserver.client.Happening.Verdict;

/** The open prompt, as of the last happening played. */
final class Dialogue {
  /** The rejections of an answer that never reached its prompt. */
  private static final Set<String> UNHEARD = Set.of("rate_limited", "busy", "bad_args");

  /** The prompt's id for the ref of each answer that is on its way. */
  private final Map<Long, Long> answers = new HashMap<>();
  private Prompt prompt;

  /** Returns the prompt that awaits an answer, or null. */
  Prompt prompt() {
    return prompt == null || answers.containsValue(prompt.id()) ? null : prompt;
  }

  void answering(long id, long ref) {
    answers.put(ref, id);
  }

  void apply(Happening happening) {
    if (happening instanceof Prompt next) {
      prompt = next;
    } else if (happening instanceof PromptEnd end) {
      end(end.id());
    } else if (happening instanceof Verdict verdict) {
      Long id = answers.remove(verdict.ref());
      if (id != null && !UNHEARD.contains(verdict.reason())) {
        end(id);
      }
    } else if (happening instanceof Closed) {
      prompt = null;
    }
  }

  private void end(long id) {
    if (prompt != null && prompt.id() == id) {
      prompt = null;
    }
  }
}
