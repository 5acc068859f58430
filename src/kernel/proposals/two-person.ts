import { type Actor, actorKey } from "../../base/core/actor.ts";
import { plain } from "../../base/core/markdown-text.ts";
import type { Forge } from "../../base/forge/forge.ts";
import type { Change } from "../../base/git/repository.ts";
import type { FeatureList } from "../feature-list.ts";
import { isGovernanceFile, readSettings } from "../library/governance/files.ts";
import type { Library } from "../library/library.ts";

/** A new node comes with the edges that need it, and is no change to the rules. */
function isRuleChange(features: FeatureList, { path, status }: Change): boolean {
  return path.startsWith("registry/")
    ? status !== "added"
    : isGovernanceFile(features, path) || path.startsWith(".github/");
}

/**
 * Whether these changes to approved `main` need two administrators. Switching the rule on needs two as well, so that
 * nobody who is alone can lock herself out.
 */
export async function needsTwo(
  { main, repository, state: { features } }: Library,
  changes: Change[],
): Promise<boolean> {
  if (main.rules.settings()["two-person"]) return changes.some((change) => isRuleChange(features, change));
  const settings = changes.find(({ path, status }) => path === "carrel.yml" && status !== "deleted");
  const bytes = settings ? await repository.readBlob(settings.oid) : null;
  return readSettings(features, bytes)?.["two-person"] ?? false;
}

export function approversOf({ state }: Library, commit: string): Actor[] {
  return state.approvals.get(commit)?.by ?? [];
}

export function isSeconded(library: Library, commit: string, decider: Actor): boolean {
  return approversOf(library, commit).some((approver) => actorKey(approver) !== actorKey(decider));
}

export function askForSecond(commit: string, decider?: Actor): string {
  const who = decider ? `An administrator other than ${plain(decider.name)}` : "One administrator";
  return `This changes the library's rules, which needs two people. ${who} must write \`/approve ${commit.slice(0, 12)} <reason>\`${decider ? "" : ", and another must merge"}.`;
}

/** For changes that need two: why the rule cannot be switched on, if there is nobody to ask. Otherwise null. */
export async function nobodyToAsk({ main }: Library, forge: Forge | undefined): Promise<string | null> {
  if (!forge || main.rules.settings()["two-person"] || (await forge.hasSecondAdministrator())) return null;
  const why =
    forge.address.kind === "gitea"
      ? "on Gitea the owner is the only administrator"
      : "this repository has only one administrator, and on GitHub only an organisation's can have a second";
  return `The two-person rule cannot be switched on here: ${why}. Put \`two-person: false\` back in \`carrel.yml\`.`;
}
