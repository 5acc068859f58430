import { clip, code, plain } from "../../../base/core/markdown-text.ts";
import { bullets, count, paragraphs, series } from "../../../base/core/words.ts";
import type { Holding, Mending } from "../../record/events/proposals.ts";
import { taggingText } from "./tagging-text.ts";

const FILES_LISTED = 100;
const ENTRIES_LISTED = 30;
const TITLE_CHARACTERS = 200;

/** The flags of a shelved file, the gravest first. */
const FLAGS: Record<string, string> = {
  "secret-in-master":
    "it holds what looks like a key, which is kept from models but stays in the original: revoke it",
  "secret-removed": "what looks like a key was taken out of it: revoke that key",
  retracted: "its publisher has retracted it",
  withdrawn: "you have withdrawn this work, so it will not be evidence",
  paywall: "this looks like a publisher's log-in or purchase page",
  "unread-pages": "some of its pages are pictures, whose words were not read",
  "unreadable-glyphs": "some of its signs could not be read, and are shown as \ufffd",
  "title-mismatch": "the title that is listed for its identifier is not in the file",
  "name-conflict": "its name spells another identifier than the one that it prints",
  "other-title": "its title is not that of the work that it joins",
  "suggestion-failed": "a model was asked for its title, authors and year, and gave none",
  suggested: "a model suggested its title, authors and year",
  misnamed: "it is not the kind of file that its name says",
  ocr: "its text was read from images, and may have mistakes",
  "look-up-failed": "its details could not be looked up",
  "not-in-lfs": "it is large, and Git LFS was not installed",
  "same-work": "another file has the same DOI, and they are one work",
  "edited-note": "it takes the place of an earlier wording, which stays readable",
  "joins-entry": "it is the text of a work that was in the catalogue without one",
  "other-version": "it seems to be another version of a work that is here, and both are kept as one work",
  "reading-note": "it is your note about a work, and is cited as a note, not as that work's authors",
  "joined-files": "the LaTeX files that it includes were read with it, and are kept with it in one ZIP",
  "includes-files": "it includes other LaTeX files, whose text is not in its copy",
  "abstract-only": "the XML has the abstract, but not the text",
  annotated: "its highlights and comments are kept as a reader's notes",
  "new-territory": "it touches no concept on your map",
};

/** Counts first, then what needs her eye, then the rest. */
export function holdingsText(
  holdings: Holding[],
  mendings: Mending[] = [],
  open?: Parameters<typeof taggingText>[1],
): string {
  const shelved = holdings.filter(({ outcome }) => outcome === "shelved");
  const quarantined = holdings.filter(({ outcome }) => outcome === "quarantined");
  const flagged = shelved.filter(({ flags }) => flags.length > 0).sort((a, b) => flagRank(a) - flagRank(b));
  const duplicates = mendings.filter(({ kind }) => kind === "duplicate");
  const entries = mendings.filter(({ entry }) => entry);
  const fresh = entries.filter(({ entry }) => entry?.isNew);
  const bare = fresh.filter(({ entry }) => !entry?.hasText);
  const withMarks = ({ summary, entry }: Mending): string[] =>
    entry?.marks.length ? [plain(clip(`${clip(summary, 100)}: ${entry.marks.join(" ")}`, 400))] : [];
  const briefly = ({ summary }: Mending): string => plain(clip(summary, 300));
  const summaryOf = ({ summary }: Mending): string => plain(summary);
  const withFlags = (file: Holding): string => `${named(file)}: ${file.flags.map(explained).join("; ")}`;
  const withReason = ({ name, flags, reason }: Holding): string =>
    `${code(name)} (${plain(flags.join(", "))}): ${plain(reason ?? "")}`;
  const mended = mendings
    .filter(({ kind, tagging }) => kind !== "duplicate" && kind !== "reread" && kind !== "entry" && !tagging)
    .map(summaryOf);
  const counts = [
    fresh.length > 0 &&
      `${count(fresh.length, "new entry", "new entries")}${bare.length > 0 ? ` (${bare.length} without text)` : ""}`,
    entries.length > fresh.length && `${count(entries.length - fresh.length, "work")} to add to`,
    shelved.length > 0 &&
      `${count(shelved.length, "file")} to shelve${flagged.length > 0 ? ` (${flagged.length} flagged)` : ""}`,
    quarantined.length > 0 && `${count(quarantined.length, "file")} to quarantine`,
    duplicates.length > 0 && count(duplicates.length, "duplicate"),
  ].filter((part) => part !== false);
  return paragraphs(
    counts.length > 0 && `${series(counts)}.`,
    ...(mended.length > 3 ? [section("Changes to the catalogue", mended)] : mended),
    taggingText(mendings, open),
    section("Quarantined", quarantined.map(withReason)),
    section("Entries to look at", entries.flatMap(withMarks), ENTRIES_LISTED),
    section(
      "Added to works that are here",
      entries.filter(({ entry }) => !entry?.isNew).map(briefly),
      ENTRIES_LISTED,
    ),
    section("Without text: to be cited, and never evidence", bare.map(briefly), ENTRIES_LISTED),
    section("Flagged", flagged.map(withFlags)),
    section("Duplicates", duplicates.map(summaryOf)),
    section("To shelve", shelved.filter(({ flags }) => flags.length === 0).map(named)),
    quarantined.length + flagged.length > 0 &&
      "Once this is merged, `/correct` mends a title or an identifier, and `/release` brings a file out of quarantine.",
  );
}

/** A bulleted list of the first lines, which says how many more there are. */
export function listed(lines: string[], most: number = FILES_LISTED): string {
  const more = lines.length > most ? [`and ${lines.length - most} more`] : [];
  return bullets([...lines.slice(0, most), ...more]);
}

function section(heading: string, lines: string[], most?: number): string | false {
  return lines.length > 0 && `### ${heading}\n\n${listed(lines, most)}`;
}

function named({ name, title }: Holding): string {
  return title ? `${plain(clip(title, TITLE_CHARACTERS))} (${code(name)})` : code(name);
}

export function flagWords(flag: string): string {
  return FLAGS[flag] ?? flag;
}

export function explained(flag: string): string {
  const meaning = FLAGS[kindOf(flag)];
  return meaning ? `${meaning} (${code(flag)})` : code(flag);
}

export function flagRank({ flags }: Holding): number {
  return Math.min(...flags.map((flag) => Object.keys(FLAGS).indexOf(kindOf(flag))));
}

/** `unread-pages:2-3` is of the kind `unread-pages`. */
function kindOf(flag: string): string {
  return flag.replace(/:.*/, "");
}
