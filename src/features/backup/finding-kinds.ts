import { confirmed, type FindingKind, idIn, reopened, waiting } from "../../kernel/library/finding-kind.ts";
import { LAPSING } from "./lapses.ts";
import { BackupTables } from "./record.ts";
import { WORK } from "./results.ts";

const FAILURES = Object.entries(WORK).map(
  ([type, { kind, failed }]): FindingKind => ({
    kind,
    summary: () => failed,
    check: ({ state }, { about }) =>
      state.of(BackupTables).attempts.get(`${type} ${idIn(about)}`)?.ok
        ? confirmed("It has worked since.")
        : reopened("Its last run failed. If you no longer use that place, mark this as expected."),
  }),
);

const LAPSES = Object.values(LAPSING).map(
  ({ finding }): FindingKind => ({
    kind: finding,
    summary: (_, { message }) => message,
    check: () => waiting("It is confirmed when `carrel mirror` next succeeds."),
  }),
);

export const BACKUP_FINDINGS = [...FAILURES, ...LAPSES];
