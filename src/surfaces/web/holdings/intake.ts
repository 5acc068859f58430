import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { html } from "hono/html";
import { CarrelError } from "../../../base/core/errors.ts";
import { inMib } from "../../../base/core/limits.ts";
import { withTemporaryFolder } from "../../../base/core/temporary-folder.ts";
import { count } from "../../../base/core/words.ts";
import { type Added, addArrivals } from "../../../features/holdings/add.ts";
import { entriesText, faultsText } from "../../../features/holdings/entries/added-text.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { proposalName } from "../../../kernel/library/proposal-name.ts";
import { filesWaiting, type LibraryView } from "../../../kernel/library/view.ts";
import type { Session } from "../../../kernel/operations/session.ts";
import { badges, type Html, notice } from "../layout.ts";
import { streaming, type Workbench, wantsEvents, writing } from "../requests.ts";

/** An upload is held in memory. */
const UPLOAD_BYTES = 512 * 2 ** 20;

export function intakePages(app: Hono, bench: Workbench): void {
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

export function dropZone(library: Library): Html {
  const waiting = filesWaiting(library);
  return html`<form id="drop" method="post" action="/holdings" enctype="multipart/form-data">
  <label>Drag papers here, or choose them <input type="file" name="files" multiple></label>
  <button class="quiet">Add</button>
  <p id="status" class="meta" role="status">PDF, Word, HTML, EPUB, LaTeX, JATS, Markdown and text, or a catalogue from Zotero</p>
</form>
<div id="intake">${waiting.files > 0 ? html`<p class="answer">${count(waiting.files, "file is", "files are")} waiting for you to <a href="/proposals">merge</a>.</p>` : ""}</div>`;
}
