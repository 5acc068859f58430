import { z } from "zod";
import { CarrelError } from "../../../base/core/errors.ts";
import { connectionsOf, type Machine } from "../../../base/core/machine.ts";
import { isConfigured, keptEndpoint } from "../../../base/providers/connect.ts";
import { PROVIDER_NAMES, type ProviderName } from "../../../base/providers/provider.ts";
import { SERVICES } from "../../../base/providers/services.ts";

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

/** The model that binds every role of a new conversation: the one that is named, or else what she has connected. */
export function chosenModel(given: string | undefined, machine: Machine): string | undefined {
  return namedModel(given, machine) ?? keptModel(machine);
}

/** Her choice from the list. Without one, a server that is all she has plays every role, unless it may charge for that. */
function keptModel({ env }: Machine): string | undefined {
  const { model, offered } = connectionsOf(env);
  if (ModelName.safeParse(model).success) return model;
  const server = keptEndpoint(SERVICES.compatible, env);
  if (!server || isConfigured("anthropic", env) || isConfigured("openai", env)) return undefined;
  const isHere = /^https?:\/\/(localhost|127\.0\.0\.1|\[::1\])[:/]/.test(server.baseUrl);
  const [first] = offered[server.baseUrl] ?? [];
  return first && (isHere || server.key === null) ? `compatible:${first}` : undefined;
}

/** The one that is given, or else CARREL_MODEL. */
export function namedModel(given: string | undefined, { env }: Machine): string | undefined {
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
