import type { z } from "zod";
import type { FeatureList } from "../../../kernel/feature-list.ts";
import { ModelName } from "../../../kernel/library/governance/binding.ts";
import { ModelChoice, type Settings } from "../../../kernel/library/governance/settings.ts";

export function isKnownModel({ models }: Settings, model: string): boolean {
  return Object.hasOwn(models, model) || ModelName.safeParse(model).success;
}

/** The models that one of a feature's rule files names. */
export function modelsNamedBy(features: FeatureList, path: string, value: unknown): string[] {
  const schema = features.all("ruleFiles").find((kind) => kind.path.test(path))?.schema;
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
