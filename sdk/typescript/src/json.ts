// Reads the fields of the server's JSON. One of the wrong type counts as missing.
import type { Json, Properties } from "./world.js";

export function isObject(value: Json | undefined): value is Properties {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function stringOf(value: Json | undefined): string {
  return typeof value === "string" ? value : "";
}

export function numberOf(value: Json | undefined): number {
  return typeof value === "number" ? value : 0;
}
