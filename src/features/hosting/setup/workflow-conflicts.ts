import { paragraphs } from "../../../base/core/words.ts";
import { conflictText } from "../../upgrade/text.ts";
import type { WorkflowConflict } from "./workflow.ts";

const REMEDY =
  "Both you and this version changed this place. Copy in what you need of this version's. `carrel github upgrade --replace-workflow` takes the whole workflow, without any of your edits.";

export function workflowConflictsText(conflicts: WorkflowConflict[]): string {
  return paragraphs(
    ...conflicts.map((one) => conflictText(one.path, { ...one, fixed: REMEDY }, Number.POSITIVE_INFINITY)),
  );
}
