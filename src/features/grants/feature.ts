import type { Feature } from "../../kernel/feature.ts";
import { actionLines } from "./actions.ts";
import { grantsAreWellFormed } from "./check.ts";
import { Grant } from "./grant-file.ts";
import { pauseOf } from "./pause.ts";
import { resumePausedRoles } from "./paused-roles.ts";
import { GRANT_ITEM } from "./proposal-kind.ts";
import { GRANT_RECORD } from "./record.ts";
import { draftRefusals, REFUSAL_FINDING, refuseMisdatedGrants } from "./refusals.ts";
import { runCommandTool } from "./run-command.ts";
import { GRANT_COMMANDS } from "./slash-commands.ts";
import { TOKEN_RECORD } from "./token/record.ts";
import { token } from "./token/slash-command.ts";
import { tokenBriefing } from "./token/token.ts";
import { handOverTool, readSharedDraftTool } from "./token/tools.ts";
import { writeDraftTool } from "./write-draft.ts";

/** Leave for a role to write drafts or to run a command, for a time; and the token for shared drafts. */
export default {
  record: [GRANT_RECORD, TOKEN_RECORD],
  operations: [...GRANT_COMMANDS, token],
  tools: [writeDraftTool, runCommandTool, readSharedDraftTool, handOverTool],
  proposalKinds: [GRANT_ITEM],
  ruleFiles: [{ path: /^grants\/[^/]+\.yml$/, schema: Grant }],
  checks: [{ check: grantsAreWellFormed }],
  findingKinds: [REFUSAL_FINDING],
  warnings: [draftRefusals],
  duties: [
    { when: "settle", run: ({ library }) => refuseMisdatedGrants(library) },
    { when: "settle", run: resumePausedRoles },
  ],
  callGuards: [pauseOf],
  briefings: [tokenBriefing],
  underReply: [actionLines],
} satisfies Feature;
