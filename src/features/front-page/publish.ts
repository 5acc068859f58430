import { CARREL, describeActor } from "../../base/core/actor.ts";
import { CarrelError } from "../../base/core/errors.ts";
import { sha256 } from "../../base/core/hash.ts";
import { timestamp } from "../../base/core/machine.ts";
import { carrelVersion } from "../../base/core/package-files.ts";
import type { ForgeAddress } from "../../base/forge/forge.ts";
import { PAGES_BRANCH } from "../../base/git/home.ts";
import { blobId } from "../../base/git/repository.ts";
import { personalNodes } from "../../kernel/disclosure/personal.ts";
import { HOME_PATH } from "../../kernel/library/home-page.ts";
import type { Library } from "../../kernel/library/library.ts";
import type { Connection, Worker } from "../../kernel/reconciler/worker.ts";
import { shareableIn } from "../backup/shareable.ts";
import { pagesFor } from "./pages.ts";

const MEMO = "pages";

export async function showPages({ library, progress }: Worker, { forge }: Connection): Promise<void> {
  await publishPages(library, forge.address).catch((error: unknown) => {
    if (!(error instanceof CarrelError && error.code === "not-allowed")) throw error;
    progress(`The catalogue and the map were not renewed. Let Carrel replace the branch ${PAGES_BRANCH}.`);
  });
}

/** Makes the pages' branch match approved `main`, once the home links to it. A push to it notifies nobody. */
export async function publishPages(library: Library, address: ForgeAddress): Promise<void> {
  const { home, main, memo, repository } = library;
  const [tip, grounds] = [home.tip(PAGES_BRANCH), groundsOfPages(library, address)];
  if (memo.get(MEMO)?.value === `${grounds} ${tip}`) return;
  const isWanted = tip || (await repository.read(main.commit, HOME_PATH))?.includes(`/${PAGES_BRANCH}/`);
  const next = isWanted ? await commitPages(library, address, tip) : null;
  // After a lost race, the next run looks at what the winner wrote.
  if (next && next !== tip && !(await home.advance(PAGES_BRANCH, tip, next))) return;
  memo.put(MEMO, { value: `${grounds} ${next}` });
}

/** All that the pages are made from. An ordinary turn changes none of it. */
function groundsOfPages(library: Library, address: ForgeAddress): string {
  const withdrawn = ["withheld", "deleted"].flatMap((how) => library.state.turns.where("withdrawn", how));
  const hidden = [personalNodes(library), withdrawn.map(({ id, withdrawn }) => [id, withdrawn])];
  return sha256(JSON.stringify([carrelVersion(), address, library.main.commit, hidden]));
}

/** The commit has no parent, so what she later withholds is not left in the branch's history. */
async function commitPages(library: Library, address: ForgeAddress, tip: string | null): Promise<string> {
  const { repository, machine } = library;
  const pages = pagesFor(address, await shareableIn(library));
  const files = pages.map(({ path, text }) => ({ path, content: Buffer.from(text) }));
  const held = new Map((tip ? await repository.list(tip) : []).map(({ path, oid }) => [path, oid]));
  const isSame = files.every(({ path, content }) => held.get(path) === blobId(content));
  if (tip && isSame && held.size === files.length) return tip;
  return repository.commit({
    parents: [],
    files,
    subject: "Show the catalogue and the map",
    actor: describeActor(CARREL),
    reason: "They change too often to be kept on main",
    at: timestamp(machine.now()),
  });
}
