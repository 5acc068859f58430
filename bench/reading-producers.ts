import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import type { Paper } from "./reading-source.ts";

interface Producer {
  extension: "docx" | "html" | "pdf";
  /** Writes `file`. `base` is the path of the paper's files, up to the first dot. */
  make(file: string, base: string, paper: Paper, scratch: string): void;
}

const STYLE = "body{font:10pt serif}table{border-collapse:collapse;font-size:8pt}td,th{padding:2pt 5pt}";
const TWO_COLUMNS =
  "main{columns:2;column-gap:18pt;text-align:justify}table{column-span:all;text-align:left}";
/** With more columns than this, an upright sheet in 12-point type leaves some room for one character. */
const MOST_COLUMNS = 12;
const LANDSCAPE =
  '<w:sectPr><w:pgSz w:w="16838" w:h="11906" w:orient="landscape"/><w:pgMar w:top="850" w:right="850" w:bottom="850" w:left="850"/></w:sectPr>';
const LATEX = ["mainfont=DejaVu Serif", "geometry=margin=15mm", "fontsize=10pt", "mainfontoptions=Scale=0.8"];

export const PRODUCERS = {
  word: { extension: "docx", make: (file, base, paper) => pandoc(file, base, paper, []) },
  html: { extension: "html", make: (file, base, paper) => pandoc(file, base, paper, ["--standalone"]) },
  libreoffice: { extension: "pdf", make: (...given) => printWord(true, ...given) },
  "libreoffice-cramped": { extension: "pdf", make: (...given) => printWord(false, ...given) },
  chromium: { extension: "pdf", make: (file, _, paper, scratch) => print(file, paper, STYLE, scratch) },
  "chromium-columns": {
    extension: "pdf",
    make: (file, _, paper, scratch) => print(file, paper, STYLE + TWO_COLUMNS, scratch),
  },
  latex: {
    extension: "pdf",
    make: (file, base, paper) =>
      pandoc(file, base, withoutSpans(paper), [
        "--pdf-engine=xelatex",
        ...LATEX.flatMap((setting) => ["-V", setting]),
      ]),
  },
} satisfies Record<string, Producer>;

export type ProducerName = keyof typeof PRODUCERS;

/** The path of a paper as one producer makes it. A file that is already there is used again. */
export function made(producer: ProducerName, base: string, paper: Paper, scratch: string): string {
  const { extension, make }: Producer = PRODUCERS[producer];
  const file = `${base}.${producer}.${extension}`;
  if (!existsSync(file)) make(file, base, paper, scratch);
  return file;
}

export function run(program: string, args: string[]): string {
  try {
    return execFileSync(program, args, {
      encoding: "utf8",
      stdio: "pipe",
      maxBuffer: 2 ** 26,
      timeout: 300_000,
    });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
    throw new Error(`${program} is not installed. Install it, or choose another --producer.`);
  }
}

function pandoc(file: string, base: string, { title, html }: Paper, options: string[]): void {
  const source = `${base}.source.html`;
  writeFileSync(source, html);
  run("pandoc", [source, "--metadata", `title=${title}`, "--output", file, ...options]);
}

function printWord(makesRoom: boolean, file: string, base: string, paper: Paper, scratch: string): void {
  const word = join(scratch, "paper.docx");
  pandoc(word, base, paper, []);
  if (makesRoom && paper.tables.flat().some((row) => row.length > MOST_COLUMNS)) makeRoom(word);
  const profile = `-env:UserInstallation=${pathToFileURL(join(scratch, "office"))}`;
  run("soffice", [profile, "--headless", "--convert-to", "pdf", "--outdir", scratch, word]);
  renameSync(join(scratch, "paper.pdf"), file);
}

/** Turns a Word file's sheets on their side, and sets its tables in 7-point type, as a journal sets wide ones. */
function makeRoom(word: string): void {
  const parts = unzipSync(readFileSync(word));
  const change = (name: string, pattern: RegExp, replacement: string): void => {
    const xml = strFromU8(parts[name] ?? new Uint8Array());
    if (!pattern.test(xml)) throw new Error(`This pandoc's ${name} has no ${pattern}.`);
    parts[name] = strToU8(xml.replace(pattern, replacement));
  };
  change("word/document.xml", /<w:sectPr\s*\/>|<w:sectPr>.*?<\/w:sectPr>/s, LANDSCAPE);
  change(
    "word/styles.xml",
    /(w:styleId="Compact".*?)(<\/w:style>)/s,
    '$1<w:rPr><w:sz w:val="14"/></w:rPr>$2',
  );
  writeFileSync(word, zipSync(parts));
}

/** Pandoc's LaTeX never wraps a cell that spans columns, and the table runs off the sheet. Empty cells stand in. */
function withoutSpans(paper: Paper): Paper {
  const html = paper.html.replace(
    /<(t[dh]) colspan="(\d+)"([^>]*)>(.*?)<\/\1>/gs,
    (_, tag, span, rest, text) =>
      `<${tag}${rest}>${text}</${tag}>${`<${tag}${rest}></${tag}>`.repeat(span - 1)}`,
  );
  return { ...paper, html };
}

function print(file: string, { title, html }: Paper, style: string, scratch: string): void {
  const page = join(scratch, "paper.html");
  const heading = `<h1>${title.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</h1>`;
  writeFileSync(
    page,
    `<!doctype html><meta charset="utf-8"><style>${style}</style>${heading}<main>${html}</main>`,
  );
  run("chromium", [
    "--headless",
    // Chromium will not start its sandbox as root, as in a container.
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    "--disable-background-networking",
    "--no-pdf-header-footer",
    `--user-data-dir=${join(scratch, "chromium")}`,
    `--print-to-pdf=${file}`,
    pathToFileURL(page).href,
  ]);
}
