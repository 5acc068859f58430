import { flagged, unreadable } from "./extraction.ts";
import type { Format, Source } from "./format.ts";

const EXPORT = "Save it as PDF, DOCX, Markdown or plain text, and add that.";
const RECOGNISE = "If it shows text, turn it into a searchable PDF with an OCR program, and add that.";
const ZIP = "PK\u0003\u0004";
const IMAGE =
  /^(89504e47|ffd8ff|474946383[79]61|49492a00|4d4d002a|52494646.{8}57454250|.{8}66747970(68656963|61766966))/;
const ARCHIVE = /^(504b0304|1f8b08|377abcaf271c|526172211a07|fd377a585a00)/;

interface Kind {
  what: string;
  /** The endings that such a file normally has. Under any other, it is called misnamed. */
  extensions: string[];
  remedy: string;
  matches(source: Source): boolean;
}

const KINDS: Kind[] = [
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
    what: "a web archive",
    extensions: ["mhtml", "mht", "webarchive"],
    remedy: "Open it in a browser, save it as HTML or print it to PDF, and add that.",
    matches: ({ head }) => head.startsWith("From: <Saved by"),
  },
  {
    what: "a PostScript file",
    extensions: ["ps", "eps"],
    remedy: "Convert it to PDF, and add that.",
    matches: ({ head }) => head.startsWith("%!PS"),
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

/** Word keeps a document with a password in its older container. */
const lockedDocument: Format = {
  claims: (source) =>
    signature(source).startsWith("d0cf11e0") && source.bytes.includes("EncryptedPackage", 0, "utf16le"),
  read: () =>
    unreadable(
      "encrypted",
      "The document is locked with a password.",
      "Open it with the password, save a copy without one, and add that.",
    ),
};

export const REFUSED_BY_CONTENT: Format[] = [
  lfsPointer,
  lockedDocument,
  ...KINDS.map((kind) => refusal(kind, kind.matches)),
];

export const REFUSED_BY_NAME: Format[] = KINDS.map((kind) =>
  refusal(kind, ({ extension }) => kind.extensions.includes(extension)),
);

function refusal({ what, extensions, remedy }: Kind, claims: Format["claims"]): Format {
  return {
    claims,
    read: ({ extension }) => {
      const isMisnamed = extension !== "" && !extensions.includes(extension);
      const subject = isMisnamed ? `The file is named .${extension} but is` : "The file is";
      const refused = unreadable("unsupported", `${subject} ${what}, which Carrel cannot read.`, remedy);
      return isMisnamed ? flagged(refused, "misnamed") : refused;
    },
  };
}

function signature({ bytes }: Source): string {
  return bytes.toString("hex", 0, 12);
}
