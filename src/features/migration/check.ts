import { readJson } from "../../base/core/hash.ts";
import { code } from "../../base/core/markdown-text.ts";
import { count } from "../../base/core/words.ts";
import { blobId, type Change, type FileWrite } from "../../base/git/repository.ts";
import { CaseFile, isCasePath } from "../../kernel/library/case-file.ts";
import { isEdgePath } from "../../kernel/library/edge-file.ts";
import { FORMATS_PATH, type Formats, placingOf } from "../../kernel/library/governance/formats.ts";
import { SEALS } from "../../kernel/library/seal.ts";
import { contentsOf, type Submission } from "../../kernel/proposals/checks/submission.ts";
import { alignment, applies, sealedVeilings, stepFiles } from "./files.ts";
import { MigrationTables, type ProposedStep } from "./record.ts";

const MOST_NAMED = 10;

/** The step of a migration that a pull request carries, by its case file. */
async function stepIn(submission: Submission): Promise<ProposedStep | null> {
  const cases = await contentsOf(submission, isCasePath);
  const keys = cases.flatMap(({ bytes }) => readJson(bytes, CaseFile)?.items ?? []);
  const ids = keys.flatMap((key) => /^migration:(.+)/.exec(key)?.[1] ?? []);
  return submission.library.state.of(MigrationTables).steps.among(ids)[0] ?? null;
}

function isFormatsOwn(formats: Formats, path: string): boolean {
  if (path === FORMATS_PATH || path.startsWith(SEALS)) return true;
  return isEdgePath(path) && placingOf(formats, path).part === "sealed";
}

/** The paths that `formatsChangeAsRecorded` answers for, in place of the rule that folders only grow. */
export async function heldToFormats(submission: Submission): Promise<(path: string) => boolean> {
  const formats = submission.library.main.rules.formats();
  const migrates = (await stepIn(submission)) !== null;
  return (path) => isFormatsOwn(formats, path) || (migrates && isEdgePath(path));
}

/** Formats and seals change only by the very bytes that code derives from the record and approved `main`. */
export async function formatsChangeAsRecorded(submission: Submission): Promise<string[]> {
  const { library } = submission;
  const held = await heldToFormats(submission);
  const changes = submission.changes.filter(({ path }) => held(path));
  const proposed = await stepIn(submission);
  const unreadable = library.main.rules.faults().some(({ path }) => path === FORMATS_PATH);
  if (unreadable && submission.changes.some(({ path }) => isEdgePath(path)))
    return [
      `${FORMATS_PATH} on main cannot be read, so it is not known how edges are written. Mend it first.`,
    ];
  if (!proposed) {
    const departing = changes.length > 0 ? departures(changes, sealedVeilings(library)) : [];
    return named(departing, "is sealed, or says which format is in force. Only `carrel migrate` changes it.");
  }
  const obstacle = obstacleTo(submission, proposed);
  if (obstacle) return [obstacle];
  return named(
    departures(changes, stepFiles(library, proposed)),
    "is not as this migration writes it. Delete this branch, and Carrel builds it afresh.",
  );
}

function obstacleTo({ library }: Submission, proposed: ProposedStep): string | null {
  const { items } = library.state;
  const migration = library.state.of(MigrationTables);
  if (items.get(`migration:${proposed.change}`)?.status !== "waiting" || !applies(library, proposed))
    return "This step of the migration no longer applies. Close it; `carrel migrate` says where things stand.";
  if (proposed.step !== "seal") return null;
  const clean = migration.streaks.get(proposed.migration)?.clean ?? 0;
  return clean < proposed.comparisons || alignment(library, proposed.to).writes.length > 0
    ? `The two formats have come to differ, so nothing can be sealed yet. Run ${code(`carrel migrate ${proposed.to}`)}.`
    : null;
}

/** The paths that are changed otherwise than expected, or expected and not changed. */
function departures(changes: Change[], writes: FileWrite[]): string[] {
  const expected = new Map(
    writes.map((write) => [write.path, "content" in write ? blobId(write.content) : null]),
  );
  const actual = new Map(changes.map(({ path, oid, status }) => [path, status === "deleted" ? null : oid]));
  const paths = new Set([...actual.keys(), ...expected.keys()]);
  return [...paths].filter((path) => expected.get(path) !== actual.get(path));
}

function named(paths: string[], fault: string): string[] {
  const more = paths.length - MOST_NAMED;
  return [
    ...paths.slice(0, MOST_NAMED).map((path) => `${code(path)} ${fault}`),
    ...(more > 0 ? [`The same is true of ${count(more, "more file")}.`] : []),
  ];
}
