import { CarrelError } from "../../base/core/errors.ts";
import { sha256 } from "../../base/core/hash.ts";
import { pointerTo } from "../../base/core/pointer.ts";
import { behindLfs } from "../../base/git/lfs.ts";
import { textFor } from "../../kernel/disclosure/withdrawn.ts";
import type { Library } from "../../kernel/library/library.ts";
import type { AccessCopy, HeldFile, Work } from "../../kernel/library/manifest.ts";
import { type Moves, placed } from "../../kernel/library/moves.ts";
import { extract } from "../holdings/extract/extract.ts";
import { versionsBehind } from "../holdings/extract/versions.ts";
import { extractedWithoutSecrets } from "../holdings/intake/secrets.ts";
import { accessPath, type Described, frontMatter } from "../holdings/intake/shelf-marks.ts";
import { bodyOf } from "./changes.ts";

const BY_OCR = /^---\n(?:\w.*\n)*?ocr: true\n/;

export interface Held {
  work: Work;
  file: HeldFile;
  /** The copy in force. Null for a file that was released from quarantine unread. */
  copy: AccessCopy | null;
}

/** `kept` says why the old copy must stay in force. Null: it is what today's readers make. */
type Outcome =
  { copy: AccessCopy; text: string; old: string; title: string | null } | { kept: string } | null;

/** Reads a master again. Recognition is slow, so a scan is read only if it is outdated, or if she `named` it. */
export async function newCopy(library: Library, held: Held, moves: Moves, named: boolean): Promise<Outcome> {
  const { work, file, copy } = held;
  const { main, machine } = library;
  if (copy && versionsBehind(copy.extractor) < 0)
    return { kept: "A later Carrel read it. Upgrade this one." };
  const old = copy ? textFor("person", library, pointerTo("doc", copy.id)) : "";
  const isDue = !copy || versionsBehind(copy.extractor) > 0;
  if (BY_OCR.test(old) && !isDue && !named) return null;
  const content = await masterOf(library, placed(file, moves));
  if ("kept" in content) return content;
  const extraction = await extract(file.name, content, { machine });
  const read = extraction.readable ? extraction : main.manifest.releases.get(file.id) && extraction.overruled;
  if (!read) return { kept: extraction.readable ? "" : extraction.reason };
  const extracted = extractedWithoutSecrets(library, read);
  const body = extracted.markdown.trim();
  if (!isDue && body === bodyOf(old) && extracted.extractor === copy?.extractor) return null;
  if (BY_OCR.test(old) && extracted.ocr === undefined && body.length < bodyOf(old).length)
    return { kept: "Its scanned pages would be lost. Install ocrmypdf, and reread it." };

  const master = { name: file.name, sha256: file.id, bytes: file.bytes, content };
  const described = { ...work, identifiedBy: null, flags: [] } as Described;
  const text = frontMatter(master, extracted, described.species, copy?.id) + extracted.markdown;
  const id = sha256(text);
  const path = copy
    ? copy.path.replace(/(\.[0-9a-f]{8})?\.md$/, `.${id.slice(0, 8)}.md`)
    : accessPath(master, described);
  const { extractor, flags = [] } = extracted;
  return {
    copy: { id, master: file.id, path, extractor, flags, ...(copy && { replaces: copy.id }) },
    text,
    old,
    title: extracted.title,
  };
}

async function masterOf(
  { repository, main }: Library,
  { id, path }: HeldFile,
): Promise<Buffer | { kept: string }> {
  try {
    const blob = path && (await repository.read(main.commit, path));
    const content = blob && (await behindLfs(repository, blob));
    if (content && sha256(content) === id) return content;
    return { kept: "Its original is missing or damaged. Run `carrel crawl`, which says how to restore it." };
  } catch (error) {
    if (error instanceof CarrelError) return { kept: error.message };
    throw error;
  }
}
