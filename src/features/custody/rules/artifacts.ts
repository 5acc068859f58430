import { artifactFiles, artifactPath, isArtifactPath } from "../../drafts/artifact-file.ts";
import type { ProposedArtifact } from "../../drafts/record.ts";
import type { Report } from "../faults.ts";
import type { Snapshot } from "../snapshot.ts";

export async function checkArtifacts(
  main: Snapshot,
  proposed: ProposedArtifact[],
  resolves: (pointer: string) => Promise<boolean>,
  report: Report,
): Promise<void> {
  const unrecorded = new Set(main.paths.filter(isArtifactPath));
  for (const artifact of proposed) {
    const files = artifactFiles(artifact);
    if (!files.some(({ path }) => main.has(path))) continue;
    for (const { path, content } of files) {
      unrecorded.delete(path);
      if ((await main.read(path))?.equals(content)) continue;
      const fate = main.has(path) ? "is not as it was proposed" : "is missing";
      report("artifact-altered", path, `This file of a merged proposal ${fate}.`);
    }
    for (const pointer of artifact.sources.pointers) {
      const message = `It rests on ${pointer}, which is not in the library.`;
      if (!(await resolves(pointer))) report("artifact-pointer", artifactPath(artifact), message);
    }
  }
  for (const path of unrecorded)
    report("artifact-unrecorded", path, "The record holds no proposal of this artifact.");
}
