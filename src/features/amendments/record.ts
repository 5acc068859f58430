import { z } from "zod";
import type { Actor } from "../../base/core/actor.ts";
import { Sha256 } from "../../base/core/hash.ts";
import { Tables } from "../../base/external/table.ts";
import { DEFAULT_OPERATOR, SUPERSEDES } from "../../kernel/map/legend.ts";
import { edgeAt } from "../../kernel/map/tuple.ts";
import type { EventOf } from "../../kernel/record/event.ts";
import { TurnId } from "../../kernel/record/events/conversation.ts";
import type { RecordPart } from "../../kernel/record/folds/fold.ts";
import { addItem } from "../../kernel/record/folds/proposals.ts";

export const AmendmentKind = z.enum(["operator", "node", "role"]);
export type AmendmentKind = z.infer<typeof AmendmentKind>;

const EVENTS = [
  z.object({
    type: z.literal("amendment.proposed"),
    proposal: z.int().min(1),
    /** The hash of `<kind> <name>`, so that one which was refused cannot return in other words. */
    amendment: Sha256,
    kind: AmendmentKind,
    name: z.string(),
    /** As it would stand in legend.yml, the registry or roles.yml. */
    entry: z.record(z.string(), z.unknown()),
    definition: z.string(),
    test: z.string(),
    edges: z.array(Sha256),
    nearest: z.string().nullable(),
    /** What is wrong with the nearest entry. */
    because: z.string(),
    /** The message that a role was answering when it proposed this. */
    turn: TurnId.optional(),
  }),
] as const;

declare module "../../kernel/record/event.ts" {
  interface Events extends EventsIn<typeof EVENTS> {}
}

export type Amendment = Omit<EventOf<"amendment.proposed">, "type"> & { by: Actor; time: string };

export class AmendmentTables extends Tables {
  readonly proposed = this.table<Amendment>("amendments", ["kind", "turn"]);
  /** Edges that were filed as `RT` because their operator is not approved yet, by hash, until something is proposed in their place. */
  readonly standIns = this.table<{ edge: string; operator: string }>("stand_ins", ["operator"]);

  /** The hashes of the edges that wait for an operator to be approved. */
  waitingOn(operator: string): string[] {
    return this.standIns.where("operator", operator).map(({ edge }) => edge);
  }
}

export const AMENDMENT_RECORD: RecordPart<typeof EVENTS> = {
  events: EVENTS,
  tables: AmendmentTables,
  folds: {
    "amendment.proposed": ({ type: _, ...amendment }, folding) => {
      const { state, actor, time } = folding;
      state.of(AmendmentTables).proposed.put(amendment.amendment, { ...amendment, by: actor, time });
      addItem({ key: `amendment:${amendment.amendment}`, proposal: amendment.proposal }, folding);
      for (const { hash, tuple } of amendment.kind === "operator" ? state.edges.among(amendment.edges) : []) {
        if (tuple.operator === DEFAULT_OPERATOR)
          state.of(AmendmentTables).standIns.put(hash, { edge: hash, operator: amendment.name });
      }
    },
    "edge.proposed": ({ edge, tuple, wants }, { state }) => {
      const { standIns } = state.of(AmendmentTables);
      if (wants) standIns.put(edge, { edge, operator: wants });
      if (tuple.operator === SUPERSEDES) standIns.delete(edgeAt(tuple.object) ?? "");
    },
  },
};
