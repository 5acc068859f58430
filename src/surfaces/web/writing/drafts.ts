import type { Hono, HonoRequest } from "hono";
import { html } from "hono/html";
import { CarrelError } from "../../../base/core/errors.ts";
import { count } from "../../../base/core/words.ts";
import { bodyOf } from "../../../features/drafts/artifact-file.ts";
import { retractionsUnder } from "../../../features/drafts/citing.ts";
import { draftOnMain } from "../../../features/drafts/on-main.ts";
import type { ProposedArtifact } from "../../../features/drafts/record.ts";
import { artifactAt, filingsIn } from "../../../features/drafts/shelf.ts";
import { readable } from "../../../features/drafts/slash-commands.ts";
import { itemOf } from "../../../features/drafts/standing.ts";
import { personalIn } from "../../../features/history/export/paper/subjects.ts";
import { disclosed } from "../../../kernel/disclosure/disclose.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { proposalName } from "../../../kernel/library/proposal-name.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { retractionNotes } from "../../../kernel/proposals/display/retractions.ts";
import { citation, type Html, notice, type Page } from "../layout.ts";
import { pageOf, pager, pagingOf } from "../paging.ts";
import { showing, type Workbench } from "../requests.ts";
import { exportForm } from "./export-form.ts";
import { hidden, writingPage } from "./frame.ts";

const PER_PAGE = 30;

export function draftPages(app: Hono, bench: Workbench): void {
  app.get("/drafts", showing(bench, listPage));
  app.get("/drafts/:name", showing(bench, draftPage));
}

export function draftUrl({ name, kind, version }: ProposedArtifact, part: string = ""): string {
  return `/drafts/${encodeURIComponent(name)}${part}?${kind === "draft" ? "v" : "packet"}=${version}`;
}

/** The one that an address made by `draftUrl` means. */
export function artifactAsked(view: LibraryView, request: HonoRequest<string>): ProposedArtifact {
  const { v, packet } = request.query();
  const version = packet ?? v;
  return artifactAt(
    view,
    request.param("name") ?? "",
    packet ? "packet" : "draft",
    version ? Number(version) : undefined,
  );
}

/** As operations take it. */
export function versionName({ name, version }: ProposedArtifact): string {
  return `${name} v${version}`;
}

export function standingOf(view: LibraryView, artifact: ProposedArtifact): Html | string {
  const item = itemOf(view.state, artifact);
  if (item?.status === "accepted") return "merged";
  if (item?.status === "rejected") return "refused";
  const proposal = item?.proposal ?? artifact.proposal;
  return html`waiting in <a href="/proposals/${proposal}">${proposalName(view, proposal)}</a>`;
}

function marksOf(view: LibraryView, artifact: ProposedArtifact): Html {
  return html`${standingOf(view, artifact)}${artifact.private ? " · private, as it quotes a conversation" : ""}`;
}

function labelOf({ kind, version }: ProposedArtifact): string {
  return `${kind === "draft" ? "Version" : "Review packet"} ${version}`;
}

function listPage(library: Library, request: HonoRequest): Page {
  const [all, paging] = [filingsIn(library), pagingOf(request, PER_PAGE)];
  const rows = pageOf(all, paging).map(
    ({ latest }) =>
      html`<li><a href="/drafts/${encodeURIComponent(latest.name)}">${disclosed(library, latest.name)}</a><span class="meta">${labelOf(latest)} · ${marksOf(library, latest)}</span></li>`,
  );
  const body = html`<p class="lede">A draft is a text that you keep, with a record of what it rests on. Open one to read it, check it, or save it for Word or LaTeX.</p>
${all.length > 0 ? html`<ul class="rows">${rows}</ul>${pager(paging, all.length, "drafts")}` : html`<p>You have no drafts yet.</p>`}
<p class="meta">To file a reply, send <code>/draft</code> in its conversation. You can also <a href="/?ask=${encodeURIComponent("/draft as my-chapter\n")}">file a text of your own</a>, by pasting it below the line that is offered. Every <a href="/tables">evidence table</a> is filed here too.</p>`;
  return writingPage("/drafts", "Drafts", body);
}

async function draftPage(library: Library, request: HonoRequest<"/drafts/:name">): Promise<Page> {
  const artifact = artifactAsked(library, request);
  const all = filingsIn(library, artifact.name)[0]?.artifacts ?? [];
  const paging = pagingOf(request, PER_PAGE, "versions");
  const versions = pageOf(all, paging).map(
    (one) =>
      html`<li><a href="${draftUrl(one)}">${labelOf(one)}</a><span class="meta">${marksOf(library, one)}</span></li>`,
  );
  const words = await wordsOf(library, artifact, request).catch((error: unknown) => {
    if (!(error instanceof CarrelError && error.code === "not-allowed")) throw error;
    return html`<div class="problem">${notice(library, error.message)}</div>`;
  });
  const body = html`<p class="meta">${labelOf(artifact)} · ${marksOf(library, artifact)}</p>
${all.length > 1 ? html`<details ${paging.skip > 0 ? "open" : ""}><summary>${count(all.length, "version")}</summary><ul class="rows">${versions}</ul>${pager(paging, all.length, "versions")}</details>` : ""}
${words}`;
  return writingPage("/drafts", disclosed(library, artifact.name), body);
}

async function wordsOf(
  library: Library,
  artifact: ProposedArtifact,
  request: HonoRequest<string>,
): Promise<Html> {
  const { edited } = await draftOnMain(library, readable(library, artifact));
  const isPersonal = personalIn(library, { ...artifact, edited }, true) > 0;
  const lost = retractionNotes(library, retractionsUnder(library, artifact));
  const { pointers, cited = [] } = artifact.sources;
  const sources = [...new Set([...pointers, ...cited])].filter((pointer) => pointer !== artifact.from);
  const paging = pagingOf(request, PER_PAGE);
  const actions = html`<div class="actions"><a href="${draftUrl(artifact, "/statement")}">Statement of AI use</a>
<form method="post" action="/manuscript">${hidden({ draft: versionName(artifact) })}<button class="quiet">Check its citations</button></form></div>
${exportForm(draftUrl(artifact, "/export"), isPersonal)}`;
  return html`${artifact.kind === "draft" ? actions : ""}
${lost && html`<div class="problem">${notice(library, lost)}</div>`}
${edited === null ? "" : html`<p class="answer">Its file was edited after it was filed. This shows those edits, and an export has them. “Check its citations” reads the text as it was filed.</p>`}
<article class="words">${notice(library, edited ?? bodyOf(artifact), 2)}</article>
${sources.length > 0 ? html`<h2>What it rests on</h2><ul class="rows">${pageOf(sources, paging).map((pointer) => html`<li>${citation(library, pointer)}</li>`)}</ul>${pager(paging, sources.length, "sources")}` : ""}`;
}
