import { AMENDMENT_COMMANDS } from "../features/amendments/slash-commands.ts";
import { help, holdings, search, verify } from "../features/conversation/commands/enquiry.ts";
import { aside, pause, resume, retry, withhold } from "../features/conversation/commands/flow.ts";
import { SET_UP_COMMANDS } from "../features/conversation/commands/set-up.ts";
import { LINEAGE_COMMANDS } from "../features/curation/lineage.ts";
import { NODE_COMMANDS } from "../features/curation/nodes.ts";
import { PERSONAL_COMMANDS } from "../features/curation/personal.ts";
import { REFILING_COMMANDS } from "../features/curation/refiling.ts";
import { SUBJECT_COMMANDS } from "../features/curation/subjects.ts";
import { ARTIFACT_COMMANDS } from "../features/drafts/slash-commands.ts";
import { FINDING_COMMANDS } from "../features/findings/slash-commands.ts";
import { GRANT_COMMANDS } from "../features/grants/slash-commands.ts";
import { token } from "../features/grants/token/slash-command.ts";
import { CATALOGUE_COMMANDS } from "../features/holdings/catalogue.ts";
import { MAP_COMMANDS } from "../features/map/slash-commands.ts";
import { migrate } from "../features/migration/slash-command.ts";
import { drop, ratify, reason, reconsider } from "../features/review/slash-commands.ts";
import { grove } from "../features/sittings/chorus/grove-command.ts";
import { decide } from "../features/sittings/colloquy/decide-command.ts";
import { lenses } from "../features/sittings/lenses/list.ts";
import { SITTING_COMMANDS } from "../features/sittings/slash-commands.ts";
import { VOICE_COMMANDS } from "../features/sittings/voices/slash-commands.ts";
import type { CommandTable } from "../kernel/operations/slash-command.ts";

/** Every slash command, for every entry point, in the order in which `/help` lists them. */
export const COMMANDS: CommandTable = [
  search,
  holdings,
  ...CATALOGUE_COMMANDS,
  ...MAP_COMMANDS,
  verify,
  ...SET_UP_COMMANDS,
  ...SITTING_COMMANDS,
  lenses,
  grove,
  decide,
  ...VOICE_COMMANDS,
  retry,
  aside,
  pause,
  resume,
  reason,
  ...LINEAGE_COMMANDS,
  ...NODE_COMMANDS,
  ...SUBJECT_COMMANDS,
  ...PERSONAL_COMMANDS,
  ...AMENDMENT_COMMANDS,
  ...GRANT_COMMANDS,
  ...ARTIFACT_COMMANDS,
  ...FINDING_COMMANDS,
  help,
  drop,
  ...REFILING_COMMANDS,
  reconsider,
  withhold,
  token,
  ratify,
  migrate,
];
