// Reads the values that a world's scripts give. They may be of any shape.
import type { Entity, Json, Properties } from "./sdk.js";

export function isList(data: Json | undefined): data is readonly Json[] {
  return Array.isArray(data);
}

export function fieldsOf(data: Json | undefined): Properties | undefined {
  return typeof data === "object" && data !== null && !isList(data) ? data : undefined;
}

export function textOf(data: Json | undefined): string {
  return typeof data === "string" ? data : "";
}

export function healthOf({ properties: { hp, max_hp } }: Entity): { hp: number; max_hp: number } | undefined {
  return typeof hp === "number" && typeof max_hp === "number" && max_hp > 0 ? { hp, max_hp } : undefined;
}

export function isPlayer(entity: Entity): boolean {
  return entity.kind === "player";
}

export function nameOf(entity: Entity): string {
  return entity.name || entity.kind;
}
