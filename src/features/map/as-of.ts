import { mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import { CarrelError } from "../../base/core/errors.ts";
import { cacheFolder } from "../../base/core/machine.ts";
import type { Sqlite } from "../../base/external/sqlite.ts";
import type { ForgeAddress } from "../../base/forge/forge.ts";
import { nodeAt, personalNodes, twinsOf } from "../../kernel/disclosure/personal.ts";
import { ApprovedMain } from "../../kernel/library/approved-main.ts";
import type { Library } from "../../kernel/library/library.ts";
import { MainReader } from "../../kernel/library/main-reader.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { RecordState } from "../../kernel/record/state.ts";

/** Approved `main` at one commit, beside the record as it is now. */
export type Edition = LibraryView & { database: Sqlite; forge: ForgeAddress | null };

/** Asks a question of the library as it was at a commit, or with none, as it is. The index is left as it stands. */
export async function asOf<Answer>(
  library: Library,
  revision: string | undefined,
  ask: (edition: Edition) => Answer,
): Promise<Answer> {
  const commit = revision === undefined ? library.main.commit : await approvedCommit(library, revision);
  if (commit === library.main.commit) return library.database.transaction(() => ask(library));
  const folder = await mkdtemp(join(cacheFolder(library.machine), "as-of-"));
  let database: Sqlite | undefined;
  try {
    database = library.database.copy(join(folder, "index.sqlite"));
    const past = {
      database,
      state: new RecordState(database, library.machine.features),
      main: new ApprovedMain(database, library.machine.features),
      forge: library.forge,
    };
    await new MainReader(library.repository, database, past).moveTo(commit);
    return database.transaction(() => {
      keepVeiled(library, past);
      return ask(past);
    });
  } finally {
    database?.close();
    await rm(folder, { recursive: true, force: true });
  }
}

/** Only the first-parent line was ever the library: the other commits were proposals. */
async function approvedCommit({ repository, main }: Library, revision: string): Promise<string> {
  const commit = /^[^\p{Cc}:]+$/u.test(revision) ? await repository.resolve(revision) : null;
  const line = await repository.git(["rev-list", "--first-parent", main.commit]);
  if (commit && line.split("\n").includes(commit)) return commit;
  throw new CarrelError(
    "not-found",
    "That is not a commit of approved main.",
    `\`git log --first-parent ${main.commit.slice(0, 12)}\` lists them.`,
  );
}

/** What is personal now is personal at every commit, under its names of then and of now. */
function keepVeiled(present: LibraryView, past: LibraryView): void {
  for (const { code: marked, personal } of personalNodes(present)) {
    for (const code of twinsOf(present, marked)) {
      const now = nodeAt(present, code);
      if (!now) continue;
      const then = past.main.registry.get(code) ?? { ...now, path: "", sameAs: null };
      const aliases = [...then.aliases, now.label, ...now.aliases, ...(now.hanzi ? [now.hanzi] : [])];
      past.main.registry.put(code, { ...then, aliases, personal, veiled: true });
    }
  }
}
