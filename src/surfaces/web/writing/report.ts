import type { HonoRequest } from "hono";
import { html } from "hono/html";
import { plain } from "../../../base/core/markdown-text.ts";
import { count, paragraphs } from "../../../base/core/words.ts";
import { secondOpinionWords } from "../../../features/verification/kind-of-check.ts";
import type { Finding, Report } from "../../../features/verification/manuscript/findings.ts";
import { reportText, summary, wordsOn } from "../../../features/verification/manuscript/report.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { wordsAt } from "../../../kernel/proposals/display/quotation.ts";
import { type Html, notice, quotation, workUrl } from "../layout.ts";
import { pageOf, pager, pagingOf } from "../paging.ts";

const PER_PAGE = 50;

export function reportOf(view: LibraryView, report: Report, request: HonoRequest, actions: Html): Html {
  const { claims, lacking, notes } = report;
  if (claims.length === 0) return html`<div class="answer">${notice(view, reportText(view, report))}</div>`;
  const numbered = claims.map((finding, at) => ({
    finding,
    number: at + 1,
    ruling: wordsOn(finding).ruling,
  }));
  const kinds = new Map(
    [...new Set(numbered.map(({ ruling }) => ruling))].map((kind) => [
      kind,
      numbered.filter(({ ruling }) => ruling === kind),
    ]),
  );
  const only = request.query("only") ?? "";
  const kept = kinds.get(only) ?? numbered;
  const tab = (ruling: string, many: number): Html =>
    html`<a href="?only=${encodeURIComponent(ruling)}" aria-current="${String(ruling ? ruling === only : kept === numbered)}">${ruling || "All"} (${many})</a>`;
  const [paging, lacks] = [pagingOf(request, PER_PAGE), pagingOf(request, PER_PAGE, "lacking")];
  const lacked = pageOf(lacking, lacks).map(
    ({ name, entry, sentences }) =>
      html`<li><span>${entry ?? name}</span><span class="meta">${count(sentences, "sentence")}</span></li>`,
  );
  return html`<div class="${report.status === "stopped" ? "problem" : "answer"}">${notice(view, paragraphs(summary(report), ...notes.map(plain)))}</div>${actions}
<h2>Sentences that cite</h2>
<nav class="tabs" aria-label="Rulings">${tab("", claims.length)}${[...kinds].map(([ruling, same]) => tab(ruling, same.length))}</nav>
<ol class="cards">${pageOf(kept, paging).map(({ finding, number }) => card(view, finding, number))}</ol>
${pager(paging, kept.length, "sentences")}
<h2>Cited works that you lack</h2>
${lacking.length > 0 ? html`<ul class="rows">${lacked}</ul>${pager(lacks, lacking.length, "works")}` : html`<p>None.</p>`}`;
}

function card(view: LibraryView, finding: Finding, number: number): Html {
  const { outcome, text, evidence, citations, secondOpinion } = finding;
  const { ruling, grounds, marks } = wordsOn(finding);
  const quoted = (pointer: string): Html => quotation(view, pointer, wordsAt(view, pointer));
  const remarks = [grounds, ...marks].flatMap((words) => (words ? html`<p class="meta">${words}</p>` : []));
  const works = citations.flatMap(({ work, name }) =>
    work ? html`<a href="${workUrl(work)}">Cites ${name}</a>` : [],
  );
  return html`<li class="ruling ${outcome}"><p class="byline"><b>${number}. ${ruling}</b></p>
<p>${text}</p>${remarks}${evidence.map(quoted)}
${secondOpinion && html`<p class="meta">${secondOpinionWords(finding)}</p>${secondOpinion.evidence.map(quoted)}`}
${works.length > 0 ? html`<p class="onward">${works}</p>` : ""}</li>`;
}
