import { confirmed, type FindingKind, idIn, reopened, waiting } from "../../kernel/library/finding-kind.ts";
import { LAPSING } from "./lapses.ts";
import { BackupTables } from "./record.ts";
import { WORK } from "./results.ts";

const OF_LAPSE: Omit<FindingKind, "kind"> = {
  summary: (_, { message }) => message,
  check: () => waiting("It is confirmed when `carrel mirror` next succeeds."),
};

function ofBackup(type: string, failed: string): Omit<FindingKind, "kind"> {
  return {
    summary: () => failed,
    check: ({ state }, { about }) =>
      state.of(BackupTables).attempts.get(`${type} ${idIn(about)}`)?.ok
        ? confirmed("It has worked since.")
        : reopened("Its last run failed. If you no longer use that place, mark this as expected."),
  };
}

export const BACKUP_FINDINGS: FindingKind[] = [
  ...Object.entries(WORK).map(([type, { kind, failed }]) => ({ kind, ...ofBackup(type, failed) })),
  ...Object.values(LAPSING).map(({ finding }) => ({ kind: finding, ...OF_LAPSE })),
];
