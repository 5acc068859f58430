import type { Hono, HonoRequest } from "hono";
import { html, raw } from "hono/html";
import { markdownHtml } from "../../../base/core/markdown-html.ts";
import { count } from "../../../base/core/words.ts";
import { inGroups, proposedBlob, proposedFile } from "../../../features/review/listing.ts";
import { disclosed } from "../../../kernel/disclosure/disclose.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { explained } from "../../../kernel/proposals/display/holdings-text.ts";
import { taggingsIn } from "../../../kernel/proposals/display/tagging-text.ts";
import type { Reread } from "../../../kernel/record/events/proposals.ts";
import type { Item, Proposal } from "../../../kernel/record/rows.ts";
import { type Html, notice, type Page, workUrl } from "../layout.ts";
import { pageOf, pager, pagingOf } from "../paging.ts";
import { reading, showing, type Workbench } from "../requests.ts";

const LISTED = 50;
const PARAGRAPHS_SHOWN = 150;

export function proposedFilePages(app: Hono, bench: Workbench): void {
  app.get("/proposed/:key", showing(bench, textPage));

  app.get("/proposed/:key/original", async (context) => {
    const { item, content } = await reading(bench, (library) =>
      proposedFile(library, context.req.param("key"), "original"),
    );
    // A web page would run as one of ours, so only a PDF is shown, and all else is saved.
    const isPdf = content.subarray(0, 1024).includes("%PDF-");
    const name = encodeURIComponent(item.holding?.name ?? "original").replace(/['()*]/g, "_");
    return context.body(new Uint8Array(content), 200, {
      "content-type": isPdf ? "application/pdf" : "application/octet-stream",
      "content-disposition": `${isPdf ? "inline" : "attachment"}; filename*=UTF-8''${name}`,
    });
  });
}

async function textPage(library: Library, request: HonoRequest<"/proposed/:key">): Promise<Page> {
  const { item, content } = await proposedFile(library, request.param("key"), "text");
  const title = disclosed(library, nameOf(item));
  const paragraphs = content
    .toString()
    .replace(/^---\n.*?\n---\n/s, "")
    .replace(/^<!-- page (\d+) -->$/gm, "\n*— page $1 of the file —*\n")
    .trim()
    .split(/\n{2,}/);
  const paging = pagingOf(request, PARAGRAPHS_SHOWN);
  const rest = paragraphs.length > PARAGRAPHS_SHOWN ? pager(paging, paragraphs.length, "paragraphs") : "";
  const body = html`<h1>${title}</h1>
<p class="onward"><span>Only proposed: this text is not in your library yet.</span><a href="/proposals/${item.proposal}">Back to the proposal</a>${original(item)}</p>
${rest}<div class="words source">${raw(markdownHtml(pageOf(paragraphs, paging).join("\n\n"), { headingLevel: 2 }))}</div>${rest}`;
  return { title, body };
}

/** What a proposal does to the holdings: the counts, which lead into one long list, and a page of that. */
export function holdingsList(
  library: Library,
  proposal: Proposal,
  items: Item[],
  request: HonoRequest,
): Html {
  const [rows, paging] = [inGroups(items), pagingOf(request, LISTED)];
  const groups = new Map<string, { first: number; size: number }>();
  for (const [place, { group }] of rows.entries())
    groups.set(group, { first: groups.get(group)?.first ?? place, size: (groups.get(group)?.size ?? 0) + 1 });
  const shown = pageOf(rows, paging);
  const sections = [...groups].flatMap(([group, { size }]) => {
    const own = shown.filter((row) => row.group === group);
    return own.length === 0
      ? []
      : html`<h2>${group} <span class="meta">${own.length} of ${size.toLocaleString("en")}</span></h2><ul class="proposed">${own.map(({ item }) => row(library, item))}</ul>`;
  });
  const jumps = [...groups].map(
    ([group, { first, size }]) =>
      html`<a href="${paging.urlFrom(first)}">${group}: ${size.toLocaleString("en")}</a>`,
  );
  const rest = pager(paging, rows.length, "items");
  const isLong = rows.length > LISTED;
  return html`${isLong ? html`<nav class="tabs" aria-label="What it holds">${jumps}</nav>` : ""}
${offeredTags(library, proposal, items)}${rest}${sections}${isLong ? rest : ""}`;
}

function offeredTags(library: Library, { number, status }: Proposal, items: Item[]): Html[] {
  if (status !== "open" || library.forge) return [];
  return taggingsIn(items.flatMap(({ mending }) => mending ?? []))
    .filter(({ offered }) => offered)
    .map(
      ({ tag, titles }) =>
        html`<form class="inline" method="post" action="/proposals/${number}/untag"><input type="hidden" name="tag" value="${tag}"><span>“${disclosed(library, tag)}” is the name of a folder that ${count(titles.length, "work")} came in, and is offered as a tag.</span><button class="quiet">Leave this tag out</button></form>`,
    );
}

function nameOf({ holding, mending }: Item): string {
  return holding?.title ?? holding?.name ?? mending?.reread?.title ?? mending?.summary ?? "";
}

function original(item: Item): Html | "" {
  return item.status === "waiting" && proposedBlob(item, "original")
    ? html`<a href="/proposed/${item.key}/original" target="_blank">The original</a>`
    : "";
}

function row(library: Library, item: Item): Html {
  const { holding, mending, key, status } = item;
  const work = library.main.manifest.works.get(holding?.work ?? mending?.subject ?? "");
  const readable = status === "waiting" && proposedBlob(item, "text");
  const url = readable ? `/proposed/${key}` : work && workUrl(work.id);
  const name = disclosed(library, nameOf(item));
  const flags = (holding?.flags ?? mending?.reread?.flags ?? []).map((flag) => `- ${explained(flag)}`);
  const marks = [holding?.reason ?? [], mending?.entry?.marks ?? []].flat();
  const file = holding?.title ? html`<span>${disclosed(library, holding.name)}</span>` : "";
  return html`<li>${url ? html`<a href="${url}">${name}</a>` : name}
${holding ? html`<p class="onward">${file}${original(item)}</p>` : ""}
${marks.map((mark) => html`<p class="meta">${disclosed(library, mark)}</p>`)}
${flags.length > 0 ? html`<div class="notes">${notice(library, flags.join("\n"))}</div>` : ""}
${mending?.reread && changesIn(library, mending.reread)}</li>`;
}

function changesIn(library: Library, reread: Reread): Html {
  const { changed, numbers, changes, edges, drafts, titleNow } = disclosed(library, reread);
  const quoting = [
    ...edges.map(({ seq }) => `edge ${seq}`),
    ...drafts.map(({ kind, name, version }) => `the ${kind} “${name}”, version ${version}`),
  ];
  const pairs = changes.map(
    ({ was, now }) =>
      html`<li>${was && html`<p><b>${now ? "Was" : "Gone"}:</b> ${was}</p>`}${now && html`<p><b>${was ? "Now" : "New"}:</b> ${now}</p>`}</li>`,
  );
  return html`${titleNow && html`<p class="meta">Its title now reads “${titleNow}”. You can correct it on the work's page.</p>`}
${quoting.length > 0 ? html`<p class="meta">These quoted a changed sentence, and keep the old words: ${quoting.join("; ")}.</p>` : ""}
${
  changed === 0
    ? html`<p class="meta">No sentence changed.</p>`
    : html`<details class="notes" ${numbers > 0 ? "open" : ""}><summary>${changes.length} of ${count(changed, "changed sentence")}; ${numbers} changed in a number</summary><ul>${pairs}</ul>${changes.length < changed ? html`<p>The title leads to the whole new text.</p>` : ""}</details>`
}`;
}
