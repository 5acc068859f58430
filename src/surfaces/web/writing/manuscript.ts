import type { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { html } from "hono/html";
import { stream } from "hono/streaming";
import { z } from "zod";
import { CarrelError, messageOf } from "../../../base/core/errors.ts";
import { readJson } from "../../../base/core/hash.ts";
import { inMib, LIMITS } from "../../../base/core/limits.ts";
import { checkerIn, checkManuscript } from "../../../features/verification/manuscript/check.ts";
import { manuscriptFrom } from "../../../features/verification/manuscript/read.ts";
import type { Manuscript } from "../../../features/verification/manuscript/roles/citing-sentences.ts";
import type { Session } from "../../../kernel/operations/session.ts";
import { type Html, notice, page } from "../layout.ts";
import { reading, showing, type Workbench, writing } from "../requests.ts";

const TITLE = "Check a manuscript";
const HERE = "\u0000";
const BIBLIOGRAPHY = /\.(?:bib|bbl)$/i;

/** The workbench holds no state, so the page that tells the cost carries the text back. */
const Accepted = z.object({
  name: z.string(),
  text: z.string(),
  entries: z.array(z.object({ text: z.string(), key: z.string() })),
  keys: z.array(z.string()),
  notes: z.array(z.string()),
});

export function manuscriptPages(app: Hono, bench: Workbench): void {
  const body = html`<h1>${TITLE}</h1>
<p>Each sentence that cites is checked against the work that it cites. The file is not added to your holdings, and its text goes on the record. If a model is to check it, you are told the cost first.</p>
<form class="fields" method="post" action="/manuscript" enctype="multipart/form-data">
  <label class="main">Your text, with its .bib file if it has one <input type="file" name="files" multiple required></label>
  <button>Check</button>
</form>`;
  app.get(
    "/manuscript",
    showing(bench, () => ({ title: TITLE, place: "Holdings", body })),
  );

  const onError = (): never => {
    throw new CarrelError(
      "over-limit",
      `That is more than ${inMib(LIMITS.fileBytes)}.`,
      "Check it chapter by chapter.",
    );
  };
  app.post("/manuscript", bodyLimit({ maxSize: LIMITS.fileBytes, onError }), async (context) => {
    const form = await context.req.formData();
    const accepted = readJson(Buffer.from(String(form.get("accepted") ?? ""), "base64"), Accepted);
    const manuscript = accepted ?? (await uploaded(form));
    const frame = { title: TITLE, place: "Holdings", body: html`<h1>${TITLE}</h1>${HERE}` };
    const [above = "", below = ""] = String(await reading(bench, (library) => page(library, frame))).split(
      HERE,
    );
    context.header("content-type", "text/html; charset=utf-8");
    return stream(context, async (output) => {
      let sent: Promise<unknown> = output.write(above);
      const send = (part: Html): void => {
        sent = sent.then(async () => output.write(String(await part)));
      };
      const check = (session: Session): Promise<Html> =>
        checked(session, bench, manuscript, accepted !== null);
      const problem = (error: unknown): Html =>
        html`<div class="problem" role="alert">${notice(null, messageOf(error))}</div>`;
      send(
        await writing(bench, check, (words) => send(html`<p class="meta" role="status">${words}</p>`)).catch(
          problem,
        ),
      );
      await sent;
      await output.write(below);
    });
  });
}

async function checked(
  session: Session,
  { model }: Workbench,
  manuscript: Manuscript,
  isAccepted: boolean,
): Promise<Html> {
  const dialogue = { confirm: async () => isAccepted, accept: "press the button." };
  const { status, text } = await checkManuscript(await checkerIn(session, model, dialogue), manuscript);
  const again = html`<form method="post" action="/manuscript" enctype="multipart/form-data">
  <input type="hidden" name="accepted" value="${Buffer.from(JSON.stringify(manuscript)).toString("base64")}">
  <button>${status === "estimated" ? "Go ahead" : "Go on"}</button>
</form>`;
  return html`<div class="words">${notice(session.library, text, 2)}</div>${status === "done" ? "" : again}`;
}

async function uploaded(form: FormData): Promise<Manuscript> {
  const files = new Map<string, Buffer>();
  for (const file of form.getAll("files"))
    if (typeof file !== "string" && file.name)
      files.set(lastPart(file.name), Buffer.from(await file.arrayBuffer()));
  const texts = [...files].filter(([name]) => !BIBLIOGRAPHY.test(name));
  const [main, another] =
    texts.length > 1 ? texts.filter(([, bytes]) => bytes.includes("\\documentclass")) : texts;
  if (!main || another)
    throw new CarrelError(
      "bad-input",
      "Choose one manuscript.",
      "Its bibliography, and the files that it includes, may come with it.",
    );
  return manuscriptFrom(...main, {
    bibliographies: [...files.keys()].filter((name) => BIBLIOGRAPHY.test(name)),
    read: async (name) => files.get(lastPart(name)) ?? null,
  });
}

function lastPart(path: string): string {
  return path.replace(/^.*[/\\]/s, "");
}
