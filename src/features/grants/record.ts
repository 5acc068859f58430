import { z } from "zod";
import type { Actor } from "../../base/core/actor.ts";
import { Sha256 } from "../../base/core/hash.ts";
import { Tables } from "../../base/external/table.ts";
import type { EventOf } from "../../kernel/record/event.ts";
import { TurnId } from "../../kernel/record/events/conversation.ts";
import type { Folding, RecordPart } from "../../kernel/record/folds/fold.ts";
import { addItem } from "../../kernel/record/folds/proposals.ts";

/** Each use names the grant that allowed it, and the message that was being answered. */
const Use = { grant: z.string(), turn: TurnId };

export const Ending = z.enum(["exited", "timed-out", "revoked", "stopped", "failed"]);
export type Ending = z.infer<typeof Ending>;

const EVENTS = [
  /** `file` is the text of grants/<grant>.yml, and `sha256` its hash. */
  z.object({
    type: z.literal("grant.proposed"),
    proposal: z.int().min(1),
    grant: z.string(),
    sha256: Sha256,
    file: z.string(),
  }),
  z.object({ type: z.literal("grant.revoked"), grant: z.string(), reason: z.string() }),
  z.object({
    type: z.literal("draft.written"),
    ...Use,
    name: z.string(),
    version: z.int().min(1),
    path: z.string(),
  }),
  z.object({ type: z.literal("command.started"), ...Use, command: z.string(), run: z.array(z.string()) }),
  z.object({
    type: z.literal("command.ended"),
    ...Use,
    command: z.string(),
    ending: Ending,
    code: z.int().nullable(),
    /** The blob of what it printed. */
    output: Sha256,
    /** The limit for which it was `stopped`, or the want of a sandbox for which it `failed`. */
    why: z.string().optional(),
  }),
] as const;

declare module "../../kernel/record/event.ts" {
  interface Events extends EventsIn<typeof EVENTS> {}
}

export type GrantUse = EventOf<"draft.written" | "command.started" | "command.ended"> & { entry: number };

export class GrantTables extends Tables {
  /** By the hash of the file. */
  readonly proposed = this.table<EventOf<"grant.proposed">>("grants_proposed", ["grant"]);
  readonly revoked = this.table<{ by: Actor; time: string; reason: string }>("grants_revoked");
  readonly uses = this.table<GrantUse>("grant_uses", ["grant", "turn"]);
  /** The latest version of each, by name. */
  readonly drafts = this.table<EventOf<"draft.written">>("drafts");
}

export const GRANT_RECORD: RecordPart<typeof EVENTS> = {
  events: EVENTS,
  tables: GrantTables,
  folds: {
    "grant.proposed": (proposed, folding) => {
      folding.state.of(GrantTables).proposed.put(proposed.sha256, proposed);
      addItem({ key: `grant:${proposed.sha256}`, proposal: proposed.proposal }, folding);
    },

    "grant.revoked": ({ grant, reason }, { state, actor, time }) =>
      state.of(GrantTables).revoked.put(grant, { by: actor, time, reason }),

    "draft.written": (written, folding) => {
      folding.state.of(GrantTables).drafts.put(written.name, written);
      noteUse(written, folding);
    },

    "command.started": noteUse,

    "command.ended": (ended, { state, link }) => {
      const grants = state.of(GrantTables);
      const entry =
        grants.uses.where("turn", ended.turn).findLast(({ type }) => type === "command.started")?.entry ??
        link.entry;
      grants.uses.put(entry, { ...ended, entry });
    },
  },
};

function noteUse(
  use: EventOf<"draft.written" | "command.started">,
  { state, link: { entry } }: Folding,
): void {
  state.of(GrantTables).uses.put(entry, { ...use, entry });
}
