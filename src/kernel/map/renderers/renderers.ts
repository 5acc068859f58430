import { JSON_RENDERER } from "./json.ts";
import type { Renderer } from "./renderer.ts";
import { V1 } from "./v1.ts";
import { V2 } from "./v2.ts";

export const RENDERERS: readonly Renderer[] = [V1, V2, JSON_RENDERER];

/** Null for a path that is in no format's part of `map/`. */
export function rendererFor(path: string): Renderer | null {
  return RENDERERS.find((renderer) => renderer.owns(path)) ?? null;
}

/** By its id, with or without `render/`. */
export function rendererNamed(id: string): Renderer | null {
  return RENDERERS.find((renderer) => renderer.id === id || renderer.id === `render/${id}`) ?? null;
}
