import { decodeText } from "../../../base/core/decode.ts";
import { CarrelError } from "../../../base/core/errors.ts";
import { inMib, LIMITS } from "../../../base/core/limits.ts";
import { clip, code } from "../../../base/core/markdown-text.ts";
import { pointerTo } from "../../../base/core/pointer.ts";
import { textFor } from "../../../kernel/disclosure/withdrawn.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { textNamed } from "../../../kernel/library/work-names.ts";
import { extract } from "../../holdings/extract/extract.ts";
import { texOf } from "../../holdings/extract/latex/sources.ts";
import type { Manuscript } from "./roles/citing-sentences.ts";
import { keyedEntries } from "./roles/entries.ts";

/** The files that came with a manuscript. */
export interface Beside {
  /** Every .bib file among them. */
  bibliographies: string[];
  /** Null when there is no such file. */
  read(name: string): Promise<Buffer | null>;
}

const CITE =
  /\\(?!nocite)[a-zA-Z]*[cC]ite(?:s\*?(?:(?:\[[^\]]*\]){0,2}\{[^{}]*\})+|[a-z]*\*?\s*(?:\[[^\]]*\]\s*){0,2}\{[^{}]*\})/g;
const INCLUSION = /\\(?:input|include|subfile)\s*\{([^{}]+)\}/g;
const NAMED = /\\(?:bibliography|addbibresource)(?:\[[^\]]*\])?\s*\{([^{}]+)\}/g;
/** Of LaTeX, with the files that it includes. */
const MOST_SOURCE_BYTES = 32 * 1024 * 1024;
const MOST_INCLUSIONS = 10_000;

/** Reads a file as `carrel add` would, and shelves nothing. */
export async function manuscriptFrom(name: string, bytes: Buffer, beside: Beside): Promise<Manuscript> {
  const notes: string[] = [];
  const isTex = /\.(?:tex|ltx|latex)$/i.test(name) && bytes.length > 0;
  const keys: string[] = [];
  // The reader knows only the commonest of the commands that cite.
  const tex = (isTex ? await joined(name, bytes, beside, notes) : "").replace(CITE, (command) => {
    const groups = command.replace(/\[[^\]]*\]/g, "").match(/(?<=\{)[^{}]*/g) ?? [];
    if (command.includes("#") || /^\\(?:set|new|Declare)|citestyle/.test(command)) return command;
    const cited = groups.flatMap((group) => group.split(",").map((key) => key.trim()));
    for (const key of cited) keys.push(key);
    // The reader prints what is in the braces, so a page goes there too.
    const [, note = ""] = /\[([^\]]*)\]\s*\{[^{}]*\}$/.exec(command) ?? [];
    const pages = /^(?:pp?\.)?[~\\, ]*(\d[\d, -]*)$/.exec(note)?.[1];
    return `\\cite{${cited.join(",")}${pages ? `, p. ${pages}` : ""}}`;
  });
  const read = await extract(name, isTex ? Buffer.from(tex) : bytes);
  if (!read.readable) throw new CarrelError("bad-input", `${code(name)} cannot be checked.`, read.reason);
  if (read.unreadPages?.length)
    notes.push(`These pages are pictures, and were not read: ${read.unreadPages.join(", ")}.`);

  if (read.flags?.includes("includes-files")) notes.push("It includes a file that was not read.");

  const named = [
    ...[...tex.matchAll(NAMED)].flatMap(([, files = ""]) => files.split(",")),
    ...[read.fields.bibliography].flat().filter((file) => typeof file === "string"),
  ].map((file) => file.trim().replace(/(?<!\.\w{3,4})$/, ".bib"));
  const compiled = isTex ? [name.replace(/\.\w+$/, ".bbl")] : [];
  let entries: Manuscript["entries"] = [];
  const citesByKey = keys.length > 0 || read.markdown.includes("@");
  for (const file of new Set(
    citesByKey ? [...beside.bibliographies.filter((one) => !named.includes(one)), ...compiled, ...named] : [],
  )) {
    const content = await beside.read(file);
    if (content && content.length > LIMITS.catalogueBytes)
      throw new CarrelError(
        "over-limit",
        `${code(file)} is over the limit of ${inMib(LIMITS.catalogueBytes)}.`,
        "Put a smaller bibliography in its place.",
      );
    const found = keyedEntries((content && decodeText(content)?.text) ?? "");
    if (found.length === 0 && named.includes(file))
      notes.push(
        `It names the bibliography ${file}, which ${content ? "has no BibTeX entries" : "was not found"}.`,
      );
    entries = entries.concat(found);
  }
  const cited = new Set(keys);
  // Her bibliography may be her whole library, so the whole text is not searched for each key.
  const marked = [...new Set(read.markdown.match(/@\S+|\[[^\]]*\]/g))].join(" ").replaceAll("\\", "");
  const used = [...entries, ...keyedEntries(tex)].filter(
    ({ key = "" }) => cited.has(key) || marked.includes(key),
  );
  return { name, text: read.markdown, entries: used, keys, notes: [...new Set(notes)] };
}

/** A file that includes itself, directly or not, is read once. */
async function joined(name: string, bytes: Buffer, beside: Beside, notes: string[]): Promise<string> {
  let [total, inclusions] = [0, 0];
  const join = async (content: Buffer, open: Buffer[]): Promise<string> => {
    total += content.length;
    if (total > MOST_SOURCE_BYTES || inclusions > MOST_INCLUSIONS)
      throw new CarrelError(
        "over-limit",
        `With the files that it includes, ${code(name)} is over the limit of ${inMib(MOST_SOURCE_BYTES)} or ${MOST_INCLUSIONS.toLocaleString("en")} files.`,
        "Check it chapter by chapter.",
      );
    // The names of the included files are the odd ones.
    const pieces = texOf(content).split(INCLUSION);
    for (let at = 1; at < pieces.length; at += 2) {
      inclusions++;
      const file = pieces[at] ?? "";
      const part = await beside.read(file.replace(/(?<!\.(?:tex|bbl))$/, ".tex"));
      const isNew = part !== null && !open.some((outer) => outer.equals(part));
      if (!isNew) notes.push(`It includes ${file}, which was not read.`);
      const inside = isNew ? await join(part, [...open, part]) : "";
      pieces[at] = `\n${inside.split(/\\(?:begin|end)\{document\}/)[1] ?? inside}\n`;
    }
    return pieces.join("");
  };
  return join(bytes, [bytes]);
}

/** A file in the holdings, by any of its names. */
export function heldManuscript(view: LibraryView, name: string): Manuscript {
  const { copy, file } = textNamed(view, name);
  const text = textFor("agent", view, pointerTo("doc", copy.id)).replace(/^---\n[\s\S]*?\n---\n/, "");
  // LaTeX's reader prints a key in brackets, as it does a label. A key has a year in it.
  const bracketed = copy.extractor.startsWith("latex/") ? (text.match(/(?<=\[)[^\]]+/g) ?? []) : [];
  const words = bracketed.flatMap((inside) => inside.replaceAll("\\", "").split(/,\s*/));
  const keys = words.filter((word) => /^\p{L}\S*\d\d\S*$/u.test(word));
  return { name: file.name, text, entries: [], keys, notes: [] };
}

export function draftManuscript(view: LibraryView, name: string): Manuscript {
  const [found] = view.state.features.all("drafts").map((named) => named(view, name));
  if (found) return { ...found, entries: [], keys: [], notes: [] };
  throw new CarrelError("not-found", `There is no draft ${code(clip(name, 80))}.`, "");
}
