import { type Actor, CARREL } from "../../base/core/actor.ts";
import { isAhead } from "../../base/core/machine.ts";
import type { Forge } from "../../base/forge/forge.ts";
import { type Permissions, personAtKeyboard } from "../library/administrator.ts";
import type { Library } from "../library/library.ts";
import type { Drafting } from "../record/drafting.ts";
import { byCarrel } from "../record/entry.ts";
import type { EventOf } from "../record/event.ts";
import { branchOf, caseAt } from "./contents.ts";
import { mergedHead, mergedPull } from "./decided-head.ts";
import { describeGrounds, draftMerge, groundsFor } from "./decisions.ts";
import { evidenceFor } from "./landing-evidence.ts";
import { firstParents } from "./ratification.ts";
import { keepApproved, rewriteWarning } from "./rewritten-main.ts";
import { isSeconded, needsTwo, nobodyToAsk } from "./two-person.ts";
import { unwantedIn, unwantedWarning } from "./unwanted-landing.ts";

/** How long the forge is given to say who landed a commit. After that the landing counts as foreign. */
export const PATIENCE_MS = 10 * 60_000;

export const FOREIGN_LANDING = "foreign-landing";

export interface ForgeLink {
  forge: Forge;
  permissions: Permissions;
}

/** A move of `main` from one commit to another. It is `foreign` unless an administrator made it. */
type Landing = Omit<EventOf<"landing.judged">, "type">;

/** Judges what has landed on `main` since the last approved commit, and records the merges among it. */
export async function settleMain(
  library: Library,
  link: ForgeLink | null,
  statedReason?: string,
): Promise<void> {
  if (library.forge && !link) return;
  if (!library.forge) await keepApproved(library);
  for (;;) {
    const { approved, foreign, doubted } = library.state.standing.get();
    if (library.main.commit === approved) await recordMerges(library, link, approved, statedReason);
    const tip = library.home.tip("main");
    if (!approved || !tip || (approved === tip && !foreign && !doubted)) return;
    if (foreign && (await holdsUp(library, foreign, tip))) return;
    const rewritten = !(await library.repository.isAncestor(approved, tip));
    if (rewritten && !library.mainIsRewritten) {
      // The tip may only be older than what another process has approved.
      await library.refresh();
      continue;
    }
    const landing = await nextLanding(library, link, approved, tip, rewritten);
    if (!landing) return;
    const heading = byCarrel(
      `Judge a landing on main: ${landing.verdict}`,
      "Main is in force only as far as an administrator brought it",
    );
    const refusal = landing.alone ? await nobodyToAsk(library, link?.forge) : null;
    const recorded = await library.append(heading, (draft) => {
      if (library.home.tip("main") !== tip) return false;
      return draftLanding(draft, landing, rewritten ? rewriteWarning(library) : warning(landing, refusal));
    });
    if (!recorded) await library.refresh();
  }
}

/** A foreign landing holds up all after it, until it is taken off the branch, or what it took off is put back. */
async function holdsUp(
  { repository }: Library,
  { from, to, evidence }: Landing,
  tip: string,
): Promise<boolean> {
  if (!(await repository.isAncestor(to, tip))) return false;
  const addsNothingForeign = evidence === "keyboard" || (await repository.isAncestor(to, from));
  return !(addsNothingForeign && (await repository.isAncestor(from, tip)));
}

function untraced(from: string, to: string, evidence: "none" | "keyboard"): Landing {
  return { from, to, verdict: "foreign", by: null, evidence, pull: null };
}

/** The landing that follows the approved commit, `from`. Null while it is too soon to say. */
async function nextLanding(
  library: Library,
  link: ForgeLink | null,
  from: string,
  to: string,
  rewritten: boolean,
): Promise<Landing | null> {
  const approved = { from, to, verdict: "approved", pull: null } as const;
  // Main was put back at its approved commit. The empty range approves nothing new, and ends the doubt.
  if (from === to) return { ...approved, by: library.state.standing.get().approvedBy, evidence: "none" };
  if (rewritten) return untraced(from, to, link ? "none" : "keyboard");
  if (link) return judge(library, link, from, to);
  return { ...approved, by: await personAtKeyboard(library.repository), evidence: "keyboard" };
}

/** Judges a landing by the forge's evidence of who made it. */
async function judge(library: Library, link: ForgeLink, from: string, tip: string): Promise<Landing | null> {
  const { forge, permissions } = link;
  const line = await firstParents(library, from, tip);
  const found = await evidenceFor(library, forge, from, line);
  if (found?.by) {
    const by = permissions.actorOf(found.by);
    if (!(await permissions.administrator(by))) return { from, ...found, by, verdict: "foreign" };
    if (await needsTwo(library, await library.repository.changes(from, found.to))) {
      const head = (found.pull && (await forge.pull(found.pull))?.head) || found.to;
      if (!isSeconded(library, head, by)) return { from, ...found, by, verdict: "foreign", alone: true };
    }
    const unwanted = await unwantedIn(library, link, { from, ...found });
    if (unwanted) return { from, ...found, by, verdict: "foreign", unwanted };
    return { from, ...found, by, verdict: "approved" };
  }
  const [commit = tip] = line;
  const { doubted } = library.state.standing.get();
  if (doubted?.commit === commit) {
    const now = library.machine.now();
    const hasWaited = now.getTime() - Date.parse(doubted.since) >= PATIENCE_MS || isAhead(doubted.since, now);
    return hasWaited ? untraced(from, tip, "none") : null;
  }
  const heading = byCarrel("Wait for word of a landing", "The forge does not yet say who moved main");
  await library.append(heading, (draft) => {
    const now = draft.state.standing.get();
    if (now.approved === from && now.doubted?.commit !== commit)
      draft.add({ type: "landing.doubted", commit });
  });
  return null;
}

function draftLanding(draft: Drafting, landing: Landing, ifForeign: string): boolean {
  const { approved, foreign, doubted } = draft.state.standing.get();
  if (approved !== landing.from || foreign?.to === landing.to) return false;
  if (landing.from === landing.to && !foreign && !doubted) return false;
  draft.add({ type: "landing.judged", ...landing });
  if (landing.verdict === "foreign")
    draft.finding({ kind: FOREIGN_LANDING, about: landing.to, message: ifForeign }, CARREL);
  return true;
}

function warning({ to, by, alone, unwanted }: Landing, refusal: string | null): string {
  if (refusal)
    return `${refusal} Then comment \`/ratify <that commit> <your reason>\`. Until then that change and all after it are not in force, and proposals wait.`;
  const ratify = `comment \`/ratify ${to.slice(0, 12)} <your reason>\``;
  if (unwanted) return unwantedWarning(unwanted, ratify);
  if (alone) {
    return (
      `${by?.name} changed the library's rules alone, and they need two people. That change and all after it are not in force, and proposals wait. ` +
      `To approve it, another administrator must ${ratify}. To undo it, revert it, and ratify the commit of the revert.`
    );
  }
  const who = by ? `${by.name}, who is not an administrator` : "someone whom the forge does not name";
  return (
    `Main was changed by ${who}. That change and all after it are not in force, and proposals wait; conversation goes on. ` +
    `If you have read the change and approve it, ${ratify}. If not, revert it, and ratify the commit of the revert.`
  );
}

async function recordMerges(
  library: Library,
  link: ForgeLink | null,
  approved: string,
  statedReason?: string,
): Promise<void> {
  const { state, main, home, repository } = library;
  for (const landed of main.landed.all()) {
    const known = state.proposals.get(landed.proposal);
    if (known && known.status !== "merged") {
      // The index is read in batches, so it can have the case file of a later commit, and not yet that commit's edges.
      if (!(await caseAt(repository, approved, known.number))) continue;
      const branch = branchOf(known.number);
      const pull = link && (await mergedPull(link.forge, known));
      const by: Actor = state.standing.get().approvedBy ?? CARREL;
      const head = pull?.merged ? await mergedHead(library, pull, main.commit) : null;
      const merge = { head: head ?? pull?.head ?? home.tip(branch), said: pull?.mergedAt ?? undefined };
      const grounds = groundsFor(state, known, statedReason);
      const subject = `Record the merge of proposal ${known.number}`;
      await library.append({ subject, actor: by, reason: describeGrounds(grounds) }, (draft) => {
        if (draft.state.proposals.get(known.number)?.status === "merged") return;
        draftMerge(draft, main, landed, { ...grounds, ...merge, commit: main.commit, by });
      });
    }
    main.landed.delete(landed.proposal);
  }
}
