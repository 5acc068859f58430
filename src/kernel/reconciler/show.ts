import type { Display } from "../../base/forge/forge.ts";
import type { Library } from "../library/library.ts";
import { ensureBranch, pruneBranches } from "../proposals/branches.ts";
import { reportChecks } from "../proposals/checks/report.ts";
import { branchOf } from "../proposals/contents.ts";
import { hasFiles, tellOfUnsentFiles } from "../proposals/unsent-files.ts";
import type { Proposal } from "../record/rows.ts";
import type { Round } from "./duties.ts";
import { redactOldPulls } from "./redaction.ts";
import { botOf, type Worker } from "./worker.ts";

/** One display that cannot be made must not hide the others. The first failure is thrown at the end. */
export async function eachRegardless(steps: (() => Promise<void>)[]): Promise<void> {
  const failures: unknown[] = [];
  for (const step of steps) await step().catch((error: unknown) => failures.push(error));
  if (failures.length > 0) throw failures[0];
}

/** Makes branches, pull requests, comments and issues match the record. */
export async function show(worker: Worker, round: Round): Promise<void> {
  const bot = botOf(worker);
  const displays = bot
    ? worker.library.state.features.all("displays").map((display) => () => display(worker, bot, round))
    : [];
  await eachRegardless([() => showProposals(worker), ...displays]);
}

/** Makes branches, pull requests and checks match the record. While main is not approved, proposals wait. */
async function showProposals(worker: Worker): Promise<void> {
  const { library, connection } = worker;
  const { state, home } = library;
  const newHeads = new Set<string>();
  if (library.mainIsApproved) {
    await connection?.pulls.closeDecided();
    // A closing that comes to light here can carry items over to a new proposal, which is shown in its turn.
    for (const proposal of openInTurn(library)) {
      const { number, kind } = proposal;
      const isNew = home.tip(branchOf(number)) === null;
      if (isNew && kind !== "edges" && !(await hasFiles(library, number))) {
        if (worker.role === "bot") await tellOfUnsentFiles(library, proposal);
        continue;
      }
      const moved = await ensureBranch(library, number);
      if (moved) newHeads.add(home.tip(branchOf(number)) ?? "");
      if (home.tip(branchOf(number))) await connection?.pulls.ensure(number, isNew && moved);
    }
    await pruneBranches(library);
  }
  if (!connection || worker.role !== "bot") return;
  const { forge, pulls, ownComments } = connection;
  const note = async (thread: number, display: Display, create: boolean): Promise<void> => {
    const since = ownComments.find(thread, display.marker) ? null : (await forge.thread(thread))?.createdAt;
    const comment = since === undefined ? null : await ownComments.lookFor(thread, display.marker, since);
    if (comment || create) await ownComments.put(thread, display, comment);
  };
  const changeOn = pulls.changeOn.bind(pulls);
  for (const pull of await pulls.open()) {
    let { head } = pull;
    for (const addTo of state.features.all("onPullRequest"))
      head = (await addTo(worker, connection, { ...pull, head })) ?? head;
    if (head !== pull.head) newHeads.add(head);
    await reportChecks({ library, forge, newHeads, note, changeOn }, { ...pull, head });
  }
  await redactOldPulls(worker, connection);
}

function* openInTurn({ state }: Library): Generator<Proposal> {
  for (let last = 0; ; ) {
    const due = state.proposals.where("status", "open").filter(({ number }) => number > last);
    if (due.length === 0) return;
    yield* due;
    last = Math.max(...due.map(({ number }) => number));
  }
}
