import type { Feature } from "../../kernel/feature.ts";
import { CATALOGUE_COMMANDS } from "./catalogue.ts";
import { ADD_COMMAND } from "./fetch/add-command.ts";
import { findWorks } from "./fetch/find.ts";
import { clearInbox } from "./folder-inbox.ts";
import { HOLDINGS_OPERATIONS } from "./operations.ts";
import { proposeInbox, shelveUploads } from "./uploads.ts";

/** Her sources: reading files, cataloguing them, and putting them before her. */
export default {
  operations: [...HOLDINGS_OPERATIONS, ADD_COMMAND, findWorks, ...CATALOGUE_COMMANDS],
  duties: [
    { when: "settle", run: proposeInbox },
    { when: "review", run: clearInbox },
  ],
  onPullRequest: [shelveUploads],
} satisfies Feature;
