import { z } from "zod";
import { Sha256 } from "../../base/core/hash.ts";
import { Tables } from "../../base/external/table.ts";
import type { EventOf } from "../../kernel/record/event.ts";
import type { RecordPart } from "../../kernel/record/folds/fold.ts";
import { addItem, redraw } from "../../kernel/record/folds/proposals.ts";

/** A place that both she and this version changed. Her words stay in force. */
const Conflict = z.object({
  place: z.string(),
  yours: z.string(),
  ours: z.string(),
  /** Why `--take` cannot settle it, and what she can do. */
  fixed: z.string().optional(),
});
export type Conflict = z.infer<typeof Conflict>;

/** A file that this version ships differently from how she was given it. */
const UpgradedFile = z.object({
  path: z.string(),
  /** As this version has it, which the next upgrade starts from. Null when it is no longer shipped. */
  shipped: z.string().nullable(),
  outcome: z.enum(["added", "replaced", "merged", "removed", "kept", "deleted", "same", "held"]),
  /** What is written, where that is not `shipped`. */
  text: z.string().optional(),
  conflicts: z.array(Conflict),
  /** Why it is held back. */
  problem: z.string().optional(),
});
export type UpgradedFile = z.infer<typeof UpgradedFile>;

const EVENTS = [
  z.object({
    type: z.literal("upgrade.proposed"),
    proposal: z.int().min(1),
    /** A later event with the same id replaces this one, as when she edits a file while it waits. */
    upgrade: Sha256,
    version: z.string(),
    /** The hash of all that the version ships, by which a refusal is remembered. */
    edition: Sha256,
    /** The files in which she asked for this version's side of each conflict. */
    take: z.array(z.string()),
    files: z.array(UpgradedFile),
  }),
] as const;

declare module "../../kernel/record/event.ts" {
  interface Events extends EventsIn<typeof EVENTS> {}
}

export type Upgrade = Omit<EventOf<"upgrade.proposed">, "type">;

export class UpgradeTables extends Tables {
  readonly founding = this.cell<{ commit: string; version: string }>("founding", {
    commit: "",
    version: "0",
  });
  /** Oldest first. */
  readonly proposed = this.table<Upgrade>("upgrades");
}

export function keyOf({ upgrade }: Pick<Upgrade, "upgrade">): string {
  return `upgrade:${upgrade}`;
}

export const UPGRADE_RECORD: RecordPart<typeof EVENTS> = {
  events: EVENTS,
  tables: UpgradeTables,
  folds: {
    "library.founded": ({ commit, version = "0" }, { state }) =>
      state.of(UpgradeTables).founding.set({ commit, version }),
    "upgrade.proposed": ({ proposal, upgrade, version, edition, take, files }, folding) => {
      const made = { proposal, upgrade, version, edition, take, files };
      folding.state.of(UpgradeTables).proposed.put(upgrade, made);
      addItem({ key: keyOf(made), proposal }, folding);
      redraw(proposal, folding);
    },
  },
};
