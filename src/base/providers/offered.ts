import { z } from "zod";
import { CarrelError } from "../core/errors.ts";
import type { Endpoint } from "./adapter.ts";
import type { ProviderName } from "./provider.ts";
import { SERVICES } from "./services.ts";

const WAIT_MS = 15_000;
const Listing = z.object({ data: z.array(z.object({ id: z.string() })).nullable() });

/** The endpoint did not pass its test, and this part of it is at fault. */
export class Unusable extends CarrelError {
  readonly part: keyof Endpoint;

  constructor(part: keyof Endpoint, happened: string, remedy: string) {
    super("bad-input", happened, remedy);
    this.part = part;
  }
}

/** Tests an endpoint, at no cost, and gives the names of its models. A server's own words are never repeated: they may hold the key. */
export async function modelsOffered(
  provider: ProviderName,
  endpoint: Endpoint,
  waitMs: number = WAIT_MS,
): Promise<string[]> {
  const { label, needsKey } = SERVICES[provider];
  const { baseUrl, key, workspace } = endpoint;
  const headers = {
    "content-type": "application/json",
    "user-agent": "carrel",
    ...(key && { authorization: `Bearer ${key}` }),
    ...(provider === "anthropic" && { "anthropic-version": "2023-06-01" }),
    ...(workspace && { "anthropic-workspace-id": workspace }),
  };
  const signal = AbortSignal.timeout(waitMs);
  const check = needsKey ? "Check your connection, and try again." : "Start it, and check its address.";

  async function ask(path: string, init: RequestInit = {}): Promise<{ status: number; text: string }> {
    const answer = await fetch(`${baseUrl}${path}`, { ...init, headers, signal, redirect: "manual" })
      .then(async (response) => ({ status: response.status, text: await response.text() }))
      .catch(() => null);
    const fate = signal.aborted ? "did not answer in time" : "could not be reached";
    if (!answer) throw new Unusable("baseUrl", `${label} ${fate}.`, check);
    if (
      provider === "anthropic" &&
      answer.status >= 400 &&
      /workspace[- _]id|workspace.*not found/i.test(answer.text)
    )
      throw new Unusable(
        "workspace",
        `${label} must be told which workspace this key acts in.`,
        "Its id begins with wrkspc_, and stands under Settings > Workspaces in the Claude Console.",
      );
    if (answer.status !== 401 && answer.status !== 403) return answer;
    throw key
      ? new Unusable("key", `${label} did not accept the key.`, "Copy all of it again, or make a new one.")
      : new Unusable("key", `${label} asks for a key.`, "Paste the one that it was set up with.");
  }

  const { status, text } = await ask(provider === "anthropic" ? "/v1/models?limit=1000" : "/models");
  if (status === 429 || status >= 500)
    throw new Unusable("baseUrl", `${label} is busy or out of order.`, "Try again in a few minutes.");
  const listing = status === 200 ? listingIn(text) : null;
  if (!listing) throw new Unusable("baseUrl", "What answered there gave no list of models.", check);
  // OpenRouter and llama.cpp list their models for anyone. An empty request tries the key, and runs no model.
  if (!needsKey) await ask("/chat/completions", { method: "POST", body: "{}" });
  return listing;
}

function listingIn(text: string): string[] | null {
  try {
    return (Listing.parse(JSON.parse(text)).data ?? []).map(({ id }) => id);
  } catch {
    return null;
  }
}
