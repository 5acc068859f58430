import { confirmed, type FindingKind, ownMessage, reopened } from "../../kernel/library/finding-kind.ts";
import { SECRET_REMOVED } from "../../kernel/library/pasted-secrets.ts";
import { FOREIGN_LANDING } from "../../kernel/proposals/landings.ts";
import { REWRITTEN } from "../../kernel/proposals/rewritten-main.ts";

export const BROKEN_RULES = "governance-fault";

export const INTRUSION = "record-intrusion";

export const ALARM_FINDINGS: FindingKind[] = [
  {
    kind: BROKEN_RULES,
    summary: ownMessage,
    check: ({ main }, { about }) =>
      main.rules.faults().some(({ path }) => about.startsWith(`${path}@`))
        ? reopened("On approved main, the file still cannot be read.")
        : confirmed("The file no longer has a fault."),
  },
  {
    kind: FOREIGN_LANDING,
    summary: (_, { about, message }) =>
      message.startsWith(REWRITTEN)
        ? message
        : `Commit ${about.slice(0, 12)} came to main without the approval that it needs.`,
    check: ({ state }, { about }) =>
      state.standing.get().foreign?.to === about
        ? reopened("It is still not approved. `/ratify` approves it.")
        : confirmed("It no longer holds main up."),
  },
  { kind: INTRUSION, summary: ownMessage },
  { kind: SECRET_REMOVED, summary: ownMessage },
];
