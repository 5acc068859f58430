import { html } from "hono/html";
import { z } from "zod";
import { count, series } from "../../../base/core/words.ts";
import { columnsIn, define, fitName, tablesIn, withWorks } from "../../../features/tables/definition.ts";
import { estimate, estimateText, type Filler } from "../../../features/tables/fill.ts";
import { columnKey, type Definition } from "../../../features/tables/record.ts";
import { disclosed } from "../../../kernel/disclosure/disclose.ts";
import { isPersonalText } from "../../../kernel/disclosure/personal.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { tagsOf } from "../../../kernel/library/tags.ts";
import { type Html, notice } from "../layout.ts";
import { blaming, Mistake } from "../requests.ts";
import { hidden, options } from "./frame.ts";
import { quoteOf } from "./quote.ts";

export const TableForm = z.object({
  /** Left out, the table keeps its columns. */
  questions: z
    .string()
    .regex(/[\p{L}\p{N}]/u, "Write at least one question, such as “sample size”.")
    .default(""),
  rows: z.string().regex(/^(?:all|same|more|named|tag:.+)$/, "Choose which works are the rows."),
  named: z.string().trim().default(""),
  name: z.string().trim().default(""),
});
export type TableForm = z.infer<typeof TableForm>;

export async function tableAsked(library: Library, form: TableForm): Promise<Definition> {
  const { questions, rows, name } = form;
  await blaming("questions", () => columnsIn(library, questions));
  if (name) await blaming("name", () => fitName(library, name));
  const named = form.named.split(/\s*\n\s*/).join(";");
  const isListed = rows === "named" || rows === "more";
  if (isListed && !named) throw new Mistake("named", "Name the works, one on each line.");
  const works = { named, same: "", more: "" }[rows] ?? rows.replace(/^tag:/, "");
  return blaming(isListed ? "named" : "rows", () => {
    const table = define(library, { questions, works, name });
    return rows === "more" ? withWorks(library, table, named) : table;
  });
}

/** For a new table, or to change this one. */
export function tableForm(library: Library, table?: Definition): Html {
  const works = library.main.works();
  const tags = tagsOf(works).filter(({ tag }) => disclosed(library, tag) === tag);
  const choices: [string, string][] = [
    ...tags.map(({ tag, works }): [string, string] => [
      `tag:${tag}`,
      `Tagged ${tag} (${count(works, "work")})`,
    ]),
    ["named", "Works that I name"],
    ["all", `All that I hold (${count(works.length, "work")})`],
  ];
  if (table && !table.set) choices.unshift(["more", "The same works, and more that I name"]);
  choices.unshift(table ? ["same", "The same works"] : ["", "Choose…"]);
  return html`<form class="sheet" method="post" action="/tables" data-updates="estimate">
  <label>Columns <span class="meta">One question on each line</span>
    <textarea name="questions" rows="4" placeholder="sample size&#10;main outcome">${table?.columns.filter((column) => !isPersonalText(library, column)).join("\n")}</textarea></label>
  <label>Rows <select name="rows">${options(choices)}</select></label>
  <label data-when="rows named more">Works <span class="meta">One on each line, by author and year, title or DOI</span>
    <textarea name="named" rows="4"></textarea></label>
  ${table ? hidden({ name: table.name }) : html`<label>Name <span class="meta">Optional</span> <input name="name" autocomplete="off"></label>`}
  <button>See what it costs</button>
</form>`;
}

/** Reads what is missing, and takes in works that have since been added or tagged. */
export function goOnForm({ name }: Definition, words: string): Html {
  return html`<form method="post" action="/tables" data-updates="estimate">${hidden({ name, rows: "same" })}<button class="quiet">${words}</button></form>`;
}

export function estimateFor(filler: Filler, table: Definition, form: TableForm): Html {
  const { library } = filler;
  const { questions, ...rest } = form;
  const cost = estimate(filler, table);
  const earlier = tablesIn(library).find(({ name }) => name === table.name);
  const [columns, works] = [new Set(table.columns.map(columnKey)), new Set(table.works)];
  const lostRows = earlier?.works.filter((id) => !works.has(id)).length ?? 0;
  const lost = [
    ...(earlier?.columns ?? []).flatMap((one) => (columns.has(columnKey(one)) ? [] : `the column “${one}”`)),
    ...(lostRows > 0 ? [count(lostRows, "row")] : []),
  ];
  const free =
    cost.works > 0
      ? "No model is set up, so plain rules will choose the sentence that best matches each question. That costs nothing."
      : "Nothing is left to read, so this costs nothing.";
  return html`<div id="estimate"><form class="answer" method="post" action="/tables/fill" tabindex="-1" data-arrives>
  <p><b>${disclosed(library, table.name)}</b> will have ${count(table.works.length, "row")} and ${count(table.columns.length, "column")}.</p>
  ${lost.length > 0 ? html`<p><b>You have a table of that name, and it will lose ${disclosed(library, series(lost))}.</b> To keep it as it is, make a table with another name.</p>` : ""}
  ${notice(library, cost.calls > 0 ? `${estimateText(filler, cost)} Nothing has been spent.` : free)}
  ${hidden({ ...rest, ...(questions && { questions }), quote: quoteOf(cost) })}<button>Go ahead</button>
</form></div>`;
}
