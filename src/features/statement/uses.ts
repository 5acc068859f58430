import type { LibraryView } from "../../kernel/library/view.ts";
import { EMBEDDER } from "../../kernel/record/events/agents.ts";
import { type Calls, StatementTables } from "./record.ts";
import { authorOf } from "./sayings.ts";

/** What one model did in one role. */
export interface Use {
  model: string;
  role: string;
  purpose: string;
  /** For an imported chat, its replies. */
  calls: number;
  failed: number;
  first: string;
  last: string;
  unproven: boolean;
}

const PURPOSES: Record<string, string> = {
  performer: "answering questions and writing text",
  librarian: "finding and reading passages in sources",
  verifier: "checking claims against sources",
  scribe: "proposing entries for a concept map",
  auditor: "reviewing entries of a concept map",
  "hostile-reviewer": "criticising a draft",
  packer: "choosing evidence for a reader",
  [EMBEDDER]: "searching sources by meaning",
};

/** Every call in these conversations and their sittings, and in these entries of the record. */
export function usesIn({ state }: LibraryView, conversations: string[], entries: number[]): Use[] {
  const { calls } = state.of(StatementTables);
  const turns = conversations.flatMap((id) => state.turns.where("conversation", id));
  const all = [
    ...conversations.flatMap((id) => calls.where("conversation", id)),
    ...[...new Set(turns.flatMap(({ sitting }) => sitting ?? []))].flatMap((id) =>
      calls.where("sitting", id),
    ),
    ...[...new Set(entries)].flatMap((entry) => calls.where("entry", entry)),
  ];
  const made = [...new Map(all.map((one) => [JSON.stringify(one), one])).values()].map(useOf);
  const imported = turns.flatMap((turn): Use[] => {
    const { model = "", role = "", date = "", unproven } = authorOf(turn) ?? {};
    const purpose = "a chat held elsewhere";
    return unproven ? [{ model, role, purpose, calls: 1, failed: 0, first: date, last: date, unproven }] : [];
  });
  const uses = new Map<string, Use>();
  for (const use of [...made, ...imported].sort((a, b) => a.first.localeCompare(b.first))) {
    const key = `${use.model} ${use.role} ${use.purpose}`;
    const { calls: before = 0, failed = 0, first = use.first } = uses.get(key) ?? {};
    uses.set(key, { ...use, first, calls: before + use.calls, failed: failed + use.failed });
  }
  return [...uses.values()];
}

function useOf({ binding, role, sitting, calls, failed, time }: Calls): Use {
  const usual = Object.hasOwn(PURPOSES, role) ? PURPOSES[role] : undefined;
  const purpose = usual ?? (sitting ? "deliberating with other models" : "taking part in a conversation");
  const day = time.slice(0, 10);
  return { model: binding, role, purpose, calls, failed, first: day, last: day, unproven: false };
}
