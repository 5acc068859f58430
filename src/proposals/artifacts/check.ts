import type { Submission } from "../checks/submission.ts";

export async function artifactsAreRecorded(_submission: Submission): Promise<string[]> {
  return [];
}
