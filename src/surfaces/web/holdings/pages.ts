import type { Hono, HonoRequest } from "hono";
import { html } from "hono/html";
import { snippetOf } from "../../../features/search/hits.ts";
import { searchOf } from "../../../features/search/in-works.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { retractedNamed, retractedText } from "../../../kernel/search/retracted-works.ts";
import { type Html, notice, type Page, quotation } from "../layout.ts";
import { showing, type Workbench } from "../requests.ts";
import { dropZone, intakePages } from "./intake.ts";
import { shelves } from "./shelves.ts";

const HITS = 20;

export function holdingsPages(app: Hono, bench: Workbench): void {
  app.get("/holdings", showing(bench, holdingsPage));
  intakePages(app, bench);
}

async function holdingsPage(library: Library, request: HonoRequest): Promise<Page> {
  const query = request.query("q")?.trim() ?? "";
  const body = html`<h1>Holdings</h1>
${dropZone(library)}
<p class="meta">To have the citations in your own text checked, and not add it, <a href="/manuscript">check a manuscript</a>. To search by meaning with no key, see the <a href="/models">local models</a>.</p>
<form class="inline" role="search" action="/holdings">
  <input type="search" name="q" value="${query}" aria-label="Search the holdings" placeholder="Search the holdings"><button class="quiet">Search</button>
</form>
${query ? await hits(library, query) : shelves(library, request.query())}`;
  return { title: "Holdings", place: "Holdings", body };
}

async function hits(library: Library, query: string): Promise<Html> {
  const notes: string[] = [];
  const found = await (await searchOf(library, (note) => notes.push(note))).seek(query, "store", HITS);
  const quoted = found.map((hit) => quotation(library, hit.pointer, snippetOf(library, query, hit)));
  const retracted = retractedText(retractedNamed(library, query));
  const none = retracted ? "No passage was found" : "Nothing was found";
  const said = [retracted, ...notes].filter(Boolean).join("\n\n");
  return html`${said && html`<div class="notes">${notice(library, said)}</div>`}<h2>${found.length > 0 ? "Passages" : none}</h2>${quoted}<p><a href="/holdings">All the holdings</a></p>`;
}
