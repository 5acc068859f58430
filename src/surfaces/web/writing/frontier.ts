import { setTimeout as sleep } from "node:timers/promises";
import type { Hono, HonoRequest } from "hono";
import { html } from "hono/html";
import { z } from "zod";
import { sha256 } from "../../../base/core/hash.ts";
import { count } from "../../../base/core/words.ts";
import {
  type Citer,
  type Lacked,
  partOf,
  type Ranking,
  rankPatiently,
} from "../../../features/frontier/ranking.ts";
import { coverageText } from "../../../features/frontier/text.ts";
import type { AddedByName } from "../../../features/holdings/fetch/add-named.ts";
import { fetchedText } from "../../../features/holdings/fetch/request.ts";
import { wantedBy } from "../../../features/holdings/fetch/wanted.ts";
import { disclosed } from "../../../kernel/disclosure/disclose.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { proposalName } from "../../../kernel/library/proposal-name.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { type Html, notice, type Page, page, quotation, workUrl } from "../layout.ts";
import { pager, pagingOf } from "../paging.ts";
import { formOf, reading, showing, type Workbench } from "../requests.ts";
import { hidden, performNamed, writingPage } from "./frame.ts";
import { Runs } from "./runs.ts";

const TITLE = "What to read next";
const PER_PAGE = 10;
const SENTENCES_SHOWN = 3;
/** The operation takes files and web addresses too, and this button is not for those. */
const Wanted = z.object({
  identifier: z
    .string()
    .refine(
      (words) => ["doi", "arxiv"].includes(wantedBy(words)?.kind ?? ""),
      "That is no DOI or arXiv number.",
    ),
});

const RUN = "ranking";
const PATIENCE_MS = 200;
type Rankings = Runs<Library["main"]["commit"], Ranking>;

export function frontierPages(app: Hono, bench: Workbench): void {
  const runs: Rankings = new Runs(app, bench, "/frontier");
  app.get(
    "/frontier",
    showing(bench, (library, request) => frontierPage(library, request, runs)),
  );
  // Where Stop leads.
  app.get(
    runs.urlOf(RUN),
    showing(bench, (library) => unranked(library, runs)),
  );

  app.post("/frontier", async (context) => {
    const { identifier } = await formOf(context.req, Wanted);
    const { value } = await performNamed(bench, "add", { paths: [identifier] });
    return reading(bench, (library) =>
      context.html(
        page(library, writingPage("/frontier", TITLE, added(library, identifier, value as AddedByName))),
      ),
    );
  });
}

function unranked(library: Library, runs: Rankings): Page {
  const again = runs.get(RUN)?.end === null ? "" : html`<p><a href="/frontier?again">Make the list</a></p>`;
  return writingPage("/frontier", TITLE, html`${runs.standing(library, RUN)}${again}`);
}

/** Ranking takes seconds in a large library, so it is done once for each state of the holdings. */
async function frontierPage(library: Library, request: HonoRequest, runs: Rankings): Promise<Page> {
  const [run, { commit }] = [runs.get(RUN), library.main];
  const isRetried = !runs.resultOf(RUN) && request.query("again") !== undefined;
  if (!run || (run.end && (run.asked !== commit || isRetried)))
    runs.start(RUN, commit, (session) => rankPatiently(session.library, session.progress));
  await Promise.race([runs.get(RUN)?.ended, sleep(PATIENCE_MS)]);
  const ranking = runs.resultOf(RUN);
  if (!ranking) return unranked(library, runs);
  const paging = pagingOf(request, PER_PAGE);
  const { read, total, lacking } = disclosed(library, partOf(library, ranking, paging.skip, paging.size));
  const body = html`<p class="lede">The works that your holdings cite and that you lack, the most cited first.</p>
${library.main.rules.settings()["look-ups"] ? "" : html`<p class="answer">To add one of these, Carrel has to ask other people's servers for it. <a href="/holdings/add#look-ups">Turn on look-ups</a>, and each that has a DOI or an arXiv number gets an Add button.</p>`}
<div class="meta">${notice(library, coverageText(library, read))}</div>
${total > 0 ? html`<ol class="cards">${lacking.map((one) => card(library, one))}</ol>` : html`<p>No cited work was found that you lack.</p>`}
${pager(paging, total, "works")}`;
  return writingPage("/frontier", TITLE, body);
}

function card(view: LibraryView, { entry, doi, arxiv, command, citing, citedBy }: Lacked): Html {
  const identifier = doi ?? (arxiv && `arXiv:${arxiv}`);
  const getting = !view.main.rules.settings()["look-ups"]
    ? ""
    : identifier
      ? addForm(identifier, "Add")
      : html`<p class="onward"><span>It gives no DOI.</span><a href="/?ask=${encodeURIComponent(command)}">Look for it by its title</a></p>`;
  return html`<li><p>${entry}</p>
<details><summary>Cited by ${count(citing, "work")} of yours</summary>${citedBy.map((citer) => citerOf(view, citer))}
${citing > citedBy.length ? html`<p class="meta">These are the ${citedBy.length} of ${citing} that cite it most.</p>` : ""}</details>${getting}</li>`;
}

function citerOf(view: LibraryView, { id, work, sentences }: Citer): Html {
  const quoted = sentences.map(({ pointer, text }) => quotation(view, pointer, text));
  const rest = quoted.slice(SENTENCES_SHOWN);
  if (quoted.length === 0)
    return html`<p class="meta"><a href="${workUrl(id)}">${work}</a> lists it, and no sentence that cites it was found.</p>`;
  return html`${quoted.slice(0, SENTENCES_SHOWN)}${rest.length > 0 ? html`<details><summary>${count(rest.length, "more sentence")} of that work</summary>${rest}</details>` : ""}`;
}

function idOf(identifier: string): string {
  return `add-${sha256(identifier).slice(0, 12)}`;
}

function addForm(identifier: string, words: string, above: Html | "" = ""): Html {
  const id = idOf(identifier);
  return html`<div id="${id}">${above}<form class="inline" method="post" action="/frontier" data-updates="${id}">${hidden({ identifier })}<button class="quiet" aria-label="${words}: ${identifier}">${words}</button><span class="meta">${identifier}</span></form></div>`;
}

function added(view: LibraryView, identifier: string, { fetched = [], proposal }: AddedByName): Html {
  const words = notice(view, fetchedText(view, fetched).replace(/^- /, ""));
  if (fetched.some(({ outcome }) => outcome === "failed"))
    return addForm(
      identifier,
      "Try again",
      html`<div class="problem" tabindex="-1" data-arrives>${words}</div>`,
    );
  const waiting = proposal ?? fetched[0]?.waitsIn;
  const next = waiting
    ? html`<p>It joins your holdings once you merge <a href="/proposals/${waiting}">${proposalName(view, waiting)}</a>.</p>`
    : html`<p>Nothing new was proposed, as it is in your <a href="/holdings">holdings</a> or <a href="/proposals">waits already</a>.</p>`;
  return html`<div id="${idOf(identifier)}" class="answer" tabindex="-1" data-arrives>${words}${next}</div>`;
}
