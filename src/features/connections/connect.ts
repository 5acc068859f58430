import { type Connections, writeConnections } from "../../base/core/connections.ts";
import { CarrelError, systemCode } from "../../base/core/errors.ts";
import { connectionsFile, connectionsOf, type Machine } from "../../base/core/machine.ts";
import type { Endpoint } from "../../base/providers/adapter.ts";
import { endpointOf, isPlainWebAddress, usualAddress } from "../../base/providers/connect.ts";
import { modelsOffered, Unusable } from "../../base/providers/offered.ts";
import type { ProviderName } from "../../base/providers/provider.ts";
import { SERVICES } from "../../base/providers/services.ts";
import { ModelName } from "../../kernel/library/governance/binding.ts";

/** Keys that say whose they are, so that one pasted in the wrong place is not sent to a stranger. */
const OWNERS: [RegExp, string, ProviderName][] = [
  [/^sk-ant-/, "Anthropic", "anthropic"],
  [/^sk-(proj|svcacct)-/, "OpenAI", "openai"],
  [/^sk-or-/, "OpenRouter", "compatible"],
];
const DOES_NOT_TALK =
  /embed|rerank|whisper|tts|dall-e|moderation|transcribe|realtime|gpt-(?:.*-)?(?:image|audio)|^sora|^(?:davinci|babbage)-/i;

export interface Given {
  key?: string | undefined;
  /** Only a model server has one of her choosing. */
  address?: string | undefined;
  workspace?: string | undefined;
}

/** Tests what she gave, and keeps it only if it works. */
export async function connectProvider(machine: Machine, provider: ProviderName, given: Given): Promise<void> {
  const endpoint = endpointFrom(machine, provider, given);
  const models = await talkingModels(provider, endpoint);
  change(machine, ({ kept, offered, model }) => ({
    kept: { ...kept, [provider]: endpoint },
    offered: { ...offered, [endpoint.baseUrl]: models },
    // A name that she chose on one server may mean something dearer on another.
    model: isOf(provider, model) && kept[provider]?.baseUrl !== endpoint.baseUrl ? undefined : model,
  }));
}

/** Tests what is in force, the environment's own key included, and renews its list of models. */
export async function testProvider(machine: Machine, provider: ProviderName): Promise<void> {
  const endpoint = endpointOf(SERVICES[provider], machine.env);
  const baseUrl = endpoint.baseUrl.replace(/\/+$/, "");
  const models = await talkingModels(provider, { ...endpoint, baseUrl });
  change(machine, (all) => ({ ...all, offered: { ...all.offered, [baseUrl]: models } }));
}

export function forgetProvider(machine: Machine, provider: ProviderName): void {
  change(machine, ({ kept: { [provider]: gone, ...kept }, offered, model }) => ({
    kept,
    offered: Object.fromEntries(Object.entries(offered).filter(([address]) => address !== gone?.baseUrl)),
    model: isOf(provider, model) ? undefined : model,
  }));
}

/** With none, each role has the model that the template gives it. */
export function keepModel(machine: Machine, model: string | undefined): void {
  change(machine, (all) => ({ ...all, model }));
}

function isOf(provider: ProviderName, model: string | undefined): boolean {
  return model?.startsWith(`${provider}:`) ?? false;
}

async function talkingModels(provider: ProviderName, endpoint: Endpoint): Promise<string[]> {
  const models = (await modelsOffered(provider, endpoint)).filter(
    (name) => !DOES_NOT_TALK.test(name) && ModelName.safeParse(`${provider}:${name}`).success,
  );
  if (models.length > 0) return [...new Set(models)];
  const { label, needsKey } = SERVICES[provider];
  const remedy = needsKey ? "Check what the key may use." : "Download or load one in it, and try again.";
  throw new Unusable("baseUrl", `${label} answered, but has no model that Carrel can talk with.`, remedy);
}

function endpointFrom({ env }: Machine, provider: ProviderName, given: Given): Required<Endpoint> {
  const service = SERVICES[provider];
  const [key, workspace] = [given.key?.trim() || null, given.workspace?.trim() || null];
  if (key === null && service.needsKey) throw new Unusable("key", "Paste your key here.", "");
  if (key !== null && !/^[!-~]{1,2000}$/.test(key))
    throw new Unusable("key", "That holds a space or another character that no key has.", "Copy it again.");
  const [, owner, its] = OWNERS.find(([shape]) => shape.test(key ?? "")) ?? [];
  if (owner && its !== provider)
    throw new Unusable("key", `That is a key from ${owner}, so it was not sent.`, `Paste it under ${owner}.`);
  if (workspace !== null && !/^[\w-]+$/.test(workspace))
    throw new Unusable("workspace", "That is not a workspace's id.", "Copy it again.");
  const baseUrl = (service.needsKey && usualAddress(service, env)) || serverAddress(given.address ?? "");
  return { baseUrl, key, workspace: service.workspaceVariable ? workspace : null };
}

/** Servers show their address in several ways, often without `http://` or `/v1`. */
function serverAddress(typed: string): string {
  const address = typed.includes("://") ? typed.trim() : `http://${typed.trim()}`;
  if (!isPlainWebAddress(address) || /[?#\s]/.test(address))
    throw new Unusable(
      "baseUrl",
      "That is not an address that Carrel can use.",
      "Write it like http://localhost:11434, with no password or key in it.",
    );
  const { origin, pathname } = new URL(address);
  return origin + (pathname.replace(/\/+$/, "") || "/v1");
}

function change({ env }: Machine, changed: (connections: Connections) => Connections): void {
  const file = connectionsFile(env);
  if (file === null) throw new CarrelError("not-allowed", "This machine has no folder for settings.", "");
  try {
    writeConnections(file, changed(connectionsOf(env)));
  } catch (error) {
    if (!systemCode(error)) throw error;
    const remedy = "See that the disk has room, and that you may write to that folder.";
    throw new CarrelError("not-allowed", `Carrel could not write ${file}, so nothing changed.`, remedy);
  }
}
