import type { Feature } from "../../kernel/feature.ts";
import { ownMessage } from "../../kernel/library/finding-kind.ts";
import { CASTS } from "./casts.ts";
import { grove, grovePage } from "./chorus/grove-command.ts";
import { CHORUS_RECORD } from "./chorus/record.ts";
import { TENDING_CHORE } from "./chorus/tending-chore.ts";
import { decide } from "./colloquy/decide-command.ts";
import { COLLOQUY_RECORD } from "./colloquy/record.ts";
import { SITTING_FINDINGS, SITTING_RECORD } from "./engine/record.ts";
import { SITTING_STAGE } from "./engine/sit.ts";
import { sittingAt } from "./engine/standing.ts";
import { proposeLenses } from "./lenses/import.ts";
import { LensHeading } from "./lenses/lens-file.ts";
import { listLenses } from "./lenses/list.ts";
import { minutes } from "./minutes-command.ts";
import { ROUNDTABLE_RECORD } from "./roundtable/record.ts";
import { SITTING_COMMANDS } from "./slash-commands.ts";
import { memoryBriefing } from "./voices/memory.ts";
import { adoptionTools, memoryChanges, rememberTool } from "./voices/memory-tools.ts";
import { VOICE_ITEM } from "./voices/proposal-kind.ts";
import { VOICES_RECORD } from "./voices/record.ts";
import { VOICE_COMMANDS } from "./voices/slash-commands.ts";
import { mixedTiers, tiersStayApart } from "./voices/tiers.ts";
import { readVoice, writeVoice } from "./voices/transfer.ts";
import { VoiceFile, voiceOf } from "./voices/voice-file.ts";

/** Deliberations among several models, and the voices and lenses that sit in them. */
export default {
  record: [SITTING_RECORD, CHORUS_RECORD, COLLOQUY_RECORD, ROUNDTABLE_RECORD, VOICES_RECORD],
  operations: [
    ...SITTING_COMMANDS,
    minutes,
    decide,
    grove,
    grovePage,
    listLenses,
    proposeLenses,
    ...VOICE_COMMANDS,
    writeVoice,
    readVoice,
  ],
  tools: [adoptionTools, rememberTool],
  proposalKinds: [VOICE_ITEM],
  findingKinds: SITTING_FINDINGS.map((kind) => ({ kind, summary: ownMessage })),
  chores: [TENDING_CHORE],
  stages: [SITTING_STAGE],
  ruleFiles: [
    { path: /^prompts\/sittings\/[^/]+\.md$/, schema: null },
    { path: /^lenses\/[a-z0-9-]+\.md$/, schema: LensHeading, headed: true },
    { path: /^voices\/[a-z0-9-]+\/voice\.yml$/, schema: VoiceFile },
    { path: /^voices\/[a-z0-9-]+\/[^/]+\.md$/, schema: null },
    ...Object.entries(CASTS).map(([form, schema]) => ({ path: new RegExp(`^casts/${form}\\.yml$`), schema })),
  ],
  ruleConflicts: [mixedTiers],
  checks: [{ check: tiersStayApart }],
  individuals: [voiceOf],
  briefings: [memoryBriefing],
  underReply: [memoryChanges],
  proceedings: [sittingAt],
} satisfies Feature;
