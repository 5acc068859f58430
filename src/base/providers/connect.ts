import { CarrelError } from "../core/errors.ts";
import { connectionsOf } from "../core/machine.ts";
import type { Endpoint } from "./adapter.ts";
import type { Provider, ProviderName } from "./provider.ts";
import { MODELS_PAGE, SERVICES, type Service } from "./services.ts";
import { settle } from "./settle.ts";

export type Environment = Record<string, string | undefined>;

/** Reads `env` and the connections that it leads to, never `process.env`. A missing or unusable setting makes each call `failed`. */
export function connect(name: ProviderName, env: Environment): Provider {
  return {
    complete(request, settings, options) {
      const service = serviceIn(name, env);
      return settle(service, () => endpointOf(service, env), request, settings, options);
    },
  };
}

export function serviceIn(name: ProviderName, env: Environment): Service {
  return { ...SERVICES[name], isKept: keptEndpoint(SERVICES[name], env) !== null };
}

/**
 * What she connected, unless the environment has its own key or names another server. It is taken whole or not at
 * all, so neither's key can go to the other's address.
 */
export function keptEndpoint(service: Service, env: Environment): Endpoint | null {
  const kept = connectionsOf(env).kept[service.name];
  const address = read(env, service.urlVariable) && usualAddress(service, env);
  const hasOwnKey = read(env, service.keyVariable) !== null && (service.needsKey || address !== null);
  return kept && !hasOwnKey && (address === null || address === kept.baseUrl) ? kept : null;
}

export function usualAddress(service: Service, env: Environment): string | null {
  return read(env, service.urlVariable)?.replace(/\/+$/, "") ?? service.defaultUrl;
}

/** Whether the provider has been set up at all. Only a call can tell whether its key is good. */
export function isConfigured(name: ProviderName, env: Environment): boolean {
  const service = SERVICES[name];
  const variable = service.needsKey ? service.keyVariable : service.urlVariable;
  return read(env, variable) !== null || keptEndpoint(service, env) !== null;
}

/** GitHub Actions passes a secret that does not exist as an empty string. */
function read(env: Environment, variable: string): string | null {
  return env[variable]?.trim() || null;
}

export function endpointOf(service: Service, env: Environment): Endpoint {
  const kept = keptEndpoint(service, env);
  if (kept) return kept;
  const key = read(env, service.keyVariable);
  if (key === null && service.needsKey) {
    throw new CarrelError(
      "model-failed",
      `There is no key for ${service.label}.`,
      `Connect one on ${MODELS_PAGE}, or set ${service.keyVariable}. Or choose another model.`,
    );
  }
  if (key !== null && !/^[!-~]+$/.test(key)) {
    throw new CarrelError(
      "model-failed",
      `${service.keyVariable} holds a space, a line break or another character that no key has.`,
      "Copy the key again, with nothing around it.",
    );
  }
  const baseUrl = read(env, service.urlVariable) ?? service.defaultUrl;
  if (baseUrl === null) {
    throw new CarrelError(
      "model-failed",
      "No model server has been named.",
      `Connect one on ${MODELS_PAGE}, or set ${service.urlVariable}. Its address is needed, such as http://localhost:11434/v1 for Ollama.`,
    );
  }
  if (!isPlainWebAddress(baseUrl)) {
    throw new CarrelError(
      "model-failed",
      `${service.urlVariable} is not an address that Carrel can use.`,
      `It must begin with http:// or https:// and hold no password; a key belongs in ${service.keyVariable}.`,
    );
  }
  const workspace = read(env, service.workspaceVariable ?? "");
  if (workspace !== null && !/^[\w-]+$/.test(workspace)) {
    throw new CarrelError(
      "model-failed",
      `${service.workspaceVariable} holds a space, a quotation mark or another character that no id has.`,
      "Copy the workspace's id again, with nothing around it.",
    );
  }
  return { baseUrl, key, workspace };
}

export function isPlainWebAddress(address: string): boolean {
  if (!URL.canParse(address)) return false;
  const { protocol, username, password } = new URL(address);
  return (protocol === "http:" || protocol === "https:") && username === "" && password === "";
}
