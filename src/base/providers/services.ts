import type { Adapter } from "./adapter.ts";
import type { ProviderName } from "./provider.ts";

/** How a remedy names the place where a model is connected. The workbench makes a link of it. */
export const MODELS_PAGE = "the workbench's Models page";
export const CONNECT_A_MODEL = `Connect one on ${MODELS_PAGE}, or set ANTHROPIC_API_KEY or OPENAI_API_KEY`;

export interface Service {
  name: ProviderName;
  /** It is reached by what she connected, and not by the variables below. */
  isKept?: boolean;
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
    name: "anthropic",
    label: "Anthropic",
    keyVariable: "ANTHROPIC_API_KEY",
    workspaceVariable: "ANTHROPIC_WORKSPACE_ID",
    needsKey: true,
    urlVariable: "ANTHROPIC_BASE_URL",
    defaultUrl: "https://api.anthropic.com",
    load: async () => (await import("./anthropic.ts")).askAnthropic,
  },
  openai: {
    name: "openai",
    label: "OpenAI",
    keyVariable: "OPENAI_API_KEY",
    needsKey: true,
    urlVariable: "OPENAI_BASE_URL",
    defaultUrl: "https://api.openai.com/v1",
    load: async () => (await import("./openai.ts")).askOpenAi,
  },
  compatible: {
    name: "compatible",
    label: "The model server",
    keyVariable: "CARREL_API_KEY",
    needsKey: false,
    urlVariable: "CARREL_BASE_URL",
    defaultUrl: null,
    load: async () => (await import("./compatible.ts")).askCompatible,
  },
};
