import type { Repo } from "../../support/github/index.ts";
import type { Events } from "../custody.ts";
import type { People } from "../people.ts";
import type { Role } from "../schedule.ts";
import { type Breaches, once } from "./once.ts";

const COUNCIL_STEPS = ["note sceptic", "note theory", "note user", "synthesis"];

function asked({ written }: People, command: string): boolean {
  return written.some(({ wordings }) => wordings[0]?.startsWith(command));
}

/** A sitting ends once. It waits for her only if a seat's model failed. */
export function* ofSittings(events: Events, people: People, failed: Set<Role>): Breaches {
  if (!asked(people, "/council")) return;
  yield* once(events("sitting.opened"), "Openings of the sitting");
  const endings = events("sitting.closed", "sitting.suspended");
  yield* once(endings, "Endings of the sitting");
  const steps = events("sitting.stepped").filter(({ returned }) => returned === undefined);
  const isWhole =
    endings.every((end) => "result" in end && end.result) && steps.every(({ absent }) => !absent);
  for (const step of new Set([...steps.map((one) => one.step), ...(isWhole ? COUNCIL_STEPS : [])]))
    yield* once(
      steps.filter((one) => one.step === step),
      `Records of "${step}"`,
    );
  if (!isWhole && !failed.has("seat")) yield "The sitting is not whole, and no model failed.";
}

/** Each work has its row once, but for as many as had a call that failed. */
export function* ofTables(events: Events, people: People): Breaches {
  if (!asked(people, "/tabulate")) return;
  const changes = events("table.changed");
  const tables = changes.flatMap(({ table }) => table ?? []);
  yield* once(tables, "Definitions of the table");
  const cells = changes.flatMap((change) => change.cells);
  const failures = events("call.made").filter(
    ({ role, outcome }) => role === "librarian" && outcome !== "complete",
  );
  let excused = failures.length;
  for (const [place, work] of (tables[0]?.works ?? []).entries()) {
    const row = cells.filter((cell) => cell.work === work);
    if (row.length > 0 || excused-- <= 0) yield* once(row, `Records of the table's row ${place + 1}`);
  }
  yield* once(events("artifact.proposed"), "Drafts of the table");
}

export function* ofRereads(events: Events, rereads: boolean): Breaches {
  const proposed = events("mending.proposed").filter(({ mending }) => mending.reread);
  const sample = events("holding.proposed").filter(({ proposal }) => proposal === 1);
  const refused = events("proposal.rejected").map(({ proposal }) => proposal);
  for (const { holding } of rereads ? sample : []) {
    const own = proposed.filter(({ mending }) => mending.subject === holding.sha256);
    // She may ask again for one that she has refused.
    const standing = own.filter((one) => one === own.at(-1) || !refused.includes(one.proposal));
    yield* once(standing, `Rereads of ${holding.name}`);
  }
}

/** An upload is shelved once: in a proposal if it reached `main` as it came, and otherwise in its own pull request. */
export async function ofUploads(repo: Repo, events: Events, { uploaded }: People): Promise<string[]> {
  const breaches: string[] = [];
  for (const { sha256, pull } of uploaded) {
    // A second machine may read it again into the same proposal, if the first has not pushed its files.
    const proposed = new Set(
      events("holding.proposed").flatMap(({ holding, proposal }) =>
        holding.sha256 === sha256 ? proposal : [],
      ),
    );
    const subjects = pull
      ? await repo.git.lines(["log", "--format=%s", "-5", repo.pull(pull).pull.head])
      : [];
    const shelvings = subjects.filter((subject) => subject === "Shelve the uploads");
    const isMerged = pull && repo.pull(pull).pull.merge;
    const onMain = isMerged && (await repo.git.run(["ls-tree", "-r", "main", "manifest"])).includes(sha256);
    breaches.push(
      ...once([...proposed, ...(isMerged && !onMain ? [] : shelvings)], "Shelvings of the upload"),
    );
  }
  return breaches;
}
