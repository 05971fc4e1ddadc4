// Reads the fields of the server's JSON. One of the wrong type counts as missing.
import type { Json, Properties } from "./world.js";

export function isObject(value: Json | undefined): value is Properties {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Returns the object that a text holds, or else an empty one. */
export function objectIn(text: string): Properties {
  try {
    const value = JSON.parse(text) as Json;
    return isObject(value) ? value : {};
  } catch {
    return {};
  }
}

export function stringOf(value: Json | undefined): string {
  return typeof value === "string" ? value : "";
}

export function numberOf(value: Json | undefined): number {
  return typeof value === "number" ? value : 0;
}
