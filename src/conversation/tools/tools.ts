import type { Tool } from "../../kernel/agents/calling/tool.ts";
import type { Turn } from "../../kernel/record/rows.ts";
import type { Worker } from "../worker.ts";
import { adoptionTools, rememberTool } from "./memory.ts";
import { proposeAmendmentTool } from "./propose-amendment.ts";
import { runCommandTool } from "./run-command.ts";
import { handOverTool, readSharedDraftTool } from "./token.ts";
import { writeDraftTool } from "./write-draft.ts";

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
