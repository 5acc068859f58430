import { isDeepStrictEqual } from "node:util";
import type { FileWrite } from "../../base/git/repository.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import type { ItemKind } from "../../kernel/proposals/item-kind.ts";
import { byCarrel } from "../../kernel/record/entry.ts";
import { givenEdition, mergedUpgrades } from "./editions.ts";
import { written } from "./merge-file.ts";
import { plan } from "./plan.ts";
import { keyOf, type Upgrade, UpgradeTables } from "./record.ts";
import { conflictsText, upgradeText } from "./text.ts";

function upgradeAt({ state }: LibraryView, id: string): Upgrade | null {
  return state.of(UpgradeTables).proposed.get(id);
}

export const UPGRADE_ITEM: ItemKind = {
  prefix: "upgrade",
  files(view, id) {
    const { files = [], proposal } = upgradeAt(view, id) ?? {};
    const writes = files.flatMap((file): FileWrite[] => {
      const [{ path }, text] = [file, written(file)];
      if (text === undefined) return [];
      return [text === null ? { path, remove: true } : { path, content: Buffer.from(text) }];
    });
    const conflicts = conflictsText(files);
    if (!conflicts) return writes;
    const content = Buffer.from(`# Where an upgrade left your words in force\n\n${conflicts}\n`);
    return [...writes, { path: `proposals/cases/${proposal}-upgrade.md`, content }];
  },
  // What she alters on the branch before she merges it is one more edit of hers.
  isOn: () => true,
  name: (view, id) => `upgrade to Carrel ${upgradeAt(view, id)?.version}`,
  text(view, id) {
    const upgrade = upgradeAt(view, id);
    return upgrade ? upgradeText(upgrade.version, upgrade.files) : "";
  },
  /** It works from the record alone, so whichever Carrel does it, the same edition is proposed. */
  async renew(library, id) {
    const was = upgradeAt(library, id);
    if (!was) return;
    // One that she reopens after merging a later one has nothing left to bring.
    const isOvertaken = (await mergedUpgrades(library)).some(({ proposal }) => proposal > was.proposal);
    const files = isOvertaken ? [] : await plan(library, await givenEdition(library), was.files, was.take);
    if (isDeepStrictEqual(files, was.files)) return;
    await library.append(
      byCarrel("Merge the upgrade afresh", "Files changed on main while it waited"),
      (draft) => {
        const item = draft.state.items.get(keyOf(was));
        if (item?.status === "waiting" && isDeepStrictEqual(upgradeAt(library, id), was))
          draft.add({ type: "upgrade.proposed", ...was, proposal: item.proposal, files });
      },
    );
  },
};
