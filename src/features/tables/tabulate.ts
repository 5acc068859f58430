import { CarrelError } from "../../base/core/errors.ts";
import { clip, code, plain } from "../../base/core/markdown-text.ts";
import { bullets, count, paragraphs, series } from "../../base/core/words.ts";
import { describeWork } from "../../kernel/library/citation.ts";
import { oneAtATime } from "../../kernel/library/one-at-a-time.ts";
import { workNamed } from "../../kernel/library/work-names.ts";
import { fitToFile, tableNamed, worksOf } from "./definition.ts";
import { fileTable } from "./file.ts";
import { type Estimate, estimate, estimateText, type Filled, type Filler, fill } from "./fill.ts";
import { grid } from "./formats.ts";
import { cellKey, columnKey, type Definition, EvidenceTables } from "./record.ts";
import { cellAt, type Table, tableOf } from "./rows.ts";

/** A longer grid would not fit in a comment. */
const GRID_CHARACTERS = 30_000;

export interface Tabulated extends Filled, Table {
  status: "estimated" | "stopped" | "incomplete" | "done";
  estimate: Estimate;
  proposal: number | null;
  text: string;
}

/** How she is asked, and how a command is written where she is. */
export interface Dialogue {
  confirm(cost: string, estimate: Estimate): Promise<boolean>;
  /** What she sends to accept the cost. */
  accept: string;
  prefix: "/" | "carrel ";
}

/** Nothing is spent, and nothing is recorded, until she has accepted the cost. */
export async function tabulate(
  filler: Filler,
  table: Definition,
  { confirm, accept, prefix }: Dialogue,
): Promise<Tabulated> {
  const { library, actor } = filler;
  const cost = estimate(filler, table);
  const told = `**${table.name}** has ${count(table.works.length, "row")} and ${count(table.columns.length, "column")}. ${estimateText(filler, cost)}`;
  if (cost.calls > 0 && !(await confirm(told, cost))) {
    const text = paragraphs(told, `Nothing has been spent. To go ahead: ${accept}`);
    return {
      ...tableOf(library, table),
      status: "estimated",
      estimate: cost,
      stopped: null,
      failed: [],
      proposal: null,
      text,
    };
  }
  const heading = { subject: "Set out an evidence table", actor, reason: `${actor.name} asked for it` };
  // Tables share their cells, so even two different ones wait for each other.
  const onWait = (): void => filler.progress("Waiting for another table to be filled");
  const { stopped, failed } = await oneAtATime(library, { kind: "table", onWait }, async () => {
    await library.append(heading, (draft) => {
      const known = draft.state.of(EvidenceTables).definitions.get(table.name);
      if (!known || !isSameTable(known, table)) draft.add({ type: "table.changed", table, cells: [], actor });
    });
    return fill(filler, table, cost);
  });
  const filed = stopped ? null : await fileTable(library, table, actor);
  const shown = tableOf(library, table);
  const open = estimate(filler, table).works;
  const values = grid(shown);
  const text = paragraphs(
    values.length <= GRID_CHARACTERS && values,
    stopped && `**It stopped early, so no draft was filed.** ${plain(stopped)}`,
    failed.length > 0 &&
      bullets(failed.map(({ work, problem }) => plain(`${work} was not read. ${problem}`))),
    (stopped || open > 0) &&
      `${count(open, "row")} of ${shown.rows.length} ${open === 1 ? "is" : "are"} unfinished. All that was read is kept, and ${code(`${prefix}tabulate --name ${table.name}`)} goes on from there.`,
    filed?.text,
    `${code(`${prefix}table ${table.name}`)} shows each cell's quotation, and ${code(`carrel table ${table.name} --output ${table.name}.csv`)} exports it.`,
  );
  const status = stopped ? "stopped" : failed.length > 0 ? "incomplete" : "done";
  return { ...shown, status, estimate: cost, stopped, failed, proposal: filed?.proposal ?? null, text };
}

function isSameTable(a: Definition, b: Definition): boolean {
  const parts = ({ columns, works, set, turn }: Definition): string =>
    JSON.stringify([columns, works, set, turn]);
  return parts(a) === parts(b);
}

export interface Correction {
  name?: string | undefined;
  /** Its id, or any of its names. */
  work: string;
  column: string;
  /** Empty to take a correction back. */
  value: string;
}

export async function correct(
  { library, actor }: Pick<Filler, "library" | "actor">,
  asked: Correction,
  turn?: string,
): Promise<{ proposal: number | null; text: string }> {
  const table = tableNamed(library, asked.name);
  const rows = { state: library.state, main: library.main };
  const work = worksOf(library, table).find(({ id }) => id === asked.work) ?? workNamed(rows, asked.work);
  if (!table.works.includes(work.id))
    throw new CarrelError(
      "not-found",
      `${plain(describeWork(work))} has no row in ${table.name}.`,
      "Name one of its works.",
    );
  const column = table.columns.find((one) => columnKey(one) === columnKey(asked.column));
  if (!column) {
    const happened = `${table.name} has no column ${code(clip(asked.column, 80))}.`;
    throw new CarrelError("not-found", happened, `Name ${series(table.columns.map(code), "or")}.`);
  }
  const value = fitToFile(library, asked.value);
  if (!value && !library.state.of(EvidenceTables).corrections.get(cellKey(work.id, column)))
    throw new CarrelError("usage", "That cell has no correction to take back.", "Give its value.");
  const cell = { work: work.id, column, status: "corrected" as const, value, pointers: [], turn };
  const heading = { subject: "Correct a cell", actor, reason: `${actor.name} corrected an evidence table` };
  await library.append(heading, (draft) => {
    const now = cellAt(library, work.id, column);
    if (value !== (now?.status === "corrected" ? now.value : ""))
      draft.add({ type: "table.changed", cells: [cell], actor });
  });
  const { proposal, text } = await fileTable(library, table, actor);
  const now = value ? `is now “${value}”, marked as yours` : "is no longer corrected";
  return { proposal, text: paragraphs(plain(`For ${describeWork(work)}, “${column}” ${now}.`), text) };
}
