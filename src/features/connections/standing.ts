import { connectionsOf, type Machine } from "../../base/core/machine.ts";
import { isConfigured, keptEndpoint, usualAddress } from "../../base/providers/connect.ts";
import { PROVIDER_NAMES, type ProviderName } from "../../base/providers/provider.ts";
import { SERVICES } from "../../base/providers/services.ts";
import { splitModel } from "../../kernel/library/governance/binding.ts";
import type { Rules } from "../../kernel/library/governance/rules.ts";

/** All that may be shown of a provider. It holds no part of a key. */
export interface Standing {
  provider: ProviderName;
  /** Where what is in force comes from. */
  from: "kept" | "environment" | null;
  /** Something is kept, whether or not it is in force. */
  isKept: boolean;
  /** The host that is called. */
  host: string | null;
  /** As `provider:name`: what it last offered, or else what carrel.yml names. */
  models: string[];
  isListed: boolean;
}

export function standingsOf({ env }: Machine, rules: Rules): Standing[] {
  const { kept, offered } = connectionsOf(env);
  const named = [...new Set(Object.values(rules.settings().models).flat())];
  return PROVIDER_NAMES.map((provider) => {
    const service = SERVICES[provider];
    const endpoint = keptEndpoint(service, env);
    const from = endpoint ? "kept" : isConfigured(provider, env) ? "environment" : null;
    const address = endpoint?.baseUrl ?? usualAddress(service, env) ?? "";
    const listed = offered[address]?.map((name) => `${provider}:${name}`).sort();
    const models = listed ?? named.filter((name) => splitModel(name)?.provider === provider);
    return {
      provider,
      from,
      isKept: provider in kept,
      host: URL.canParse(address) ? new URL(address).host : null,
      models: from ? models : [],
      isListed: listed !== undefined,
    };
  });
}
