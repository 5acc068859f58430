import type { CommandTable } from "../conversation/command.ts";
import { AMENDMENT_COMMANDS } from "./slash/amendments.ts";
import { ARTIFACT_COMMANDS } from "./slash/artifacts.ts";
import { CATALOGUE_COMMANDS } from "./slash/catalogue.ts";
import { decide } from "./slash/decide.ts";
import { help, holdings, search, verify } from "./slash/enquiry.ts";
import { FINDING_COMMANDS } from "./slash/findings.ts";
import { aside, pause, resume, retry, withhold } from "./slash/flow.ts";
import { GRANT_COMMANDS } from "./slash/grants.ts";
import { grove } from "./slash/grove.ts";
import { lenses } from "./slash/lenses.ts";
import { LINEAGE_COMMANDS } from "./slash/lineage.ts";
import { MAP_COMMANDS } from "./slash/map.ts";
import { migrate } from "./slash/migrate.ts";
import { NODE_COMMANDS } from "./slash/nodes.ts";
import { PERSONAL_COMMANDS } from "./slash/personal.ts";
import { REFILING_COMMANDS } from "./slash/refiling.ts";
import { drop, ratify, reason, reconsider } from "./slash/review.ts";
import { SET_UP_COMMANDS } from "./slash/set-up.ts";
import { SITTING_COMMANDS } from "./slash/sittings.ts";
import { SUBJECT_COMMANDS } from "./slash/subjects.ts";
import { token } from "./slash/token.ts";
import { VOICE_COMMANDS } from "./slash/voices.ts";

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
