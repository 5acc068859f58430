import type { Library } from "../../kernel/library/library.ts";
import { artifactPath } from "./artifact-file.ts";
import type { ProposedArtifact } from "./record.ts";

/** A version's file, null if it is not on `main`, and its text if someone has changed the file since it was filed. */
export async function draftOnMain(
  { main, repository }: Library,
  draft: ProposedArtifact,
): Promise<{ file: Buffer | null; edited: string | null }> {
  const file = await repository.read(main.commit, artifactPath(draft));
  const page = file?.toString() ?? draft.page;
  return { file, edited: page === draft.page ? null : withoutFrame(page, draft) };
}

/** Takes out, once each, the lines that Carrel put above and below the text. Whatever she has added among them stays. */
function withoutFrame(edited: string, { page, body }: ProposedArtifact): string {
  const filed = Buffer.from(page);
  const lines = edited.split(/\r?\n/);
  const linesOf = (part: Buffer): string[] => part.toString().split("\n").filter(Boolean);
  const above = linesOf(filed.subarray(0, body.start));
  const below = linesOf(filed.subarray(body.end));
  for (const line of above) if (lines.includes(line)) lines[lines.indexOf(line)] = "";
  for (const line of below) if (lines.includes(line)) lines[lines.lastIndexOf(line)] = "";
  return lines.join("\n").replace(/^\n+/, "");
}
