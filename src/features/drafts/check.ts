import { readJson } from "../../base/core/hash.ts";
import { code } from "../../base/core/markdown-text.ts";
import { CaseFile, isCasePath } from "../../kernel/library/case-file.ts";
import { contentsOf, type Submission } from "../../kernel/proposals/checks/submission.ts";
import { artifactFiles, artifactPath, isArtifactPath } from "./artifact-file.ts";
import { DraftTables } from "./record.ts";
import { withheldUnder } from "./standing.ts";

/** An artifact arrives whole, as it was recorded and with its case file, so its sources and its mark can be trusted. */
export async function artifactsAreRecorded(submission: Submission): Promise<string[]> {
  const { state } = submission.library;
  const cases = await contentsOf(submission, isCasePath);
  const keys = cases.flatMap(({ bytes }) => readJson(bytes, CaseFile)?.items ?? []);
  const hashes = keys.flatMap((key) => /^artifact:(.+)/.exec(key)?.[1] ?? []);
  const proposed = state.of(DraftTables).proposed.among(hashes);
  const expected = new Map(proposed.flatMap(artifactFiles).map(({ path, content }) => [path, content]));
  const found = await contentsOf(submission, isArtifactPath);
  return [
    ...found
      .filter(({ path, bytes }) => !expected.get(path)?.equals(bytes))
      .map(
        ({ path }) => `${code(path)} is not an artifact as it was proposed. File the text with \`/draft\`.`,
      ),
    ...[...expected.keys()]
      .filter((path) => !found.some((file) => file.path === path))
      .map((path) => `${code(path)} is missing. Put it back, or close the proposal.`),
    ...proposed
      .filter((artifact) => withheldUnder(state, artifact))
      .map((artifact) => `${code(artifactPath(artifact))} rests on a withheld turn. Close the proposal.`),
  ];
}
