import { z } from "zod";
import { CarrelError } from "../../core/errors.ts";
import { PROVIDER_NAMES, type ProviderName } from "../../providers/provider.ts";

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
