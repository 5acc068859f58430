import { z } from "zod";
import { CarrelError } from "../../../base/core/errors.ts";
import type { Machine } from "../../../base/core/machine.ts";
import { PROVIDER_NAMES, type ProviderName } from "../../../base/providers/provider.ts";

export const OFFLINE = "offline";

const PROVIDER_AND_MODEL = new RegExp(`^(${PROVIDER_NAMES.join("|")}):([\\w.:/@+-]{1,200})$`);
const FORM = `offline, or PROVIDER:NAME with one of the providers ${PROVIDER_NAMES.join(", ")}`;

/** Who plays a role: `offline`, or `provider:model`. */
export const ModelName = z
  .string()
  .refine((name) => name === OFFLINE || PROVIDER_AND_MODEL.test(name), `must be ${FORM}`);

/** Null for `offline`. */
export function splitModel(name: string): { provider: ProviderName; model: string } | null {
  if (name === OFFLINE) return null;
  const [, provider, model] = PROVIDER_AND_MODEL.exec(name) ?? [];
  if (provider && model) return { provider: provider as ProviderName, model };
  throw new CarrelError(
    "usage",
    `${JSON.stringify(name)} does not name a model.`,
    `Give ${FORM}; for example anthropic:claude-opus-5-6.`,
  );
}

/** The model that binds every role of a new conversation: the one that is given, or else CARREL_MODEL. */
export function chosenModel(given: string | undefined, { env }: Machine): string | undefined {
  if (given !== undefined) {
    splitModel(given);
    return given;
  }
  const usual = env.CARREL_MODEL?.trim() || undefined;
  if (usual === undefined || ModelName.safeParse(usual).success) return usual;
  throw new CarrelError(
    "usage",
    "CARREL_MODEL does not name a model.",
    `Set it to ${FORM}; for example compatible:qwen3.`,
  );
}

export function describeBinding(binding: string): string {
  return binding === OFFLINE ? "offline rules" : binding.slice(binding.indexOf(":") + 1);
}
