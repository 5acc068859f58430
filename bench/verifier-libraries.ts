import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { LocalModels } from "../src/base/local-models/models.ts";
import { add } from "../src/features/holdings/add.ts";
import { runtimeOn } from "../src/features.ts";
import { foundLibrary } from "../src/kernel/library/found.ts";
import { openLibrary } from "../src/kernel/library/locate.ts";
import { type Session, sessionIn } from "../src/kernel/operations/session.ts";
import { abstractsIn } from "./verifier-cases.ts";

export type DataSet = "scifact" | "trials";

/** Works in a library of one data set, which is built in `folder` unless it is there already. */
export async function inLibraryOf<Result>(
  set: DataSet,
  { data, folder, localModels }: { data: string; folder: string; localModels: LocalModels },
  work: (session: Session) => Promise<Result>,
): Promise<Result> {
  const env = { ...process.env, CARREL_HOME: join(folder, "home") };
  const runtime = runtimeOn({ env, now: () => new Date(), localModels });
  const path = join(folder, set);
  const isKept = existsSync(path);
  const library = await (isKept ? openLibrary(path, runtime) : foundLibrary(path, runtime));
  try {
    const session = await sessionIn(library);
    if (!isKept) {
      const papers = set === "trials" ? join(data, "trials", "papers") : writeAbstracts(data, folder);
      await add(session, [papers], { merge: true });
    }
    return await work(session);
  } finally {
    await library.close();
  }
}

function writeAbstracts(data: string, folder: string): string {
  const files = join(folder, "abstracts");
  mkdirSync(files, { recursive: true });
  for (const { doc_id, title, abstract } of abstractsIn(data))
    writeFileSync(join(files, `${doc_id}.md`), `# ${title}\n\n${abstract.join(" ")}\n`);
  return files;
}
