import type { z } from "zod";
import { ModelName } from "../../../kernel/library/governance/binding.ts";
import type { Role } from "../../../kernel/library/governance/roles.ts";
import { ModelChoice, type Settings } from "../../../kernel/library/governance/settings.ts";
import { CASTS } from "../casts.ts";
import { LensHeading, lensPath } from "../lenses/lens-file.ts";
import { VoiceFile, voicePath } from "./voice-file.ts";

export interface Mismatch {
  path: string;
  problem: string;
}

/** Where the three tiers are mixed, among these paths and roles. `has` says which files there are. */
export function mixedTiers(
  paths: string[],
  roles: Record<string, Role>,
  has: (path: string) => boolean,
): Mismatch[] {
  const ids = paths.flatMap((path) => /^(?:lenses|voices)\/([a-z0-9-]+)(?:\.md$|\/)/.exec(path)?.[1] ?? []);
  const twofold = [...new Set(ids)].filter((id) => has(lensPath(id)) && has(voicePath(id)));
  const voiceless = Object.keys(roles).filter((id) => roles[id]?.individual && !has(voicePath(id)));
  return [
    ...twofold.map((id) => ({
      path: voicePath(id),
      problem: `The name ${id} is both a lens and a voice. Rename one, or remove ${lensPath(id)}.`,
    })),
    ...voiceless.map((id) => ({
      path: "roles.yml",
      problem: `The role ${id} is an individual, and there is no ${voicePath(id)}. Restore it, or remove the role.`,
    })),
  ];
}

export function isKnownModel({ models }: Settings, model: string): boolean {
  return Object.hasOwn(models, model) || ModelName.safeParse(model).success;
}

/** The models that a cast, a lens or a voice names. Any other file names none. */
export function modelsNamedBy(path: string, value: unknown): string[] {
  const cast = Object.entries(CASTS).find(([form]) => path === `casts/${form}.yml`)?.[1];
  const schema = path.startsWith("lenses/") ? LensHeading : path.endsWith("/voice.yml") ? VoiceFile : cast;
  return schema ? [...new Set(modelsIn(schema, value))] : [];
}

/** Follows the schema, so that a new seat in a cast is checked without being listed here. */
function modelsIn(schema: z.core.$ZodType, value: unknown): string[] {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  if (def === ModelChoice._zod.def) return typeof value === "string" ? [value] : [];
  if ("innerType" in def) return modelsIn(def.innerType, value);
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => {
    if (def.type === "array") return modelsIn(def.element, inner);
    if (def.type === "record") return modelsIn(def.valueType, inner);
    const field = def.type === "object" && def.shape[key];
    return field ? modelsIn(field, inner) : [];
  });
}
