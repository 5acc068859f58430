import { CARREL } from "../../../base/core/actor.ts";
import { type FindingKind, ownMessage, waiting } from "../../../kernel/library/finding-kind.ts";
import type { Drafting } from "../../../kernel/record/drafting.ts";
import type { Finding } from "../../../kernel/record/rows.ts";
import { findingKey, isNews, type RecordState } from "../../../kernel/record/state.ts";
import type { Damage } from "./damage.ts";
import type { Survey } from "./survey.ts";

export const ALTERED_FILE = "altered-file";
export const MISSING_FILE = "missing-file";

type Named = Pick<Finding, "kind" | "about">;

/** One finding for each file and commit, so that new damage to a file is reported and old damage is not repeated. */
export function findingFor({ kind, sha256, path, commit }: Damage): Named | null {
  if (kind !== "altered" && kind !== "missing") return null;
  return {
    kind: kind === "altered" ? ALTERED_FILE : MISSING_FILE,
    about: `file:${sha256 ?? path}@${commit ?? "storage"}`,
  };
}

export function fileIn({ about }: Named): string {
  return about.slice("file:".length, about.lastIndexOf("@"));
}

/** Those that a crawl must look at again. */
export function unsettledFindings({ findings }: RecordState): Finding[] {
  return [ALTERED_FILE, MISSING_FILE]
    .flatMap((kind) => findings.where("kind", kind))
    .filter(({ status }) => status !== "fixed" && status !== "expected");
}

/**
 * Raises what is new, and settles what is known: a finding is confirmed fixed once its file is whole, and reopened if
 * she had marked it fixed and it is not. `wasHashed` keeps a file that was not read from counting as whole.
 */
export function draftFindings(
  draft: Drafting,
  { damage }: Survey,
  wasHashed: (file: string) => boolean,
  day: string,
): { confirmed: number[]; reopened: number[] } {
  const { findings } = draft.state;
  const found = damage.flatMap((one) => {
    const named = findingFor(one);
    return named ? [{ ...named, message: `${one.message} A crawl found this on ${day}.` }] : [];
  });
  const harmed = new Set(found.map(fileIn));
  const settled = { confirmed: [] as number[], reopened: [] as number[] };
  for (const finding of unsettledFindings(draft.state)) {
    const { kind, about, status, number } = finding;
    const isHarmed = harmed.has(fileIn(finding));
    if (isHarmed ? status !== "checking" : !wasHashed(fileIn(finding))) continue;
    const outcome = isHarmed ? "reopened" : "confirmed";
    const grounds = isHarmed
      ? "A crawl found that the file is still not as the manifest describes it."
      : "A crawl found that the file and the manifest agree.";
    draft.add({ type: "fix.checked", kind, about, outcome, grounds, actor: CARREL });
    settled[outcome].push(number);
  }
  const news = found.filter((finding) => {
    const known = findings.get(findingKey(finding));
    return isNews(known) && known?.status !== "checking";
  });
  for (const finding of news) draft.finding(finding, CARREL);
  return settled;
}

export const CRAWL_FINDINGS: FindingKind[] = [ALTERED_FILE, MISSING_FILE].map((kind) => ({
  kind,
  summary: ownMessage,
  check: () => waiting("The next crawl hashes the file. `carrel crawl` does so now."),
}));
