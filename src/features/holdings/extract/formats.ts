import { decodeText } from "../../../base/core/decode.ts";
import { type Extraction, failed, flagged, unreadable } from "./extraction.ts";
import { BUNDLE_TYPE } from "./latex/sources.ts";
import { readNote } from "./note.ts";
import { isPaywall, paywalled } from "./paywall.ts";
import { refusalOf } from "./refused.ts";
import { type Source, ZIP } from "./source.ts";

interface Format {
  /** The endings that such a file normally has. Under another format's, it is misnamed. */
  extensions: string[];
  claims(source: Source): boolean;
  read(source: Source): Promise<Extraction>;
}

const WEB_PAGE = /^(<\?xml[^>]*>\s*)?(<!--(?:(?!-->)[\s\S])*-->\s*)*<(!doctype\s+html|html|head|body)[\s>]/i;
const JATS = /^(?:<[?!][^>]*>\s*)*<(?:article|pmc-articleset|OAI-PMH)[\s>]/;
const TEX_EXTENSIONS = ["tex", "ltx", "latex"];
const WEB_EXTENSIONS = ["html", "htm", "xhtml"];
const DOCUMENT_EXTENSIONS = ["pdf", "epub", "docx"];
/** Text shorter than this, under a document's name, is taken for a server's error page. */
const MIN_DOCUMENT_CHARS = 600;

/** The first to claim a file reads it: what the bytes are outranks what the name says. */
const PARSED: Format[] = [
  {
    extensions: ["pdf"],
    // Readers allow some bytes before the header. A note that merely mentions it has no objects after it.
    claims: ({ head }) =>
      head.startsWith("%PDF-") || (!head.startsWith(ZIP) && /%PDF-\d\.\d\s[\s\S]*\d+ 0 obj/.test(head)),
    read: async ({ bytes }) => (await import("./pdf/pdf.ts")).readPdf(bytes),
  },
  {
    extensions: ["zip"],
    claims: ({ head }) => head.startsWith(ZIP) && head.startsWith(`mimetype${BUNDLE_TYPE}`, 30),
    read: async ({ bytes }) => (await import("./latex/latex.ts")).readLatexBundle(bytes),
  },
  {
    extensions: ["mhtml", "mht"],
    claims: ({ head, extension }) =>
      head.startsWith("From: <Saved by") || (/^mht(?:ml)?$/.test(extension) && /^MIME-Version:/im.test(head)),
    read: async ({ bytes }) => (await import("./markup/mhtml.ts")).readMhtml(bytes),
  },
  {
    extensions: ["epub"],
    claims: ({ head, bytes, extension }) =>
      head.startsWith(ZIP) &&
      (head.includes("application/epub+zip") ||
        (extension === "epub" && bytes.includes("META-INF/container.xml"))),
    read: async ({ bytes }) => (await import("./zipped/epub.ts")).readEpub(bytes),
  },
  {
    extensions: ["docx", "docm", "dotx"],
    claims: ({ head, bytes, extension }) =>
      head.startsWith(ZIP) &&
      (bytes.includes("word/document") ||
        bytes.includes("word\\document") ||
        (extension === "docx" && !bytes.includes("PK\u0005\u0006"))),
    read: async ({ bytes }) => (await import("./zipped/docx.ts")).readDocx(bytes),
  },
  {
    extensions: ["xml", "nxml", "jats"],
    claims: ({ opening, bytes, extension }) =>
      opening !== null &&
      extension !== "md" &&
      JATS.test(opening) &&
      (bytes.includes("article-meta") ||
        bytes.includes(Buffer.from("article-meta", "utf16le").subarray(0, -1))),
    read: async ({ bytes }) => (await import("./jats/jats.ts")).readJats(bytes),
  },
  {
    extensions: TEX_EXTENSIONS,
    claims: ({ opening, extension }) =>
      opening !== null &&
      (TEX_EXTENSIONS.includes(extension) ||
        /^(?:%.*\n\s*)*\\documentclass\b/.test(opening.replaceAll("\r", ""))),
    read: async ({ bytes }) => (await import("./latex/latex.ts")).readLatex(bytes),
  },
  {
    extensions: [...WEB_EXTENSIONS, "php", "asp", "aspx", "jsp", "shtml"],
    claims: ({ opening, extension }) =>
      opening !== null &&
      (WEB_PAGE.test(opening) ||
        WEB_EXTENSIONS.includes(extension) ||
        (DOCUMENT_EXTENSIONS.includes(extension) && /^<(?:!--|script|meta|title|div|p|h1)\b/i.test(opening))),
    read: async ({ bytes }) => (await import("./markup/html.ts")).readHtml(bytes),
  },
];

/** Whether reading it means running a parser on it. */
export function isParsed(source: Source): boolean {
  return PARSED.some((format) => format.claims(source));
}

/** Reads a file in this process, with no limit on time or memory. Never throws. */
export async function readSource(source: Source): Promise<Extraction> {
  try {
    const parsed = PARSED.find((format) => format.claims(source));
    if (parsed) return checkedAgainstName(await parsed.read(source), source, parsed.extensions);
    return refusalOf(source) ?? asNote(source);
  } catch (error) {
    return failed(error);
  }
}

function asNote(source: Source): Extraction {
  const { bytes, extension } = source;
  const decoded = source.opening === null ? null : decodeText(bytes);
  const isMisnamed = DOCUMENT_EXTENSIONS.includes(extension);
  if (decoded && !isMisnamed) return readNote(extension, decoded);
  if (decoded) {
    const note = readNote(extension, decoded);
    return checkedAgainstName(isPaywall(decoded.text) ? paywalled(note) : note, source, []);
  }
  if (isMisnamed)
    return unreadable("misnamed", `The file is named .${extension} but is not one.`, "Download it again.");
  return unreadable(
    "unsupported",
    "The file holds binary data in no format that Carrel reads.",
    "Export it as PDF, Markdown or plain text (UTF-8) from the program that made it, and add that.",
  );
}

function checkedAgainstName(extraction: Extraction, { extension }: Source, usual: string[]): Extraction {
  // What follows the dot in 1706.03762v5 is no claim about the format.
  if (usual.includes(extension) || !/^[a-z]{2,5}$/.test(extension)) return extraction;
  const isErrorPage =
    extraction.readable &&
    extraction.mediaType.startsWith("text/") &&
    DOCUMENT_EXTENSIONS.includes(extension) &&
    extraction.markdown.length < MIN_DOCUMENT_CHARS;
  if (!isErrorPage) return flagged(extraction, "misnamed");
  const [what, ending] =
    extraction.mediaType === "text/html" ? ["a short web page", "html"] : ["plain text", "txt"];
  return unreadable(
    "misnamed",
    `The file is named .${extension} but holds ${what}, as a failed download often does.`,
    `Download it again or, if that is what you want, rename it to end in .${ending}.`,
  );
}
