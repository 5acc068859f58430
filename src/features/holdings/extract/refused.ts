import { type Extraction, flagged, unreadable } from "./extraction.ts";
import { type Source, ZIP } from "./source.ts";

const EXPORT = "Save it as PDF, DOCX, Markdown or plain text, and add that.";
const RECOGNISE = "If it shows text, turn it into a searchable PDF with an OCR program, and add that.";
const OLD_OFFICE = "d0cf11e0";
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
      signature(source).startsWith(OLD_OFFICE) ||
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
    extensions: ["webarchive"],
    remedy: "Open it in a browser, save it as HTML or print it to PDF, and add that.",
    matches: ({ head }) => head.startsWith("bplist") && head.includes("WebMainResource"),
  },
  {
    what: "a PostScript file",
    extensions: ["ps", "eps"],
    remedy: "Convert it to PDF, and add that.",
    matches: ({ head }) => head.startsWith("%!PS"),
  },
];

/** Why a file is of a known kind that Carrel cannot read, going first by its content and then by its name. Otherwise null. */
export function refusalOf(source: Source): Extraction | null {
  const { opening, bytes, extension } = source;
  if (/^version https:\/\/\S+\/spec\/v1\s+oid sha256:/.test(opening ?? ""))
    return unreadable(
      "unreadable",
      "This is a Git LFS pointer, which stands in for a file that has not been downloaded.",
      "Run `git lfs pull` in the folder that it came from, then add it again.",
    );
  // Word keeps a document with a password in its older container.
  if (signature(source).startsWith(OLD_OFFICE) && bytes.includes("EncryptedPackage", 0, "utf16le"))
    return unreadable(
      "encrypted",
      "The document is locked with a password.",
      "Open it with the password, save a copy without one, and add that.",
    );
  const kind =
    KINDS.find(({ matches }) => matches(source)) ??
    KINDS.find(({ extensions }) => extensions.includes(extension));
  if (!kind) return null;
  const isMisnamed = extension !== "" && !kind.extensions.includes(extension);
  const subject = isMisnamed ? `The file is named .${extension} but is` : "The file is";
  const refused = unreadable(
    "unsupported",
    `${subject} ${kind.what}, which Carrel cannot read.`,
    kind.remedy,
  );
  return isMisnamed ? flagged(refused, "misnamed") : refused;
}

function signature({ bytes }: Source): string {
  return bytes.toString("hex", 0, 12);
}
