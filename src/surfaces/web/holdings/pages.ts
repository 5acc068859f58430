import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Hono, HonoRequest } from "hono";
import { bodyLimit } from "hono/body-limit";
import { html } from "hono/html";
import { CarrelError } from "../../../base/core/errors.ts";
import { inMib } from "../../../base/core/limits.ts";
import { withTemporaryFolder } from "../../../base/core/temporary-folder.ts";
import { count } from "../../../base/core/words.ts";
import { type Added, addArrivals } from "../../../features/holdings/add.ts";
import { entriesText, faultsText } from "../../../features/holdings/entries/added-text.ts";
import { snippetOf } from "../../../features/search/hits.ts";
import { searchOf } from "../../../features/search/in-works.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { proposalName } from "../../../kernel/library/proposal-name.ts";
import { filesWaiting, type LibraryView } from "../../../kernel/library/view.ts";
import type { Session } from "../../../kernel/operations/session.ts";
import { retractedNamed, retractedText } from "../../../kernel/search/retracted-works.ts";
import { badges, type Html, notice, type Page, quotation } from "../layout.ts";
import { showing, streaming, type Workbench, wantsEvents, writing } from "../requests.ts";
import { shelves } from "./shelves.ts";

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
      html`${intake(session.library, await upload(session, files, bench))}${badges(session.library)}`;
    if (wantsEvents(context))
      return streaming(context, async (send, progress) =>
        send("added", await writing(bench, addAndShow, progress)),
      );
    const { proposal, catalogues = [] } = await writing(bench, (session) => upload(session, files, bench));
    const faults = faultsText(catalogues);
    if (faults) throw new CarrelError("bad-input", faults, proposal ? "The rest wait under Proposals." : "");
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

function intake(view: LibraryView, added: Added): Html {
  const { files, proposal } = added;
  const entries = entriesText(added);
  const rows = files.map(
    ({ name, outcome, title, reason }) =>
      html`<li><span>${name}</span> <span class="meta">${outcome}: ${reason ?? title ?? "held already"}</span></li>`,
  );
  const next = proposal
    ? html`They can be searched once you merge them. <a href="/proposals/${proposal}">Review ${proposalName(view, proposal)}</a>`
    : "Nothing new was proposed.";
  return html`<div id="intake"><ul class="rows">${rows}</ul>${entries && notice(view, entries)}<p class="answer">${next}</p></div>`;
}

async function holdingsPage(library: Library, request: HonoRequest): Promise<Page> {
  const query = request.query("q")?.trim() ?? "";
  const waiting = filesWaiting(library);
  const body = html`<h1>Holdings</h1>
<form id="drop" method="post" action="/holdings" enctype="multipart/form-data">
  <label>Drag papers here, or choose them <input type="file" name="files" multiple></label>
  <button class="quiet">Add</button>
  <p id="status" class="meta" role="status">PDF, Word, HTML, EPUB, LaTeX, JATS, Markdown and text, or a catalogue from Zotero</p>
</form>
<div id="intake">${waiting.files > 0 ? html`<p class="answer">${count(waiting.files, "file is", "files are")} waiting for you to <a href="/proposals">merge</a>.</p>` : ""}</div>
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
