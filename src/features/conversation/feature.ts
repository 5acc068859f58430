import type { Feature } from "../../kernel/feature.ts";
import { aside, pause, resume, retry } from "./commands/flow.ts";
import { help } from "./commands/help.ts";
import { SET_UP_COMMANDS } from "./commands/set-up.ts";
import { withhold } from "./commands/withhold.ts";
import { linkNewPulls, markRetractions, showTurns } from "./forge/show-turn.ts";
import { readForge } from "./forge/sweep.ts";
import { sayOperation } from "./operations.ts";
import { CONVERSATION_RECORD } from "./record.ts";
import { giveResponse } from "./respond.ts";

/** Taking in what people say, answering it, and showing the answer. */
export default {
  record: [CONVERSATION_RECORD],
  operations: [sayOperation, help, ...SET_UP_COMMANDS, retry, aside, pause, resume, withhold],
  stages: [{ name: "response", run: giveResponse }],
  duties: [{ when: "take-in", run: readForge }],
  displays: [showTurns, linkNewPulls, markRetractions],
} satisfies Feature;
