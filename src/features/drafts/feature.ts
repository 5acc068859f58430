import type { Feature } from "../../kernel/feature.ts";
import { artifactsAreRecorded } from "./check.ts";
import { draftFile } from "./draft-file.ts";
import { ARTIFACT_ITEM } from "./proposal-kind.ts";
import { DRAFT_RECORD } from "./record.ts";
import { ARTIFACT_COMMANDS, draftText } from "./slash-commands.ts";
import { withholdArtifacts } from "./withholding.ts";

/** Versioned drafts, their hostile reviews, and packets for an outside reader. */
export default {
  record: [DRAFT_RECORD],
  operations: [...ARTIFACT_COMMANDS, draftFile],
  proposalKinds: [ARTIFACT_ITEM],
  checks: [{ check: artifactsAreRecorded }],
  drafts: [draftText],
  withholds: [withholdArtifacts],
} satisfies Feature;
