import { isObject, numberOf, stringOf } from "./json.js";
export function noticeOf(name, data) {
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
