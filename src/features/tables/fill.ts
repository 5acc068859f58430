import { type Actor, agent } from "../../base/core/actor.ts";
import { plain } from "../../base/core/markdown-text.ts";
import { count } from "../../base/core/words.ts";
import type { Failure } from "../../kernel/agents/calling/failure.ts";
import type { AgentContext } from "../../kernel/agents/calling/task.ts";
import type { Source } from "../../kernel/library/approved-main.ts";
import { describeWork } from "../../kernel/library/citation.ts";
import { describeBinding, OFFLINE } from "../../kernel/library/governance/binding.ts";
import { costAt, inMoney } from "../../kernel/library/governance/money.ts";
import type { Library } from "../../kernel/library/library.ts";
import type { Work } from "../../kernel/library/manifest.ts";
import { assertPrivate, type Session } from "../../kernel/operations/session.ts";
import { agentsFor, callsOf } from "../../kernel/reconciler/agent-context.ts";
import type { Drafting } from "../../kernel/record/drafting.ts";
import { Search } from "../../kernel/search/search.ts";
import { worksOf } from "./definition.ts";
import type { Definition } from "./record.ts";
import { matchByRules } from "./roles/by-rules.ts";
import { extract, type Found, portionsOf } from "./roles/extractor.ts";
import { cellAt, sourceFor } from "./rows.ts";

const ROLE = "librarian";
/** A guess at what a model writes. Its thinking cannot be foreseen. */
const OUTPUT_TOKENS = { call: 500, cell: 100 };
const STOPPED = "Carrel was stopped.";
const FAILURES_IN_A_ROW = 3;
/** No other work would fare better. */
const FINAL = ["over-budget", "stopped", "barred"];

/** Who is filling a table, from a conversation or from the command line. */
export interface Filler {
  library: Library;
  actor: Actor;
  /** New for each call, so that one turn's budget and time limit hold for a call, and not for the table. */
  agents(): AgentContext;
  progress(message: string): void;
  /** Runs in each entry. False once the work has passed to another. */
  keepClaim?(draft: Drafting, time: string): boolean;
}

export async function fillerIn(session: Session, model: string | undefined): Promise<Filler> {
  await assertPrivate(session);
  const { library, actor, progress } = session;
  const terms = { setUp: { template: library.main.rules.settings().template, model }, payer: actor };
  const search = new Search(library);
  return { library, actor, progress, agents: () => agentsFor(library, search, terms) };
}

export interface Estimate {
  model: string;
  works: number;
  calls: number;
  tokens: { input: number; output: number };
  cost: { amount: number; currency: string } | null;
}

export interface Filled {
  /** Why the run ended early. */
  stopped: string | null;
  failed: { work: string; problem: string }[];
}

type Job = { source: Source; columns: string[]; from: number };

/** What is left to read of a work. A model does again what plain rules did, and so does a new reading of the file. */
function jobFor(library: Library, work: Work, asked: string[], binding: string): Job | null {
  const source = sourceFor(library, work);
  if (typeof source === "string") return null;
  const open = asked.flatMap((column) => {
    const cell = cellAt(library, work.id, column);
    if (cell?.status === "corrected") return [];
    const isByRules = cell?.binding === OFFLINE;
    // Plain rules never replace what was paid for.
    if (binding === OFFLINE && cell && !isByRules) return [];
    if (cell?.copy !== source.copy.id || (isByRules && binding !== OFFLINE)) return { column, from: 0 };
    return cell.status === "not-read" ? { column, from: cell.readTo ?? 0 } : [];
  });
  if (open.length === 0) return null;
  return {
    source,
    columns: open.map(({ column }) => column),
    from: Math.min(...open.map(({ from }) => from)),
  };
}

export function estimate({ library, agents: open }: Filler, table: Definition): Estimate {
  const agents = open();
  const part = agents.cast.partOf(ROLE);
  const jobs = worksOf(library, table).flatMap(
    (work) => jobFor(library, work, table.columns, part.binding) ?? [],
  );
  const tokens = { input: 0, output: 0 };
  let calls = 0;
  for (const { source, columns, from } of part.binding === OFFLINE ? [] : jobs)
    for (const portion of portionsOf(agents, part, source, columns, from)) {
      calls++;
      tokens.input += Math.ceil(portion.tokens);
      tokens.output += OUTPUT_TOKENS.call + OUTPUT_TOKENS.cell * columns.length;
    }
  const { money } = library.main.rules.settings();
  const price = money?.prices[part.binding];
  const cost =
    money && price ? { amount: costAt(price, { ...tokens, cached: 0 }), currency: money.currency } : null;
  return { model: part.binding, works: jobs.length, calls, tokens, cost };
}

export function estimateText({ agents }: Filler, { model, works, calls, tokens, cost }: Estimate): string {
  const total = tokens.input + tokens.output;
  const { view } = agents();
  const { person, day } = view.main.rules.settings().budgets;
  return [
    `Reading ${count(works, "work")} takes up to ${count(calls, "call")} to ${plain(describeBinding(model))}, and about ${total.toLocaleString("en")} tokens${cost ? `, or ${inMoney(cost.amount, cost.currency)}` : ""}.`,
    !cost && "To see that in money, give the model a price in carrel.yml.",
    total > Math.min(person, day) &&
      "That is more than a day's budget, so it may stop part-way, and can go on the next day.",
  ]
    .filter(Boolean)
    .join(" ");
}

/** Reads what is missing. Each answer is recorded with its call, before the next is asked for. */
export async function fill(filler: Filler, table: Definition, { model, works }: Estimate): Promise<Filled> {
  const { library, progress } = filler;
  const failed: Filled["failed"] = [];
  let [begun, inARow] = [0, 0];
  for (const work of worksOf(library, table)) {
    const job = jobFor(library, work, table.columns, model);
    if (!job) continue;
    if (library.machine.interrupted?.aborted) return { stopped: STOPPED, failed };
    progress(`Reading ${++begun} of ${works}: ${describeWork(work, 50)}`);
    const failure = await fillRow(filler, job);
    inARow = failure && failure.cause !== "refused" ? inARow + 1 : 0;
    if (!failure) continue;
    if (library.machine.interrupted?.aborted) return { stopped: STOPPED, failed };
    if (FINAL.includes(failure.cause) || inARow === FAILURES_IN_A_ROW)
      return { stopped: failure.message, failed };
    failed.push({ work: describeWork(work), problem: failure.message });
  }
  return { stopped: null, failed };
}

async function fillRow(filler: Filler, { source, columns, from }: Job): Promise<Failure | null> {
  const { library, actor, keepClaim } = filler;
  const first = filler.agents();
  const part = first.cast.partOf(ROLE);
  const record = (agents: AgentContext, asked: string[], found: Found[]): Promise<boolean> => {
    const read = { work: source.work.id, copy: source.copy.id, binding: agents.caller.playing(part).binding };
    const cells = found.map((one, place) => ({ ...read, column: asked[place] ?? "", ...one }));
    const addCalls = callsOf(agents);
    const heading = {
      subject: "Fill a row of a table",
      actor,
      reason: `${actor.name} asked for an evidence table`,
    };
    return library.append(heading, (draft, time) => {
      addCalls(draft);
      // A run that took this one over may have read the same, and filed its table.
      const fresh = cells.filter(({ work, column, copy, binding }) => {
        const known = cellAt(library, work, column);
        return known?.copy !== copy || known.binding !== binding || known.status === "not-read";
      });
      if (fresh.length > 0) draft.add({ type: "table.changed", cells: fresh, actor: agent(ROLE) });
      return keepClaim?.(draft, time) ?? true;
    });
  };
  if (part.binding === OFFLINE) {
    await record(first, columns, matchByRules(first.view, source, columns));
    return null;
  }
  const portions = portionsOf(first, part, source, columns, from);
  if (portions.length === 0) {
    const note = "It has no text of its authors' to read.";
    await record(
      first,
      columns,
      columns.map(() => ({ status: "not-found", value: "", pointers: [], note })),
    );
  }
  let open = columns;
  for (const portion of portions) {
    const agents = filler.agents();
    const found = await extract(agents, part, portion, open);
    const isHeld = await record(agents, open, "cause" in found ? [] : found);
    if ("cause" in found) return found;
    if (!isHeld) return { cause: "stopped", message: "Another run has taken this over." };
    open = open.filter((_, place) => found[place]?.status === "not-read");
    if (open.length === 0) break;
  }
  return null;
}
