import { count } from "../../base/core/words.ts";
import type { Library } from "../../kernel/library/library.ts";
import { proposalName } from "../../kernel/library/proposal-name.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import {
  type Edition,
  fittedTo,
  givenEdition,
  hashOf,
  isLater,
  mergedUpgrades,
  thisEditionIfAny,
} from "./editions.ts";
import { written } from "./merge-file.ts";
import { differences, isWorthProposing, plan } from "./plan.ts";
import { keyOf, type Upgrade, type UpgradedFile, UpgradeTables } from "./record.ts";

export interface Standing {
  /** `newer`: a later Carrel gave the library its files, or has proposed to. */
  status: "current" | "due" | "waiting" | "refused" | "newer";
  files: UpgradedFile[];
  /** The upgrade that waits, or that she refused or reverted. */
  earlier: Upgrade | null;
}

/** With the number of the proposal that it is in now. */
export function waitingUpgrade({ state, main }: LibraryView): Upgrade | null {
  const waiting = state
    .of(UpgradeTables)
    .proposed.all()
    .flatMap((upgrade) => {
      const item = state.items.get(keyOf(upgrade));
      return item?.status === "waiting" && !main.landed.get(item.proposal)
        ? { ...upgrade, proposal: item.proposal }
        : [];
    });
  return waiting.at(-1) ?? null;
}

/** Where the library stands towards an edition. It writes nothing. */
export async function standingOf(library: Library, ours: Edition, take: string[] = []): Promise<Standing> {
  const [given, waiting] = [await givenEdition(library), waitingUpgrade(library)];
  if (isLater((waiting ?? given).version, ours.version)) return { status: "newer", files: [], earlier: null };
  const files = await plan(library, given, differences(given, fittedTo(library.forge, ours)), take);
  if (waiting) return { status: "waiting", files, earlier: waiting };
  if (!isWorthProposing(files)) return { status: "current", files, earlier: null };
  const last = library.state.of(UpgradeTables).proposed.all().at(-1);
  const stands = (await mergedUpgrades(library)).some(({ upgrade }) => upgrade === last?.upgrade);
  return last?.edition === hashOf(ours) && !stands
    ? { status: "refused", files, earlier: last }
    : { status: "due", files, earlier: null };
}

/** What `doctor` and `maintain` say. Null when nothing is asked of her. */
export async function upgradeNotice(library: Library): Promise<{ summary: string; remedy: string } | null> {
  const ours = thisEditionIfAny();
  if (!ours) return null;
  const { status, files, earlier } = await standingOf(library, ours);
  if (status === "waiting")
    return {
      summary: `An upgrade of the library's prompts, roles and legend waits in ${earlier && proposalName(library, earlier.proposal)}.`,
      remedy: "Run `carrel upgrade` to read it.",
    };
  if (status !== "due") return null;
  const newer = files.filter((file) => written(file) !== undefined || file.conflicts.length > 0);
  return {
    summary: `Carrel ${ours.version} has newer versions of ${count(newer.length, "file")} that the library was given.`,
    remedy: "Run `carrel upgrade`, which keeps your edits.",
  };
}
