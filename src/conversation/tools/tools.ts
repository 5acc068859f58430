import { proposeAmendmentTool } from "../../features/amendments/tool.ts";
import { runCommandTool } from "../../features/grants/run-command.ts";
import { handOverTool, readSharedDraftTool } from "../../features/grants/token/tools.ts";
import { writeDraftTool } from "../../features/grants/write-draft.ts";
import { adoptionTools, rememberTool } from "../../features/sittings/voices/memory-tools.ts";
import type { Tool } from "../../kernel/agents/calling/tool.ts";
import type { Worker } from "../../kernel/reconciler/worker.ts";
import type { Turn } from "../../kernel/record/rows.ts";

/** All that a role can ask for, besides the holdings, while it answers a message. None of it decides anything. */
export function toolsFor(worker: Worker, message: Turn): Tool[] {
  return [
    proposeAmendmentTool,
    writeDraftTool,
    runCommandTool,
    adoptionTools,
    rememberTool,
    readSharedDraftTool,
    handOverTool,
  ].flatMap((tool) => tool(worker, message));
}
