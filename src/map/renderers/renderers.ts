import type { Renderer } from "./renderer.ts";
import { V2 } from "./v2.ts";

export const RENDERERS: readonly Renderer[] = [V2];
