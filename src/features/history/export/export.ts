import { basename, extname, resolve } from "node:path";
import { CarrelError } from "../../../base/core/errors.ts";
import { code } from "../../../base/core/markdown-text.ts";
import { count, hyphenated, series } from "../../../base/core/words.ts";
import { within } from "../../../kernel/disclosure/personal-turns.ts";
import type { Cited } from "../../../kernel/library/catalogue.ts";
import type { Library } from "../../../kernel/library/library.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import type { Contexts } from "../../../kernel/operations/operation.ts";
import { deliver } from "../../../kernel/operations/output-file.ts";
import { conversationNamed } from "../../conversation/local-turn.ts";
import { draftOnMain } from "../../drafts/on-main.ts";
import type { ProposedArtifact } from "../../drafts/record.ts";
import { draftCalled } from "../../drafts/slash-commands.ts";
import { printable, stemOf } from "./export-conversation.ts";
import { type Companion, writeTogether } from "./files.ts";
import { transcriptHtml } from "./html.ts";
import { transcriptMarkdown } from "./markdown.ts";
import type { Paper, Warn } from "./paper/paper.ts";
import { styleNamed } from "./style.ts";
import { type Transcript, transcriptOf } from "./transcript.ts";

const EXTENSIONS = { markdown: "md", html: "html", docx: "docx", latex: "tex", pandoc: "md" };
type Format = keyof typeof EXTENSIONS;
const IMPLIED: Record<string, Format> = { ".htm": "html", ".html": "html", ".docx": "docx", ".tex": "latex" };

/** What she wrote about a work, and where its file lies, is not for a journal. */
const UNCITED_FIELDS = ["abstract", "annote", "keyword", "note", "custom"];

export interface ExportRequest {
  /** A conversation's id, or a draft's name. */
  conversation: string;
  format?: Format | undefined;
  style?: string | undefined;
  output?: string | undefined;
  personal: boolean;
}

interface Subject {
  named: { conversation: string } | { draft: string; version: number };
  stem: string;
  personal: number;
  transcript(): Promise<Transcript>;
  paper(): Promise<Paper>;
}

type Call = Contexts["library"];

export async function exportFile(
  call: Call,
  request: ExportRequest,
): Promise<{ value: unknown; text: string | Buffer }> {
  const format = request.format ?? IMPLIED[extname(request.output ?? "").toLowerCase()] ?? "markdown";
  const warnings = new Set<string>();
  const warn: Warn = (message) => void warnings.add(message);
  const subject = await subjectOf(call.library, request, warn);
  const name = `${subject.stem}.${EXTENSIONS[format]}`;
  const needsFile =
    format === "docx" || format === "latex" || (format === "pandoc" && request.style !== undefined);
  if (needsFile && request.output === "-")
    throw new CarrelError(
      "usage",
      "That export is not one text, so it cannot be printed.",
      "Name a file with --output.",
    );
  const output = request.output ?? name;
  const { content, companions } = await made(call, subject, { ...request, format, output }, warn);
  const { named, personal } = subject;
  const text = typeof content === "string" ? printable(content) : "";
  const files = needsFile ? await writeTogether(call.cwd, output, text || content, companions) : null;
  const paths = files?.map((file) => resolve(call.cwd, file)) ?? [];
  const result = files
    ? {
        value: { file: paths[0], beside: paths.slice(1), warnings: [...warnings] },
        text: `Wrote ${series(files.map(code))}.`,
      }
    : await deliver(call, request.output, {
        content: text,
        value: { ...named, format, name, text, personal },
      });
  for (const message of warnings) call.warn(message);
  return result;
}

async function made(
  call: Call,
  subject: Subject,
  request: ExportRequest & { format: Format; output: string },
  warn: Warn,
): Promise<{ content: string | Buffer; companions: Companion[] }> {
  const { format, output } = request;
  if (format === "markdown" || format === "html") {
    if (request.style !== undefined)
      throw new CarrelError(
        "usage",
        `--style does not apply to ${format}.`,
        "Add --format docx, latex or pandoc.",
      );
    const write = format === "html" ? transcriptHtml : transcriptMarkdown;
    return { content: write(await subject.transcript()), companions: [] };
  }
  const style = request.style === undefined ? null : await styleNamed(request.style, call.read);
  const whole = await subject.paper();
  const paper = { ...whole, works: whole.works.map(forReaders) };
  if (format === "docx") {
    const { wordOf } = await import("./word/word.ts");
    return {
      content: await wordOf(paper, style ?? (await styleNamed("apa", call.read)), warn),
      companions: [],
    };
  }
  if (format === "pandoc") {
    const { pandocOf } = await import("./pandoc.ts");
    return {
      content: pandocOf(paper, style),
      companions: style ? [{ name: style.file, content: style.xml }] : [],
    };
  }
  const { latexOf } = await import("./latex/latex.ts");
  // BibTeX takes no space, comma or sign of TeX's in a file's name.
  const stem =
    basename(output, extname(output))
      .replace(/[^\w-]+/g, "-")
      .replace(/^-+|-+$/g, "") || "references";
  const { tex, bib } = await latexOf(paper, style, stem, warn);
  return { content: tex, companions: bib ? [{ name: `${stem}.bib`, content: bib }] : [] };
}

function forReaders(work: Cited): Cited {
  const fields = Object.entries(work.csl ?? {}).filter(([field]) => !UNCITED_FIELDS.includes(field));
  return { ...work, tags: [], ...(work.csl && { csl: Object.fromEntries(fields) }) };
}

function subjectOf(library: Library, request: ExportRequest, warn: Warn): Subject | Promise<Subject> {
  const { state, main } = library;
  const wanted = request.conversation;
  const draft = state.conversations.get(wanted) ? null : draftOrNull(library, wanted);
  if (draft) return draftSubject(library, draft, request.personal, warn);
  const advice =
    "Give its id, such as c1, or a draft's name as `/drafts` lists it, or else bibtex or csl-json.";
  const { id } = conversationNamed(state, wanted, advice);
  const transcript = transcriptOf(library, id, request.personal);
  const { personal } = transcript;
  if (personal > 0 && !request.personal)
    warn(
      `${count(personal, "turn about a personal matter was", "turns about a personal matter were")} left out. Add --personal to have everything.`,
    );
  const view = within({ state, main }, request.personal ? id : undefined);
  return {
    named: { conversation: id },
    stem: stemOf(transcript),
    personal,
    transcript: async () => transcript,
    paper: async () => (await import("./paper/subjects.ts")).conversationPaper(view, transcript, warn),
  };
}

async function draftSubject(
  library: Library,
  filed: ProposedArtifact,
  withPersonal: boolean,
  warn: Warn,
): Promise<Subject> {
  const { draftPaper, draftTranscript, personalIn } = await import("./paper/subjects.ts");
  const view = { state: library.state, main: library.main };
  const draft = { ...filed, edited: (await draftOnMain(library, filed)).edited };
  if (draft.edited !== null)
    warn("This draft's file was edited after it was filed. The export has those edits, as they are on main.");
  const personal = personalIn(view, draft, withPersonal);
  if (draft.private || personal > 0)
    warn(
      `This draft ${personal > 0 ? "is about a personal matter" : "quotes a conversation"}. Read it through before you share it.`,
    );
  return {
    named: { draft: draft.name, version: draft.version },
    stem: `${draft.name}-v${draft.version}`,
    personal,
    transcript: async () => draftTranscript(view, draft, warn),
    paper: async () => draftPaper(view, draft, warn),
  };
}

function draftOrNull(view: LibraryView, name: string): ProposedArtifact | null {
  try {
    return hyphenated(name) ? draftCalled(view, name) : null;
  } catch (error) {
    if (error instanceof CarrelError && error.code === "not-found") return null;
    throw error;
  }
}
