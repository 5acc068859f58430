import type { Feature } from "../../kernel/feature.ts";
import { showBlastRadius } from "./blast-radius.ts";
import { blastRadiusText } from "./blast-radius-text.ts";
import { drop, reconsider } from "./drop.ts";
import { importEdges } from "./import/import.ts";
import { RETRACTION_CHECK } from "./journal-retractions.ts";
import { LINEAGE_COMMANDS } from "./lineage.ts";
import { LOST_EVIDENCE_FINDING, noticeLostEvidence } from "./lost-evidence.ts";
import { NODE_COMMANDS } from "./nodes.ts";

import { PERSONAL_COMMANDS } from "./personal.ts";
import { CONFLICT_FINDINGS, noticeConflicts, showConflicts } from "./personal-conflicts.ts";
import { MAP_ITEM } from "./proposal-kind.ts";
import { CURATION_RECORD } from "./record.ts";
import { REFILING_COMMANDS } from "./refiling.ts";
import { blastRadius } from "./reliance.ts";
import { classifyNodes } from "./subjects.ts";

/** Changing what is on the map: dropping, amending and retracting edges, joining nodes, and personal matters. */
export default {
  record: [CURATION_RECORD],
  operations: [
    showBlastRadius,
    importEdges,
    drop,
    reconsider,
    ...REFILING_COMMANDS,
    ...LINEAGE_COMMANDS,
    ...NODE_COMMANDS,
    classifyNodes,
    ...PERSONAL_COMMANDS,
  ],
  proposalKinds: [MAP_ITEM],
  findingKinds: [...CONFLICT_FINDINGS, LOST_EVIDENCE_FINDING],
  chores: [RETRACTION_CHECK],
  duties: [
    { when: "review", run: ({ library }) => noticeConflicts(library) },
    { when: "review", run: ({ library }) => noticeLostEvidence(library) },
  ],
  displays: [showConflicts],
  underSupersession: [
    (view, { hash }) => `**Blast radius.** ${blastRadiusText(view, blastRadius(view, [`edge:${hash}`]))}`,
  ],
} satisfies Feature;
