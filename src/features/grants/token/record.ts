import { z } from "zod";
import type { Actor } from "../../../base/core/actor.ts";
import { Tables } from "../../../base/external/table.ts";
import type { EventOf } from "../../../kernel/record/event.ts";
import { TurnId } from "../../../kernel/record/events/conversation.ts";
import type { RecordPart } from "../../../kernel/record/folds/fold.ts";

const EVENTS = [
  /** Null stands for the administrators. */
  z.object({
    type: z.literal("token.passed"),
    from: z.string().nullable(),
    to: z.string().nullable(),
    note: z.string(),
    turn: TurnId,
  }),
] as const;

declare module "../../../kernel/record/event.ts" {
  interface Events extends EventsIn<typeof EVENTS> {}
}

export class TokenTables extends Tables {
  readonly passings = this.table<Passing>("token_passings", ["type", "turn"]);

  /** Oldest first. */
  latestPassings(most: number): Passing[] {
    return this.passings.last("type", "token.passed", most);
  }

  tokenHolder(): string | null {
    return this.latestPassings(1)[0]?.to ?? null;
  }
}

export type Passing = EventOf<"token.passed"> & { by: Actor; time: string };

export const TOKEN_RECORD: RecordPart<typeof EVENTS> = {
  events: EVENTS,
  tables: TokenTables,
  folds: {
    "token.passed": (passing, { state, actor: by, time }) =>
      state.of(TokenTables).passings.put(state.of(TokenTables).passings.size(), { ...passing, by, time }),
  },
};
