import type { Adapter } from "./adapter.ts";
import type { ProviderName } from "./provider.ts";

export interface Service {
  /** Fits the start of a sentence. */
  label: string;
  keyVariable: string;
  needsKey: boolean;
  workspaceVariable?: string;
  urlVariable: string;
  defaultUrl: string | null;
  /** The SDKs are slow to load, and most commands call no model. */
  load(): Promise<Adapter>;
}

export const SERVICES: Record<ProviderName, Service> = {
  anthropic: {
    label: "Anthropic",
    keyVariable: "ANTHROPIC_API_KEY",
    workspaceVariable: "ANTHROPIC_WORKSPACE_ID",
    needsKey: true,
    urlVariable: "ANTHROPIC_BASE_URL",
    defaultUrl: "https://api.anthropic.com",
    load: async () => (await import("./anthropic.ts")).askAnthropic,
  },
  openai: {
    label: "OpenAI",
    keyVariable: "OPENAI_API_KEY",
    needsKey: true,
    urlVariable: "OPENAI_BASE_URL",
    defaultUrl: "https://api.openai.com/v1",
    load: async () => (await import("./openai.ts")).askOpenAi,
  },
  compatible: {
    label: "The model server",
    keyVariable: "CARREL_API_KEY",
    needsKey: false,
    urlVariable: "CARREL_BASE_URL",
    defaultUrl: null,
    load: async () => (await import("./compatible.ts")).askCompatible,
  },
};
