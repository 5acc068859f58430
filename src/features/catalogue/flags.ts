import type { AccessCopy, HeldFile, Work } from "../../kernel/library/manifest.ts";

interface Meaning {
  label: string;
  means: string;
  /** It bears on how far the work can be trusted, and so is shown wherever the work is listed. */
  warns?: true;
  /** The file's reader raises it, and so reading the file again decides it afresh. */
  fromReader?: true;
}

const OF_TEXT = { warns: true, fromReader: true } as const;

/** The flags of a file, and the three of a work: `retracted`, `superseded` and `without-text`. */
const MEANINGS: Record<string, Meaning> = {
  retracted: { label: "Retracted", means: "It is no longer evidence." },
  superseded: { label: "Superseded", means: "Another work has taken its place." },
  "without-text": {
    label: "No text held",
    means: "It can be cited, but it cannot be read, and is never evidence.",
  },
  "reported-retracted": {
    label: "Reported as retracted",
    means: "Crossref or arXiv reports it retracted or withdrawn. Read the notice before you cite it.",
    warns: true,
  },
  ocr: {
    label: "Scanned (OCR)",
    means: "The words were recognised from pictures. Check a quotation against the original.",
    ...OF_TEXT,
  },
  "unread-pages": {
    label: "Unread pages",
    means: "These sheets are pictures whose words were not read, so no search finds them.",
    ...OF_TEXT,
  },
  "unreadable-glyphs": {
    label: "Unreadable signs",
    means:
      "The file does not say what some of its signs are. Each is shown as �, so read those sentences in the original.",
    ...OF_TEXT,
  },
  "abstract-only": { label: "Abstract only", means: "The file has no body. Add the PDF.", ...OF_TEXT },
  "includes-files": {
    label: "Parts missing",
    means: "The LaTeX source includes other files, whose text is not held. Add its whole folder, or the PDF.",
    ...OF_TEXT,
  },
  "read-as": {
    label: "Encoding guessed",
    means: "It was not saved as Unicode. If accents look wrong, save it as UTF-8 and add it again.",
    ...OF_TEXT,
  },
  annotated: {
    label: "Highlights or comments",
    means: "They follow the text of their page, as a reader’s notes.",
    fromReader: true,
  },
  misnamed: { label: "Misnamed file", means: "The file is not of the type that its name says." },
  "title-mismatch": {
    label: "Title mismatch",
    means: "The title that is listed for its identifier is not in the file. Check the identifier.",
    warns: true,
  },
  "look-up-failed": {
    label: "Look-up failed",
    means: "A service did not answer, so a retraction may have been missed.",
  },
  suggested: {
    label: "Suggested by a model",
    means: "Some of the title, authors and year are a model’s. Check them.",
    warns: true,
  },
  "suggestion-failed": {
    label: "Not described",
    means: "No model could describe it. Supply what is missing.",
  },
  "name-conflict": {
    label: "Name conflict",
    means: "The file’s name spells another identifier than the one that it prints.",
  },
  "other-version": { label: "Another version", means: "It seems to be another version of this work." },
  "other-title": { label: "Another title", means: "The file’s title is not that of this work." },
  "same-work": { label: "Same DOI", means: "Another file has the same DOI." },
  "joins-entry": { label: "Text came later", means: "The work was in the catalogue before this file." },
  "joined-files": { label: "Joined files", means: "The LaTeX files that it includes were read with it." },
  "reading-note": { label: "Reading note", means: "It is a note about another work." },
  "edited-note": { label: "Edited note", means: "It is a later wording of a note." },
  withdrawn: {
    label: "Came after a retraction",
    means: "The work was retracted or superseded before this file came.",
  },
  "new-territory": { label: "New territory", means: "When it came, it named no concept of your map." },
  "not-in-lfs": { label: "Large file", means: "It is kept in git itself, since Git LFS was not installed." },
  "secret-removed": { label: "Key removed", means: "It held a key or token. Revoke that.", warns: true },
  "secret-in-master": {
    label: "Holds a key",
    means: "The original holds a key or token. Revoke that.",
    warns: true,
  },
};

export interface Flag extends Meaning {
  name: string;
  /** The sheets, or the encoding. */
  detail: string;
}

export function flagCalled(written: string): Flag {
  const [, name = written, detail = ""] = /^(read-as(?=-)|[^:]+(?=:)).(.*)$/.exec(written) ?? [];
  const known = Object.hasOwn(MEANINGS, name) ? MEANINGS[name] : undefined;
  return { name, detail, ...(known ?? { label: name, means: "" }) };
}

/** A file's flags as they hold now: after its release from quarantine, a later reading, and her corrections. */
export function flagsOf(
  work: Work,
  file: HeldFile,
  release: { flags: string[] } | null | undefined,
  copy: AccessCopy | null | undefined,
): Flag[] {
  const first = (release ?? file).flags.filter((flag) => !copy?.flags || !flagCalled(flag).fromReader);
  return [...new Set([...first, ...(copy?.flags ?? [])])]
    .filter((flag) => flag !== "suggested" || work.describedBy !== "person")
    .map((flag) => flagCalled(flag === "retracted" ? "reported-retracted" : flag));
}
