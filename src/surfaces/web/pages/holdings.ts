import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Hono, HonoRequest } from "hono";
import { bodyLimit } from "hono/body-limit";
import { html } from "hono/html";
import { CarrelError } from "../../../base/core/errors.ts";
import { inMib } from "../../../base/core/limits.ts";
import { pointerTo } from "../../../base/core/pointer.ts";
import { withTemporaryFolder } from "../../../base/core/temporary-folder.ts";
import { count } from "../../../base/core/words.ts";
import { type Added, addArrivals } from "../../../features/holdings/add.ts";
import { snippetOf } from "../../../features/search/hits.ts";
import { disclosed } from "../../../kernel/disclosure/disclose.ts";
import { describeRetraction, retractedWorks } from "../../../kernel/disclosure/retracted.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { titleOf, type Work } from "../../../kernel/library/manifest.ts";
import { filesWaiting } from "../../../kernel/library/view.ts";
import type { Session } from "../../../kernel/operations/session.ts";
import { retractedNamed, retractedText } from "../../../kernel/search/retracted-works.ts";
import { Search } from "../../../kernel/search/search.ts";
import { badges, type Html, notice, type Page, passageUrl, quotation } from "../layout.ts";
import { showing, streaming, type Workbench, wantsEvents, writing } from "../requests.ts";

const WORKS_A_PAGE = 100;
const HITS = 20;
/** An upload is held in memory. */
const UPLOAD_BYTES = 512 * 2 ** 20;

export function holdingsPages(app: Hono, bench: Workbench): void {
  app.get("/holdings", showing(bench, holdingsPage));

  const onError = (): never => {
    throw new CarrelError(
      "over-limit",
      `That is more than ${inMib(UPLOAD_BYTES)} at once.`,
      "Drop fewer files, or use `carrel add`.",
    );
  };
  app.post("/holdings", bodyLimit({ maxSize: UPLOAD_BYTES, onError }), async (context) => {
    const files = (await context.req.formData())
      .getAll("files")
      .filter((file) => typeof file !== "string")
      .filter(({ name }) => name);
    if (files.length === 0)
      throw new CarrelError("bad-input", "No file was chosen.", "Choose some, or drag them onto the page.");
    const addAndShow = async (session: Session): Promise<Html> =>
      html`${intake(await upload(session, files, bench))}${badges(session.library)}`;
    if (wantsEvents(context))
      return streaming(context, async (send, progress) =>
        send("added", await writing(bench, addAndShow, progress)),
      );
    const { proposal } = await writing(bench, (session) => upload(session, files, bench));
    return context.redirect(proposal ? `/proposals/${proposal}` : "/holdings", 303);
  });
}

/** A file's name is never a path here: it is stored under a number. */
function upload(session: Session, files: File[], { model }: Workbench): Promise<Added> {
  return withTemporaryFolder("carrel-upload-", async (folder) => {
    const arrivals: { name: string; path: string }[] = [];
    for (const [place, file] of files.entries()) {
      const path = join(folder, String(place));
      await writeFile(path, Buffer.from(await file.arrayBuffer()));
      arrivals.push({ name: file.name.replace(/^.*[/\\]/s, "") || "upload", path });
    }
    return addArrivals(session, arrivals, { model });
  });
}

function intake({ files, proposal }: Added): Html {
  const rows = files.map(
    ({ name, outcome, title, reason }) =>
      html`<li><span>${name}</span> <span class="meta">${outcome}: ${reason ?? title ?? "held already"}</span></li>`,
  );
  const next = proposal
    ? html`They can be searched once you merge them. <a href="/proposals/${proposal}">Review proposal ${proposal}</a>`
    : "Nothing new was proposed.";
  return html`<div id="intake"><ul class="rows">${rows}</ul><p class="answer">${next}</p></div>`;
}

function holdingsPage(library: Library, request: HonoRequest): Page {
  const query = request.query("q")?.trim() ?? "";
  const waiting = filesWaiting(library);
  const body = html`<h1>Holdings</h1>
<form id="drop" method="post" action="/holdings" enctype="multipart/form-data">
  <label>Drag papers here, or choose them <input type="file" name="files" multiple></label>
  <button class="quiet">Add</button>
  <p id="status" class="meta" role="status">PDF, Word, HTML, EPUB, LaTeX, JATS, Markdown and text</p>
</form>
<div id="intake">${waiting.files > 0 ? html`<p class="answer">${count(waiting.files, "file is", "files are")} waiting for you to <a href="/proposals">merge</a>.</p>` : ""}</div>
<form class="inline" role="search" action="/holdings">
  <input type="search" name="q" value="${query}" aria-label="Search the holdings" placeholder="Search the holdings"><button class="quiet">Search</button>
</form>
${query ? hits(library, query) : shelves(library, Number(request.query("from")) || 0)}`;
  return { title: "Holdings", place: "Holdings", body };
}

function hits(library: Library, query: string): Html {
  const found = new Search(library).find(query, "store", HITS);
  const quoted = found.map((hit) => quotation(library, hit.pointer, snippetOf(library, query, hit)));
  const retracted = retractedText(retractedNamed(library, query));
  const none = retracted ? "No passage was found" : "Nothing was found";
  return html`${retracted && html`<div class="notes">${notice(library, retracted)}</div>`}<h2>${found.length > 0 ? "Passages" : none}</h2>${quoted}<p><a href="/holdings">All the holdings</a></p>`;
}

function shelves(library: Library, from: number): Html {
  const { main } = library;
  const works = main.works().sort((a, b) => a.title.localeCompare(b.title));
  const row = (work: Work, mark?: string): Html => {
    const copy = main.copiesInForce(work.id).at(-1);
    const authors = work.authors.length > 3 ? `${work.authors[0]} et al.` : work.authors.join("; ");
    const title = copy
      ? html`<a href="${passageUrl(pointerTo("doc", copy.id))}">${titleOf(work)}</a>`
      : html`<span>${titleOf(work)}</span>`;
    return html`<li>${title} <span class="meta">${[authors, work.year, work.species, mark].filter(Boolean).join(" · ")}</span></li>`;
  };
  const quarantined = main
    .quarantined()
    .map(({ name, reason }) => html`<li><span>${name}</span> <span class="meta">${reason}</span></li>`);
  const retracted = retractedWorks(main).map((one) =>
    row(one.work, disclosed(library, describeRetraction(one))),
  );
  const next = from + WORKS_A_PAGE;
  return html`<h2>${count(works.length, "work")}</h2><ul class="rows">${works.slice(from, next).map((work) => row(work))}</ul>
${next < works.length ? html`<p><a href="/holdings?from=${next}">More</a></p>` : ""}
${retracted.length > 0 ? html`<h2>No longer evidence</h2><ul class="rows">${retracted}</ul>` : ""}
${quarantined.length > 0 ? html`<h2>In quarantine</h2><ul class="rows">${quarantined}</ul>` : ""}`;
}
