import type { CommandTable } from "../conversation/command.ts";
import { help, holdings, search, verify } from "./slash/enquiry.ts";
import { aside, pause, resume, retry, withhold } from "./slash/flow.ts";
import { drop, ratify, reason, reconsider } from "./slash/review.ts";

/** Every slash command, for every entry point, in the order in which `/help` lists them. */
export const COMMANDS: CommandTable = [
  search,
  holdings,
  verify,
  retry,
  aside,
  pause,
  resume,
  reason,
  help,
  drop,
  reconsider,
  withhold,
  ratify,
];
