import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { html } from "hono/html";
import { z } from "zod";
import { inMib, LIMITS } from "../../../base/core/limits.ts";
import { withTemporaryFolder } from "../../../base/core/temporary-folder.ts";
import { count, series } from "../../../base/core/words.ts";
import type { ProposedArtifact } from "../../../features/drafts/record.ts";
import { styleNamed } from "../../../features/history/export/style.ts";
import { type Html, page } from "../layout.ts";
import { blaming, formOf, Mistake, reading, type Workbench } from "../requests.ts";
import { artifactAsked, versionName } from "./drafts.ts";
import { FORMATS, STYLED } from "./export-form.ts";
import { performNamed, writingPage } from "./frame.ts";

const Asked = z.object({
  format: z.enum(Object.keys(FORMATS) as (keyof typeof FORMATS)[]),
  style: z.string().default(""),
  csl: z.union([z.instanceof(File), z.string()]).optional(),
  personal: z.string().optional(),
});
type Asked = z.infer<typeof Asked>;

interface Exported {
  name: string;
  bytes: Uint8Array;
  /** The files that were zipped together, if there were several. */
  zipped: string[];
  warnings: string[];
}

export function exportPages(app: Hono, bench: Workbench): void {
  const onError = (): never => {
    throw new Mistake(
      "csl",
      `That is too large to be a style: the limit is ${inMib(LIMITS.styleBytes)}. Choose a .csl file.`,
    );
  };
  app.post("/drafts/:name/export", bodyLimit({ maxSize: LIMITS.styleBytes, onError }), async (context) => {
    const asked = await formOf(context.req, Asked);
    const draft = await reading(bench, (library) => artifactAsked(library, context.req));
    const shown = writingPage("/drafts", "Your download", offer(await exported(bench, draft, asked)));
    return reading(bench, (library) => context.html(page(library, shown)));
  });
}

async function exported(bench: Workbench, draft: ProposedArtifact, asked: Asked): Promise<Exported> {
  const { format, personal } = asked;
  const { style, read } = await styleIn(asked);
  const stem = `${draft.name}-v${draft.version}`;
  const output = `${stem}.${FORMATS[format].ending}`;
  const warnings: string[] = [];
  return withTemporaryFolder("carrel-export-", async (cwd) => {
    const call = { cwd, read, warn: (words: string) => void warnings.push(words) };
    const name = versionName(draft);
    await (format === "bibtex"
      ? performNamed(bench, "export bibtex", { draft: name, output }, call)
      : performNamed(
          bench,
          "export",
          { conversation: name, format, style, output, personal: Boolean(personal) },
          call,
        ));
    const files: Record<string, Buffer> = {};
    for (const file of await readdir(cwd)) files[file] = await readFile(join(cwd, file));
    const [only, zipped] = [files[output], Object.keys(files)];
    if (only && zipped.length === 1) return { name: output, bytes: only, zipped: [], warnings };
    return { name: `${stem}.zip`, bytes: (await import("fflate")).zipSync(files), zipped, warnings };
  });
}

/** A style is one of Carrel's own, or the file that she sent. It is never a path on this machine. */
async function styleIn({ format, style, csl }: Asked): Promise<{ style?: string; read(): Promise<Buffer> }> {
  const file = style === "own" && csl instanceof File && /\.csl$/i.test(csl.name) ? csl : null;
  const read = async (): Promise<Buffer> => Buffer.from((await file?.arrayBuffer()) ?? new ArrayBuffer(0));
  if (!style || !STYLED.includes(format)) return { read };
  if (style === "own" && !file)
    throw new Mistake(
      "csl",
      "Choose a file that ends in .csl. The Zotero style repository has most journals'.",
    );
  const name = file?.name.replace(/[^\w.-]+/g, "-") ?? style;
  await blaming(file ? "csl" : "style", () => styleNamed(name, read));
  return { style: name, read };
}

/** A warning is plain text, but for the backticks round what it quotes. */
function withCode(words: string): (Html | string)[] {
  return words.split(/`([^`]+)`/).map((part, at) => (at % 2 === 1 ? html`<code>${part}</code>` : part));
}

/** The file travels in the page, so that its warnings stay before her when it is saved. */
function offer({ name, bytes, zipped, warnings }: Exported): Html {
  const told =
    warnings.length > 0
      ? html`<p><b>${count(warnings.length, "warning")} to read before you send it:</b></p><ul>${warnings.map((words) => html`<li>${withCode(words)}</li>`)}</ul>`
      : html`<p>There are no warnings.</p>`;
  return html`<div id="exported"><div class="${warnings.length > 0 ? "problem" : "answer"}" tabindex="-1" data-arrives>
<p><a download="${name}" data-bytes="${Buffer.from(bytes).toString("base64")}">${name}</a> goes to your downloads.${zipped.length > 0 ? ` It holds ${series(zipped)}, which must stay together.` : ""}</p>${told}</div></div>`;
}
