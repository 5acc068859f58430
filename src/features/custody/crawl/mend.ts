import { basename } from "node:path";
import { CARREL } from "../../../base/core/actor.ts";
import { jsonFile, sha256 } from "../../../base/core/hash.ts";
import { count } from "../../../base/core/words.ts";
import { blobId } from "../../../base/git/repository.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { manifestEntryPath } from "../../../kernel/library/manifest.ts";
import { moveOf, movePath } from "../../../kernel/library/moves.ts";
import { branchOf } from "../../../kernel/proposals/contents.ts";
import type { Mending, ProposedFile } from "../../../kernel/record/events/proposals.ts";
import { INBOX, withUploads } from "../../holdings/intake/inbox.ts";
import { proposeFiles } from "../../holdings/intake/propose.ts";
import { shortId } from "../../holdings/intake/works.ts";
import type { Damage } from "./damage.ts";
import type { Survey } from "./survey.ts";

const MEND_REASON = "A crawl found files that are not where the manifest says";
const SHELVE_REASON = "A crawl found files in the store that the manifest does not list";

interface Mend {
  damage: Damage;
  change: string;
  mending: Mending;
  file: ProposedFile;
  /** The new manifest entry, unless the file is only put back. */
  content: Buffer | null;
}

/**
 * Proposes what would make the manifest true again, and returns the key of the item that answers each damage. What was
 * proposed before, whatever became of it, is not proposed again. While `main` is not approved, proposals wait.
 */
export async function proposeMends(
  library: Library,
  survey: Survey,
  progress: (message: string) => void,
): Promise<Map<Damage, string>> {
  if (survey.commit !== library.main.commit) return new Map();
  const steps = new Map(survey.listed.map(({ id, step }) => [id, step]));
  const mends = survey.damage.flatMap(
    (damage) =>
      (damage.kind === "moved" ? mendMove(survey, damage, steps) : noteSecondCopy(library, damage)) ?? [],
  );
  await proposeEntries(library, mends);
  const keys = new Map(mends.map(({ damage, change }) => [damage, `mending:${change}`]));
  const unlisted = survey.damage.filter((one) => one.kind === "untracked" && one.sha256 && !keys.has(one));
  await shelveInPlace(library, survey, unlisted, progress);
  for (const damage of unlisted) keys.set(damage, `file:${damage.sha256}`);
  return keys;
}

function mendMove({ tree }: Survey, damage: Damage, steps: Map<string, number>): Mend | null {
  const { sha256: id, path, to, message } = damage;
  const oid = to && tree.get(to)?.oid;
  if (!id || !to || !oid) return null;
  if (to.startsWith(INBOX)) {
    // The inbox is emptied of whatever is held already, so nothing may be catalogued there.
    const mending: Mending = { kind: "move", subject: id, summary: `${message} This puts it back.` };
    return { damage, change: sha256(`back ${id} ${to}`), mending, file: { path, oid }, content: null };
  }
  const move = moveOf(id, (steps.get(id) ?? 0) + 1, path, to);
  const summary = `${message} This tells the manifest so.`;
  return entryMend(damage, { kind: "move", subject: id, summary }, movePath(move), move);
}

/** The store only grows, so a second copy of a held file stays, and an alias accounts for it. */
function noteSecondCopy({ main }: Library, damage: Damage): Mend | null {
  const { kind, path, sha256: file } = damage;
  const held = kind === "untracked" && file ? main.manifest.files.get(file) : null;
  if (!held) return null;
  const alias = { id: shortId(`alias ${held.id} at ${path}`), file: held.id, name: basename(path), path };
  const summary = `${path} is a second copy of ${held.name}. Both are kept.`;
  const mending: Mending = { kind: "duplicate", subject: held.id, summary };
  return entryMend(damage, mending, manifestEntryPath("aliases", alias.id), alias);
}

function entryMend(damage: Damage, mending: Mending, path: string, entry: object): Mend {
  const content = jsonFile(entry);
  return { damage, change: sha256(content), mending, file: { path, oid: blobId(content) }, content };
}

async function proposeEntries(library: Library, mends: Mend[]): Promise<void> {
  // Written even for what is waiting: the run that proposed it may have died before it pushed the branch.
  await library.repository.writeBlobs(mends.flatMap(({ content }) => content ?? []));
  await library.append(
    { subject: "Propose mending the manifest", actor: CARREL, reason: MEND_REASON },
    (draft) => {
      const fresh = mends.filter(({ change }) => !draft.state.items.get(`mending:${change}`));
      if (fresh.length === 0) return;
      const title = `Mend the manifest for ${count(fresh.length, "file")}`;
      const proposal = draft.proposal({ kind: "holdings", title, reason: MEND_REASON }, CARREL);
      for (const { change, mending, file } of fresh)
        draft.add({ type: "mending.proposed", proposal, change, mending, files: [file] });
    },
  );
}

/** Of several with the same bytes one is shelved. Once it is held, a crawl notes the others as second copies. */
async function shelveInPlace(
  library: Library,
  { tree }: Survey,
  unlisted: Damage[],
  progress: (message: string) => void,
): Promise<void> {
  const isOwed = (hash: string | null): boolean => {
    const item = library.state.items.get(`file:${hash}`);
    return !item || (item.status === "waiting" && !library.home.tip(branchOf(item.proposal)));
  };
  const firsts = new Map(unlisted.toReversed().map(({ sha256, path }) => [sha256, path]));
  const uploads = [...firsts].toReversed().flatMap(([hash, path]) => (isOwed(hash) && tree.get(path)) || []);
  if (uploads.length === 0) return;
  await withUploads(library, uploads, (arrivals) =>
    proposeFiles(library, {
      actor: CARREL,
      arrivals: arrivals.map(({ path, name, inbox }) => ({ path, name, storedAt: inbox })),
      reason: SHELVE_REASON,
      model: "offline",
      progress,
    }),
  );
}
