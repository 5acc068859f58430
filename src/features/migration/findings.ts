import { plain } from "../../base/core/markdown-text.ts";
import { confirmed, type FindingKind, ownMessage, waiting } from "../../kernel/library/finding-kind.ts";
import { MigrationTables } from "./record.ts";

export const FORMATS_DIFFER = "formats-differ";
export const NEWER_RENDERER = "newer-renderer";
export const SEALED_IN_PLAIN = "sealed-in-plain";

export const MIGRATION_FINDINGS: FindingKind[] = [
  {
    kind: FORMATS_DIFFER,
    summary: (_, { message }) => plain(message),
    check({ main, state }) {
      const { beside } = main.rules.formats();
      if (!beside) return confirmed("The migration is over.");
      return state.of(MigrationTables).streaks.get(beside.proposal)?.clean
        ? confirmed("The last comparison was clean.")
        : waiting("The next comparison will tell.");
    },
  },
  { kind: NEWER_RENDERER, summary: ownMessage },
  { kind: SEALED_IN_PLAIN, summary: ownMessage },
];
