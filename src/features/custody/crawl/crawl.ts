import type { Actor } from "../../../base/core/actor.ts";
import { count, series } from "../../../base/core/words.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { findingKey } from "../../../kernel/record/state.ts";
import { INBOX } from "../../holdings/intake/inbox.ts";
import { uncommittedIn } from "../rules/work-trees.ts";
import type { Damage } from "./damage.ts";
import { deletedWithEntries } from "./deleted.ts";
import { draftFindings, fileIn, findingFor, unsettledFindings } from "./findings.ts";
import { folderDamage } from "./folder.ts";
import { isClutter } from "./inventory.ts";
import { proposeMends } from "./mend.ts";
import { CrawlTables, PREFIXES, type Slice } from "./record.ts";
import { type Coverage, type Survey, survey } from "./survey.ts";

interface CrawlRequest {
  /** `nightly` hashes what has changed, what is in doubt, and one slice of the rest. */
  scope: "everything" | "nightly";
  actor: Actor;
  reason: string;
  progress(message: string): void;
  signal?: AbortSignal | undefined;
}

export interface ReportedDamage extends Damage {
  /** The number of the finding, or of the proposal, that stands for it. */
  finding: number | null;
  proposal: number | null;
  /** What has become of that finding or of its item in that proposal. Null when there is neither. */
  status: string | null;
}

export interface Crawled {
  /** Every file that was due was hashed, and there is no damage but what she has marked as expected. */
  ok: boolean;
  commit: string;
  listed: number;
  hashed: number;
  damage: ReportedDamage[];
  unchecked: Survey["unchecked"];
  /** The numbers of the findings that this crawl settled. */
  confirmed: number[];
  reopened: number[];
  /** Paths in this folder's store that differ from its last commit. They are no part of the library yet. */
  uncommitted: string[];
}

/** Compares the store with the manifest, and puts what it finds on the record as findings and proposals. */
export async function crawl(library: Library, request: CrawlRequest): Promise<Crawled> {
  const { scope, actor, reason, progress, signal } = request;
  const { slice, covers } = scope === "nightly" ? await nightlyShare(library) : EVERYTHING;
  const found = await survey(library, { covers, progress, signal });
  const { commit, hashed, unchecked, damage } = found;
  damage.push(...(await deletedWithEntries(library.repository, found)));
  const items = await proposeMends(library, found, progress);

  const unread = new Set([
    ...found.listed.filter((file) => !covers(file)).map(({ id }) => id),
    ...unchecked.map(({ sha256 }) => sha256),
  ]);
  const listed = found.listed.length;
  const { confirmed, reopened } = await library.append(
    { subject: "Crawl the store", actor, reason },
    (draft, time) => {
      draft.add({
        type: "crawl.finished",
        commit,
        slice,
        listed,
        hashed,
        damage: tally(damage),
        unchecked: unchecked.map(({ sha256 }) => sha256),
      });
      // After a lost race `main` may have moved on, and what was whole a moment ago proves nothing about it.
      const isCurrent = library.home.tip("main") === commit;
      return draftFindings(draft, found, (file) => isCurrent && !unread.has(file), time.slice(0, 10));
    },
  );

  const reported = damage.map((one): ReportedDamage => {
    const named = findingFor(one);
    const finding = named && library.state.findings.get(findingKey(named));
    const item = library.state.items.get(items.get(one) ?? "");
    const status = (finding ?? item)?.status ?? null;
    return { ...one, finding: finding?.number ?? null, proposal: item?.proposal ?? null, status };
  });
  const ok = unchecked.length === 0 && reported.every(({ status }) => status === "expected");
  const uncommitted = await uncommittedInStore(library);
  return { ok, commit, listed, hashed, damage: reported, unchecked, confirmed, reopened, uncommitted };
}

/** Adds the harm in her folder. That is this machine's alone, so none of it is recorded. */
export async function withFolderDamage(library: Library, crawled: Crawled): Promise<Crawled> {
  // Where the commit is at fault, a file that differs from it may be her repair.
  const known = new Set(crawled.damage.flatMap(({ kind, path }) => (kind === "untracked" ? [] : path)));
  const here = (await folderDamage(library)).filter(({ path }) => !known.has(path));
  const reported = here.map((one) => ({ ...one, finding: null, proposal: null, status: null }));
  return { ...crawled, ok: crawled.ok && here.length === 0, damage: [...crawled.damage, ...reported] };
}

/** One sentence of plain text. */
export function crawlSummary({ listed, hashed, damage, unchecked, uncommitted }: Crawled): string {
  const counts = Object.entries({ ...tally(damage), "not checked": unchecked.length })
    .filter(([, number]) => number > 0)
    .map(([kind, number]) => `${number} ${kind}`);
  const clean =
    uncommitted.length > 0
      ? "what is committed is whole, but this folder differs from it"
      : "nothing is amiss";
  return `Hashed ${hashed} of ${count(listed, "file")}: ${counts.length > 0 ? series(counts) : clean}.`;
}

/** Which files a crawl hashes. */
type Share = Pick<Coverage, "covers"> & { slice: Slice | null };

const EVERYTHING: Share = { slice: null, covers: () => true };

async function nightlyShare({ state, main, home, repository }: Library): Promise<Share> {
  const { last, next } = state.of(CrawlTables).progress.get();
  if (!last || !(await repository.resolve(last.commit))) return EVERYTHING;
  const changes = await repository.changes(last.commit, home.tip("main") ?? main.commit);
  const changed = new Set(changes.map(({ path }) => path));
  const doubted = new Set([...last.unchecked, ...unsettledFindings(state).map(fileIn)]);
  const slice = sliceFrom(next, main.rules.settings().upkeep["crawl-cycle"]);
  return {
    slice,
    covers: ({ id, path, entry }) =>
      changed.has(path) || changed.has(entry) || doubted.has(id) || inSlice(slice, id),
  };
}

function tally(damage: Damage[]): Record<Damage["kind"], number> {
  const counts = { moved: 0, untracked: 0, altered: 0, missing: 0 };
  for (const { kind } of damage) counts[kind] += 1;
  return counts;
}

async function uncommittedInStore({ repository }: Library): Promise<string[]> {
  if (repository.bare) return [];
  const scope = ["--untracked-files=all", "--", "store", "manifest"];
  const changed = await uncommittedIn(repository, repository.dir, scope);
  return changed.map(({ path }) => path).filter((path) => !path.startsWith(INBOX) && !isClutter(path));
}

/**
 * Each slice starts where the last one ended, and is at least one `crawls`th of all hashes. So any `crawls` slices in a
 * row hold every hash, however many nights were missed between them.
 */
export function sliceFrom(from: number, crawls: number): Slice {
  return { from, width: Math.ceil(PREFIXES / crawls) };
}

export function inSlice({ from, width }: Slice, hash: string): boolean {
  return (Number.parseInt(hash.slice(0, 4), 16) - from + PREFIXES) % PREFIXES < width;
}
