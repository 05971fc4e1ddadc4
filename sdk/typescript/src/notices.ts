import type { Notice, Prompt, PromptEnd } from "./happening.js";
import { isObject, numberOf, stringOf } from "./json.js";
import type { Json } from "./world.js";

/** Gives the server's own notices about dialogue their types. */
export function noticeOf(name: string, data: Json | undefined): Notice | Prompt | PromptEnd {
  if (name === "$prompt" && isObject(data)) {
    return Object.freeze({
      type: "prompt",
      id: numberOf(data.id),
      from: numberOf(data.from),
      name: stringOf(data.name),
      text: stringOf(data.text),
      choices: Object.freeze(Array.isArray(data.choices) ? data.choices.map(stringOf) : []),
    });
  }
  if (name === "$prompt_end" && isObject(data)) {
    return { type: "prompt_end", id: numberOf(data.id) };
  }
  return { type: "notice", name, data };
}
