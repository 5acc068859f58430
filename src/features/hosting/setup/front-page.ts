import { threadUrl } from "../../../base/forge/address.ts";
import type { Forge } from "../../../base/forge/forge.ts";
import { Refusal } from "../../../base/forge/refusal.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { workerFor } from "../../../kernel/reconciler/worker.ts";
import { ensureDashboard } from "../../findings/dashboard.ts";
import { FindingTables } from "../../findings/record.ts";
import { publishPages } from "../../front-page/publish.ts";
import type { Outcome } from "./steps.ts";

/** Only an administrator is sure to be allowed these. */
export interface Pins {
  isPinned(issue: number): Promise<boolean>;
  /** Returns the forge's words if it declines. */
  pin(issue: number): Promise<string | null>;
}

export const PIN_DASHBOARD = "Open the dashboard, and pin it above the issues";

export async function isDashboardDue({ main, state }: Library, forge: Forge, pins: Pins): Promise<boolean> {
  if (!main.rules.settings().dashboard) return false;
  const { thread } = state.of(FindingTables).dashboard.get();
  return thread === null || !(await forge.thread(thread)) || !(await pins.isPinned(thread));
}

/** Makes all that the home links to. `forge` has her token, and a forge sends her no e-mail about what she opens herself. */
export async function furnishFrontPage(library: Library, forge: Forge, pins: Pins): Promise<Outcome> {
  await publishPages(library, forge.address);
  if (!(await isDashboardDue(library, forge, pins))) {
    const state = library.main.rules.settings().dashboard ? "pinned" : "turned off in carrel.yml";
    return { status: "kept", message: `The dashboard is ${state}.` };
  }
  const worker = workerFor({ library, forge, role: "local", progress: () => undefined });
  const issue = worker.connection && (await ensureDashboard(worker, worker.connection));
  if (!issue)
    return { status: "waiting", message: "Another run is opening the dashboard. Give it five minutes." };
  const declined = await pins.pin(issue.number).catch((error: unknown) => {
    if (error instanceof Refusal) return error.failure.said || `HTTP ${error.failure.status}`;
    throw error;
  });
  if (declined === null) return { status: "done", message: `${PIN_DASHBOARD}.` };
  const url = threadUrl(forge.address, issue.number);
  return {
    status: "skipped",
    message: `The dashboard could not be pinned (${declined}). Pin it yourself, at ${url}`,
  };
}
