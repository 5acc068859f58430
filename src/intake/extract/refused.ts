import { unreadable } from "./extraction.ts";
import type { Format, Source } from "./format.ts";

const EXPORT = "Save it as PDF, Markdown or plain text, and add that.";
const RECOGNISE = "If it shows text, turn it into a searchable PDF with an OCR program, and add that.";
const ZIP = "PK\u0003\u0004";
const IMAGE =
  /^(89504e47|ffd8ff|474946383[79]61|49492a00|4d4d002a|52494646.{8}57454250|.{8}66747970(68656963|61766966))/;
const ARCHIVE = /^(504b0304|1f8b08|377abcaf271c|526172211a07|fd377a585a00)/;
const WEB_PAGE = /^(<\?xml[^>]*>\s*)?(<!--[^>]*>\s*)*<(!doctype\s+html|html|head)[\s>]/i;

interface Kind {
  what: string;
  /** The endings that such a file normally has. Under any other, it is called misnamed. */
  extensions: string[];
  remedy: string;
  matches(source: Source): boolean;
}

const KINDS: Kind[] = [
  {
    what: "an EPUB book",
    extensions: ["epub"],
    remedy: EXPORT,
    matches: ({ head }) => head.startsWith(ZIP) && head.includes("application/epub+zip"),
  },
  {
    what: "a Word document",
    extensions: ["docx", "docm", "dotx"],
    remedy: EXPORT,
    matches: ({ head, bytes }) => head.startsWith(ZIP) && bytes.includes("word/document"),
  },
  {
    what: "an office document",
    extensions: ["doc", "xls", "xlsx", "ppt", "pptx", "odt", "ods", "odp", "rtf"],
    remedy: EXPORT,
    matches: (source) =>
      signature(source).startsWith("d0cf11e0") ||
      source.head.startsWith("{\\rtf") ||
      (source.head.startsWith(ZIP) && /opendocument|\[Content_Types\]/.test(source.head)),
  },
  {
    what: "a compressed archive",
    extensions: ["zip", "gz", "tgz", "7z", "rar", "xz"],
    remedy: "Unpack it and add the files inside.",
    matches: (source) => ARCHIVE.test(signature(source)),
  },
  {
    what: "an image",
    extensions: ["png", "jpg", "jpeg", "gif", "tif", "tiff", "webp", "heic", "avif", "svg"],
    remedy: RECOGNISE,
    matches: (source) =>
      IMAGE.test(signature(source)) ||
      (/^(<\?xml[^>]*>\s*)?(<![^>]*>\s*)*<svg\s/.test(source.opening ?? "") && source.extension !== "md"),
  },
  {
    what: "a PostScript file",
    extensions: ["ps", "eps"],
    remedy: "Convert it to PDF, and add that.",
    matches: ({ head }) => head.startsWith("%!PS"),
  },
  {
    what: "a web page",
    extensions: ["html", "htm", "xhtml", "mhtml"],
    remedy:
      "Open it in a browser. If it shows the text that you want, print it to PDF and add that; if it asks you to log in, download the article again.",
    matches: ({ opening }) => WEB_PAGE.test(opening ?? ""),
  },
];

const lfsPointer: Format = {
  claims: ({ opening }) => /^version https:\/\/\S+\/spec\/v1\s+oid sha256:/.test(opening ?? ""),
  read: () =>
    unreadable(
      "unreadable",
      "This is a Git LFS pointer, which stands in for a file that has not been downloaded.",
      "Run `git lfs pull` in the folder that it came from, then add it again.",
    ),
};

const falsePdf: Format = {
  claims: ({ extension }) => extension === "pdf",
  read: ({ opening }) =>
    opening === null
      ? unreadable("unreadable", "The file is named .pdf but is not a PDF.", "Download it again.")
      : unreadable(
          "unreadable",
          "The file is named .pdf but holds plain text, as a failed download often does.",
          "Download it again or, if the text is what you want, rename it to end in .txt.",
        ),
};

export const REFUSED_BY_CONTENT: Format[] = [lfsPointer, ...KINDS.map((kind) => refusal(kind, kind.matches))];

export const REFUSED_BY_NAME: Format[] = [
  falsePdf,
  ...KINDS.map((kind) => refusal(kind, ({ extension }) => kind.extensions.includes(extension))),
];

function refusal({ what, extensions, remedy }: Kind, claims: Format["claims"]): Format {
  return {
    claims,
    read: ({ extension }) => {
      const isMisnamed = extension !== "" && !extensions.includes(extension);
      const subject = isMisnamed ? `The file is named .${extension} but is` : "The file is";
      return unreadable("unsupported", `${subject} ${what}, which Carrel cannot read.`, remedy);
    },
  };
}

function signature({ bytes }: Source): string {
  return bytes.toString("hex", 0, 12);
}
