import type { Feature } from "../../kernel/feature.ts";
import { AMENDMENT_ITEM } from "./proposal-kind.ts";
import { AMENDMENT_RECORD } from "./record.ts";
import { propose } from "./slash-commands.ts";
import { supersedeStandIns } from "./stand-ins.ts";
import { amendmentsMadeFor, proposeAmendmentTool } from "./tool.ts";

/** Proposals for a new operator, node or role. */
export default {
  record: [AMENDMENT_RECORD],
  operations: [propose],
  tools: [proposeAmendmentTool],
  proposalKinds: [AMENDMENT_ITEM],
  duties: [{ when: "settle", run: ({ library }) => supersedeStandIns(library) }],
  underReply: [amendmentsMadeFor],
} satisfies Feature;
