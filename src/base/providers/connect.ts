import { CarrelError } from "../core/errors.ts";
import type { Endpoint } from "./adapter.ts";
import type { Provider, ProviderName } from "./provider.ts";
import { SERVICES, type Service } from "./services.ts";
import { settle } from "./settle.ts";

export type Environment = Record<string, string | undefined>;

/** Reads `env` alone, never `process.env`. A missing or unusable setting makes each call `failed`. */
export function connect(name: ProviderName, env: Environment): Provider {
  const service = SERVICES[name];
  return {
    complete: (request, settings, options) =>
      settle(service, () => endpointOf(service, env), request, settings, options),
  };
}

/** Whether the provider has been set up at all. Only a call can tell whether its key is good. */
export function isConfigured(name: ProviderName, env: Environment): boolean {
  const service = SERVICES[name];
  return read(env, service.needsKey ? service.keyVariable : service.urlVariable) !== null;
}

/** GitHub Actions passes a secret that does not exist as an empty string. */
function read(env: Environment, variable: string): string | null {
  return env[variable]?.trim() || null;
}

export function endpointOf(service: Service, env: Environment): Endpoint {
  const key = read(env, service.keyVariable);
  if (key === null && service.needsKey) {
    throw new CarrelError(
      "model-failed",
      `There is no key for ${service.label}.`,
      `Set ${service.keyVariable} to your API key, or choose another model.`,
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
      `Set ${service.urlVariable} to its address, such as http://localhost:11434/v1 for Ollama.`,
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

function isPlainWebAddress(address: string): boolean {
  if (!URL.canParse(address)) return false;
  const { protocol, username, password } = new URL(address);
  return (protocol === "http:" || protocol === "https:") && username === "" && password === "";
}
