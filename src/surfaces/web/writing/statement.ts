import type { Hono, HonoRequest } from "hono";
import { html } from "hono/html";
import { limitsText, passageText, type Summarised, usesText } from "../../../features/statement/text.ts";
import type { Performed } from "../../../kernel/operations/perform.ts";
import { download } from "../download.ts";
import { notice } from "../layout.ts";
import { pageOf, pager, pagingOf } from "../paging.ts";
import { reading, showing, type Workbench } from "../requests.ts";
import { artifactAsked, draftUrl, versionName } from "./drafts.ts";
import { performNamed, writingPage } from "./frame.ts";

const PER_PAGE = 100;

export function statementPages(app: Hono, bench: Workbench): void {
  const stated = async (request: HonoRequest<string>): Promise<Performed & { value: Summarised }> => {
    const draft = await reading(bench, (library) => versionName(artifactAsked(library, request)));
    const performed = await performNamed(bench, "statement", { draft });
    return { ...performed, value: performed.value as Summarised };
  };

  app.get(
    "/drafts/:name/statement",
    showing(bench, async (library, request) => {
      const [draft, paging] = [artifactAsked(library, request), pagingOf(request, PER_PAGE)];
      const { value: statement } = await stated(request);
      const { summary, passages } = statement;
      const body = html`<p class="meta">For <a href="${draftUrl(draft)}">${statement.draft.name}, version ${draft.version}</a>. It is written from the record, and no model takes part.</p>
<h2>For the journal's form</h2>
<blockquote id="summary">${summary}</blockquote>
<p class="meta">It does not say that you reviewed the text or answer for it. Add those words yourself if they are true.</p>
<div class="actions"><a href="${draftUrl(draft, "/statement.md")}" download>Save the whole statement</a><button class="quiet" data-copies="summary" aria-live="polite">Copy this paragraph</button></div>
<div class="words">${notice(null, usesText(statement), 2)}
<h2>Passages, and their checks against sources</h2>${notice(null, pageOf(passages, paging).map(passageText).join("\n"))}
${pager(paging, passages.length, "passages")}${notice(null, limitsText(statement), 2)}</div>
<p class="meta">The saved statement also tells a reviewer how to verify the record. A copy of the record holds every conversation, withheld turns and personal matters included, so give it only to someone who may read them all.</p>`;
      return writingPage("/drafts", "Statement of AI use", body);
    }),
  );

  app.get("/drafts/:name/statement.md", async (context) => {
    const { value, text } = await stated(context.req);
    return download(context, `${value.draft.name}-v${value.draft.version}-statement.md`, `${text}\n`);
  });
}
