import type { Feature } from "../../kernel/feature.ts";
import { listProposals, mergeProposal, rejectProposal } from "./operations.ts";
import { REVIEW_FINDINGS, showMerges } from "./pull-links.ts";
import { approve, ratify, reason, rejected } from "./slash-commands.ts";

/** Her decisions on proposals, and on `main`. */
export default {
  operations: [listProposals, mergeProposal, rejectProposal, reason, rejected, approve, ratify],
  findingKinds: REVIEW_FINDINGS,
  displays: [showMerges],
} satisfies Feature;
