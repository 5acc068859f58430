import { parsePointer, pointerTo } from "../../base/core/pointer.ts";
import { sliceText, without } from "../../base/core/span.ts";
import { bytesFor, textFor } from "../../kernel/disclosure/withdrawn.ts";
import { OFFLINE } from "../../kernel/library/governance/binding.ts";
import type { Library } from "../../kernel/library/library.ts";
import { turnNumber } from "../../kernel/record/paths.ts";
import type { Turn } from "../../kernel/record/rows.ts";
import { bodyOf } from "../drafts/artifact-file.ts";
import { DraftTables, type ProposedArtifact } from "../drafts/record.ts";
import { type Cell, cellKey, EvidenceTables } from "../tables/record.ts";
import { StatementTables, type When } from "./record.ts";

/** Whose words they were, if a model's. */
export interface Author {
  model: string;
  role: string;
  date: string;
  turn: string | null;
  /** It is known only from an imported chat, which Carrel did not witness. */
  unproven: boolean;
  /** For the cell of a table, which belongs to no turn: the entry that holds its call. */
  entry?: number;
}

/** Some words on the record. `by` is null for a person's, and for what offline rules copied. */
export interface Saying {
  text: string;
  order: number;
  by: Author | null;
  /** The draft was filed from it, so even a word or two in common is no accident. */
  isFiled?: boolean;
}

/** A sitting's result names no one model when its seats had several. */
const SEVERAL = "several";

export function authorOf({ id, actor, kind, answer, said }: Turn): Author | null {
  if (actor.kind !== "agent" || answer?.binding === OFFLINE) return null;
  const unproven = kind === "imported";
  const model = unproven ? actor.name : (answer?.binding ?? SEVERAL);
  return {
    model,
    role: unproven ? "imported chat" : actor.name,
    date: said.slice(0, 10),
    turn: id,
    unproven,
  };
}

/** Code sets out a sitting's result and minutes. What its models wrote is in the speeches of its seats. */
function isSetOut({ sitting, kind, actor }: Turn): boolean {
  return sitting !== undefined && (kind !== "speech" || !actor.name.includes("/"));
}

/** Every reading of the cells of the evidence table that a draft is, up to its filing. */
export function cellsUnder(
  { state }: Library,
  versions: ProposedArtifact[],
): (When & Cell & { cell: string })[] {
  const { cells, filings } = state.of(StatementTables);
  const filed = versions.findLast(({ from }) => state.turns.get(parsePointer(from).id)?.kind === "notice");
  const table = filed && state.of(EvidenceTables).definitions.get(filed.name);
  if (!filed || !table) return [];
  const until = filings.get(filed.artifact)?.entry ?? 0;
  return table.works
    .flatMap((work) => table.columns.flatMap((column) => cells.where("cell", cellKey(work, column))))
    .filter(({ entry }) => entry <= until);
}

/** All that a draft's words could have come from, and the turns that may not be read. */
export async function sayingsIn(
  library: Library,
  versions: ProposedArtifact[],
): Promise<{ sayings: Saying[]; unread: Set<string> }> {
  const turns = library.state.turns.all().filter(({ actor }) => actor.kind !== "code");
  const filedFrom = library.state.turns.among(versions.map(({ from }) => parsePointer(from).id));
  const sittings = filedFrom.flatMap(({ sitting }) => sitting ?? []);
  const witnessed = turns.filter(({ kind }) => kind !== "imported");
  const unread = new Set<string>();
  const said = turns.flatMap((turn): Saying[] => {
    const bytes = bytesFor("record", library, pointerTo("turn", turn.id));
    if (!bytes) {
      unread.add(turn.id);
      return [];
    }
    if (isSetOut(turn)) return [];
    const own = without([{ start: 0, end: bytes.length }], turn.answer?.framing ?? []);
    const text = own.map((span) => sliceText(bytes, span)).join("\n\n");
    // A chat may be imported long after its words were used, so it is placed by its own date.
    const before =
      turn.kind === "imported" && (witnessed.findLast((one) => one.said <= turn.said)?.id ?? "t0");
    const order = before ? turnNumber(before) + turnNumber(turn.id) / 1e9 : turnNumber(turn.id);
    return [
      {
        text: turn.kind === "command" ? text.replace(/^\s*\/draft\b(?: as .*)?/gm, "") : text,
        order,
        by: authorOf(turn),
        isFiled: sittings.includes(turn.sitting ?? 0),
      },
    ];
  });
  const filed = versions.flatMap((version) => asFiled(library, version));
  return { sayings: [...filed, ...said, ...(await outsideTurns(library, versions))], unread };
}

/** Once a version holds some words, a model that repeats them is not where they began. */
function asFiled(library: Library, version: ProposedArtifact): Saying[] {
  const { state, main } = library;
  const { kind, id } = parsePointer(version.from);
  const order = state.of(StatementTables).filings.get(version.artifact)?.order ?? 0;
  const turn = state.turns.get(id);
  const filed = { text: bodyOf(version), order, by: null };
  if (kind === "doc") {
    const before = state.items.get(`file:${main.manifest.copies.get(id)?.master}`)?.turnsBefore;
    return [{ ...filed, order: before === undefined ? order : before + 0.5 }];
  }
  const by = turn && authorOf(turn);
  if (!by) return [filed];
  // Code wrote part of some replies, and of a chorus's page. Where those parts cannot be told apart, all counts as the model's.
  const own = textFor("record", library, version.from);
  if (own && isSetOut(turn)) return [filed];
  const isWhole = own === "" || !(turn.sitting || turn.answer?.framing.length);
  return [filed, { text: isWhole ? filed.text : own, order: turnNumber(id), by, isFiled: true }];
}

/** Models also write the cells of tables, hostile reviews, and files under a grant. */
async function outsideTurns(library: Library, versions: ProposedArtifact[]): Promise<Saying[]> {
  const { state, repository } = library;
  const { cells, written, calls } = state.of(StatementTables);
  const by = (model: string | undefined, role: string, time: string, turn: string | null): Author | null =>
    model && model !== OFFLINE ? { model, role, date: time.slice(0, 10), turn, unproven: false } : null;
  const ofCell = ({ column, value, order, binding, time, entry }: When & Cell): Saying => {
    const reader = by(binding, "librarian", time, null);
    // A table gives each value twice: in its grid, and after its question.
    return { text: value && `${value}\n\n${column}: ${value}`, order, by: reader && { ...reader, entry } };
  };
  const reviews = state
    .of(DraftTables)
    .reviews.all()
    .map(({ objections, turn, binding }) => ({
      text: objections.flatMap(({ objection, remedy }) => [objection, remedy]).join("\n\n"),
      order: turnNumber(turn) + 0.75,
      by: by(binding, "hostile-reviewer", state.turns.get(turn)?.said ?? "", turn),
    }));
  const files = written.all().map(async ({ path, turn, role, order, time }) => ({
    text: String((await repository.read(state.head.get().commit ?? "", path)) ?? ""),
    order,
    by: by(
      calls.where("turn", turn).findLast((call) => call.role === role)?.binding ?? SEVERAL,
      role,
      time,
      turn,
    ),
  }));
  return [
    ...cellsUnder(library, versions).map((cell) => ({ ...ofCell(cell), isFiled: true })),
    ...cells.all().map(ofCell),
    ...reviews,
    ...(await Promise.all(files)),
  ];
}
