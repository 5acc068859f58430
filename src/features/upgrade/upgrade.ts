import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { CarrelError } from "../../base/core/errors.ts";
import { packagePath } from "../../base/core/package-files.ts";
import { series } from "../../base/core/words.ts";
import { blobId } from "../../base/git/repository.ts";
import { VENDORED } from "../../kernel/library/action-files.ts";
import type { Library } from "../../kernel/library/library.ts";
import { assertPrivate, catchUp, judgeLandings, type Session } from "../../kernel/operations/session.ts";
import { hasPersonsCommit } from "../../kernel/proposals/branches.ts";
import { branchOf } from "../../kernel/proposals/contents.ts";
import { begin, changeId } from "../../kernel/proposals/proposing.ts";
import { merge, openProposals } from "../review/decide.ts";
import { type Edition, hashOf, thisEdition } from "./editions.ts";
import { type Upgrade, type UpgradedFile, UpgradeTables } from "./record.ts";
import { type Standing, standingOf, waitingUpgrade } from "./standing.ts";
import type { ShownFile } from "./text.ts";

const DEFAULT_REASON = "Bring the library's prompts, roles and legend up to this version of Carrel";
const ACTION = "dist/index.mjs";

export interface UpgradeOptions {
  dryRun?: boolean | undefined;
  merge?: boolean | undefined;
  again?: boolean | undefined;
  take?: string[] | undefined;
  reason?: string | undefined;
}

export interface UpgradeResult {
  status: Standing["status"] | "proposed" | "merged";
  version: string;
  proposal: number | null;
  files: ShownFile[];
  dryRun: boolean;
  merged: boolean;
  url: string | null;
}

/** Opens the one proposal that brings an edition's files, or brings the one that waits up to date. */
export async function upgrade(
  session: Session,
  options: UpgradeOptions,
  ours: Edition = thisEdition(),
): Promise<UpgradeResult> {
  const { library } = session;
  const { dryRun = false, again = false } = options;
  if (dryRun && options.merge)
    throw new CarrelError("usage", "A dry run merges nothing.", "Give --dry-run or --merge, not both.");
  if (!dryRun) {
    await assertPrivate(session);
    await judgeLandings(session);
    if (waitingUpgrade(library)) await catchUp(session);
  }
  const edition = hashOf(ours);
  const waiting = waitingUpgrade(library);
  // Her choice was between two texts, so it lapses when ours is another.
  const chosen = waiting?.edition === edition && !again ? waiting.take : [];
  const asked = (options.take ?? []).map((path) => posix.normalize(path.replaceAll("\\", "/")));
  if (asked.length > 0) assertTakeable((await standingOf(library, ours)).files, asked);
  const take = [...new Set([...chosen, ...asked])].sort();
  const { files, earlier, ...standing } = await standingOf(library, ours, take);
  const status = standing.status === "refused" && again ? "due" : standing.status;
  const result: UpgradeResult = {
    status,
    version: ours.version,
    proposal: status === "due" ? null : (earlier?.proposal ?? null),
    files: files.flatMap(({ shipped: _, text: __, ...shown }) => (shown.outcome === "same" ? [] : shown)),
    dryRun,
    merged: false,
    url: null,
  };
  if (dryRun || (status !== "due" && status !== "waiting")) return result;

  await assertActionIsCurrent(library);
  const reason = options.reason?.trim() || DEFAULT_REASON;
  const offer = { version: ours.version, edition, take, files };
  const isAsAsked = waiting?.edition === edition && isDeepStrictEqual(waiting.take, take);
  const proposal = isAsAsked ? waiting.proposal : await propose(session, offer, waiting, reason);
  const url = (await openProposals(session)).find(({ number }) => number === proposal)?.url ?? null;
  const merged = !!options.merge && (await merge(session, proposal, reason)).decided;
  return { ...result, status: merged ? "merged" : waiting ? "waiting" : "proposed", proposal, merged, url };
}

async function propose(
  { library, actor }: Session,
  offer: Omit<Upgrade, "proposal" | "upgrade">,
  waiting: Upgrade | null,
  reason: string,
): Promise<number> {
  const branch = waiting && branchOf(waiting.proposal);
  const tip = branch && library.home.tip(branch);
  if (tip && (await hasPersonsCommit(library, tip)))
    throw new CarrelError(
      "conflict",
      `Someone has added a commit to ${branch}, so Carrel does not build that proposal afresh.`,
      "Merge or refuse it as it is, and then run `carrel upgrade --again`.",
    );
  const { proposed } = library.state.of(UpgradeTables);
  const known = proposed.size();
  return library.append({ subject: "Propose an upgrade", actor, reason }, (draft, time) => {
    // Another run may have proposed one, or she may have decided this one, in the meantime.
    if (proposed.size() !== known || waitingUpgrade(library)?.upgrade !== waiting?.upgrade)
      throw new CarrelError("busy", "Another upgrade was proposed or decided just now.", "Run this again.");
    const opening = { kind: "upgrade", title: "Upgrade the prompts, roles and legend", reason };
    const { proposal } = waiting ?? begin({ draft, view: library, time, actor }, opening);
    const id = waiting?.upgrade ?? changeId(proposal, "upgrade");
    draft.add({ type: "upgrade.proposed", proposal, upgrade: id, ...offer, actor });
    return proposal;
  });
}

function assertTakeable(files: UpgradedFile[], asked: string[]): void {
  const open = files
    .filter(({ outcome, conflicts }) => outcome === "deleted" || conflicts.some(({ fixed }) => !fixed))
    .map(({ path }) => path);
  const stray = asked.find((path) => !open.includes(path));
  if (stray === undefined) return;
  throw new CarrelError(
    "bad-input",
    `There is no conflict in ${stray} that --take can settle.`,
    open.length > 0 ? `Name ${series(open, "or")}.` : "Run `carrel upgrade` without it.",
  );
}

/** An older Action could neither check this proposal nor read the rules that it brings. */
async function assertActionIsCurrent({ repository, main, forge }: Library): Promise<void> {
  const [vendored] =
    forge?.kind === "github" ? await repository.list(main.commit, `${VENDORED}${ACTION}`) : [];
  if (!vendored || vendored.oid === blobId(readFileSync(packagePath("action", ACTION)))) return;
  throw new CarrelError(
    "conflict",
    "On GitHub this library runs another version of Carrel, which may not understand the new files.",
    "Run `carrel github upgrade`, merge its pull request, and then run this again.",
  );
}
