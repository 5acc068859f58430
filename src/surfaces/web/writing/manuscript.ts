import type { Hono, HonoRequest } from "hono";
import { bodyLimit } from "hono/body-limit";
import { html } from "hono/html";
import { z } from "zod";
import { CarrelError } from "../../../base/core/errors.ts";
import { sha256 } from "../../../base/core/hash.ts";
import { inMib, LIMITS } from "../../../base/core/limits.ts";
import { checkerIn, checkManuscript } from "../../../features/verification/manuscript/check.ts";
import { draftManuscript, manuscriptFrom } from "../../../features/verification/manuscript/read.ts";
import { reportText } from "../../../features/verification/manuscript/report.ts";
import { disclosed } from "../../../kernel/disclosure/disclose.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { download } from "../download.ts";
import { type Html, notice, type Page, timeOf } from "../layout.ts";
import { pageOf, pager, pagingOf } from "../paging.ts";
import { blaming, formOf, Mistake, reading, showing, type Workbench } from "../requests.ts";
import { hidden, writingPage } from "./frame.ts";
import { type Checked, type Given, keepCheck, keptCheck, keptChecks } from "./kept-checks.ts";
import { isWithinQuote, quoteOf } from "./quote.ts";
import { reportOf } from "./report.ts";
import { Runs } from "./runs.ts";

const BIBLIOGRAPHY = /\.(?:bib|bbl)$/i;
const PER_PAGE = 10;
const STANDINGS = { estimated: "waits for your yes", stopped: "stopped early", done: "checked" };

type Checks = Runs<Given, Checked>;

export function manuscriptPages(app: Hono, bench: Workbench): void {
  const runs: Checks = new Runs(app, bench, "/manuscript");
  const check = (id: string, given: Given, quote: string): void =>
    runs.start(id, given, async (session) => {
      let cost = "";
      const checker = await checkerIn(session, bench.model, {
        accept: "",
        async confirm(words, estimate) {
          cost = words;
          return isWithinQuote(estimate, quote);
        },
      });
      const report = await checkManuscript(checker, given.manuscript);
      // An estimate must not take the place of a report.
      if (report.status !== "estimated" || !(await keptCheck(session.library, id)))
        await keepCheck(session.library, id, given, { report, cost });
      return { report, cost };
    });

  app.get(
    "/manuscript",
    showing(bench, (library, request) => formPage(library, request, runs)),
  );
  app.get(
    "/manuscript/:id",
    showing<"/manuscript/:id">(bench, (library, request) => checkPage(library, request, runs)),
  );

  const onError = (): never => {
    throw new Mistake("files", `That is more than ${inMib(LIMITS.fileBytes)}. Check it chapter by chapter.`);
  };
  app.post("/manuscript", bodyLimit({ maxSize: LIMITS.fileBytes, onError }), async (context) => {
    const given = await givenIn(await context.req.formData(), bench);
    const id = sha256(JSON.stringify(given)).slice(0, 16);
    check(id, given, "");
    return context.redirect(runs.urlOf(id), 303);
  });

  app.post("/manuscript/:id", async (context) => {
    const { quote } = await formOf(context.req, z.object({ quote: z.string() }));
    const id = context.req.param("id");
    check(id, (await reading(bench, (library) => checkAt(library, runs, id))).given, quote);
    return context.redirect(runs.urlOf(id), 303);
  });

  app.get("/manuscript/:id/report", (context) =>
    reading(bench, async (library) => {
      const { given, checked } = await checkAt(library, runs, context.req.param("id"));
      const [name, report] = [given.manuscript.name, checked?.report];
      if (!report || report.status === "estimated")
        throw new CarrelError("not-found", "There is no report yet.", "Let the check end first.");
      const file = disclosed(library, `${name.replace(/\.\w+$/, "")}-report.md`);
      return download(context, file, `${disclosed(library, reportText(library, report))}\n`);
    }),
  );
}

/** What this process did comes before what was kept. Only a kept one has a `time`. */
async function checkAt(
  library: Library,
  runs: Checks,
  id: string,
): Promise<{ given: Given; checked: Checked | null; time: string | undefined }> {
  const kept = runs.get(id) ? null : await keptCheck(library, id);
  const given = runs.get(id)?.asked ?? kept?.given;
  if (!given)
    throw new CarrelError(
      "not-found",
      "This copy of the library has no report on that manuscript.",
      "Give it again, under Writing. What was checked is not paid for twice.",
    );
  if (given.draft) draftManuscript(library, given.draft);
  return { given, checked: kept?.checked ?? runs.resultOf(id), time: kept?.time };
}

function isStillHeld(library: Library, draft: string): boolean {
  try {
    return Boolean(draftManuscript(library, draft));
  } catch (error) {
    if (error instanceof CarrelError) return false;
    throw error;
  }
}

async function formPage(library: Library, request: HonoRequest, runs: Checks): Promise<Page> {
  const recent = runs.all().map(([id, { asked, end }]) => ({
    id,
    name: asked.manuscript.name,
    draft: asked.draft,
    standing: !end ? "being checked" : "result" in end ? STANDINGS[end.result.report.status] : "failed",
  }));
  const earlier = (await keptChecks(library))
    .filter(({ id }) => !runs.get(id))
    .map((one) => ({ ...one, standing: html`${STANDINGS[one.status]} · ${timeOf(one.time, "day")}` }));
  const all = [...recent, ...earlier].filter(({ draft }) => !draft || isStillHeld(library, draft));
  const paging = pagingOf(request, PER_PAGE);
  const rows = pageOf(all, paging).map(
    ({ id, name, standing }) =>
      html`<li><a href="${runs.urlOf(id)}">${disclosed(library, name)}</a><span class="meta">${standing}</span></li>`,
  );
  const body = html`<p class="lede">Each sentence that cites is checked against the work that it cites. If a model is to do it, you are told the cost first.</p>
<form class="sheet" method="post" action="/manuscript" enctype="multipart/form-data">
  <label>Your file <span class="meta">Word, PDF, LaTeX, Markdown or text, with its .bib file if it has one</span>
    <input type="file" name="files" multiple></label>
  <label>Or paste the text <span class="meta">With its list of references, if it has one</span>
    <textarea name="text" rows="8"></textarea></label>
  <p class="meta">It is not added to your holdings. Its text goes on the record, where all who can read this library can read it.</p>
  <button>Check</button>
</form>
${all.length > 0 ? html`<h2>Recent checks</h2><ul class="rows">${rows}</ul>${pager(paging, all.length, "checks")}` : ""}`;
  return writingPage("/manuscript", "Check a manuscript", body);
}

async function checkPage(
  library: Library,
  request: HonoRequest<"/manuscript/:id">,
  runs: Checks,
): Promise<Page> {
  const id = request.param("id");
  const { given, checked: result, time } = await checkAt(library, runs, id);
  const [title, url] = [disclosed(library, `Check of ${given.manuscript.name}`), runs.urlOf(id)];
  const ask = (quote: string, words: string, above: Html | "" = ""): Html =>
    html`<form class="${above ? "answer" : "actions"}" method="post" action="${url}">${above}${hidden({ quote })}<button>${words}</button></form>`;
  const shown = (body: Html): Page => writingPage("/manuscript", title, body);
  if (!result) return shown(html`${runs.standing(library, id)}${runs.get(id)?.end && ask("", "Try again")}`);
  const { report, cost } = result;
  if (report.status === "estimated")
    return shown(
      ask(quoteOf(report.estimate), "Go ahead", notice(library, `${cost} Nothing has been spent.`)),
    );
  const dated =
    time &&
    html`<p>This report was made on ${timeOf(time, "day")}, from your holdings as they then were.</p>`;
  const again = dated ? ask("", "Check it again", dated) : "";
  const actions = html`${report.status === "stopped" ? ask(quoteOf(report.estimate), "Go on") : again}<p class="actions"><a href="${url}/report" download>Save the report</a></p>`;
  return shown(reportOf(library, disclosed(library, report), request, actions));
}

async function givenIn(form: FormData, bench: Workbench): Promise<Given> {
  const [draft, text] = ["draft", "text"].map((field) => String(form.get(field) ?? "").trim());
  if (draft) return { draft, manuscript: await reading(bench, (library) => draftManuscript(library, draft)) };
  const files = new Map<string, Buffer>();
  for (const file of form.getAll("files"))
    if (typeof file !== "string" && file.name)
      files.set(lastPart(file.name), Buffer.from(await file.arrayBuffer()));
  const texts = [...files].filter(([name]) => !BIBLIOGRAPHY.test(name));
  if (text && texts.length > 0) throw new Mistake("text", "You chose a file too. Check one at a time.");
  if (text) texts.push(["pasted-text.md", Buffer.from(text)]);
  const [main, another] =
    texts.length > 1 ? texts.filter(([, bytes]) => bytes.includes("\\documentclass")) : texts;
  if (!main || another)
    throw new Mistake(
      "files",
      "Choose one manuscript, or paste its text. Its bibliography, and the files that it includes, may come with it.",
    );
  const beside = {
    bibliographies: [...files.keys()].filter((name) => BIBLIOGRAPHY.test(name)),
    read: async (name: string) => files.get(lastPart(name)) ?? null,
  };
  return { manuscript: await blaming(text ? "text" : "files", () => manuscriptFrom(...main, beside)) };
}

function lastPart(path: string): string {
  return path.replace(/^.*[/\\]/s, "");
}
