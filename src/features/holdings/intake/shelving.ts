import type { Actor } from "../../../base/core/actor.ts";
import { jsonFile, sha256 } from "../../../base/core/hash.ts";
import { inMib } from "../../../base/core/limits.ts";
import { timestamp } from "../../../base/core/machine.ts";
import { hyphenated } from "../../../base/core/words.ts";
import { BlobWriter } from "../../../base/git/blob-writer.ts";
import { blobId } from "../../../base/git/repository.ts";
import { accountOf } from "../../../kernel/disclosure/personal.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { type ManifestKind, type ManifestRows, manifestEntryPath } from "../../../kernel/library/manifest.ts";
import { SECRET_REMOVED } from "../../../kernel/library/pasted-secrets.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import type { Holding, ProposedFile } from "../../../kernel/record/events/proposals.ts";
import { extract } from "../extract/extract.ts";
import type { Extracted } from "../extract/extraction.ts";
import type { Identifiers } from "../extract/identifiers.ts";
import { Cataloguer } from "../identify/cataloguer.ts";
import { storeLargeFile } from "./large-files.ts";
import type { Master } from "./master.ts";
import { extractedWithoutSecrets, mayKeepWithSecret, NOT_KEPT } from "./secrets.ts";
import { accessPath, type Described, frontMatter, masterPath, quarantinePath } from "./shelf-marks.ts";
import { isPublished } from "./versions.ts";
import { asPublished, type Placed, shortId, Works } from "./works.ts";

const UNIDENTIFIED =
  "The file can be read, but it has no identifier and no usable title. Give it a title with /release.";

const UNPACKED =
  "The files in this ZIP were added one by one. It is kept as it came, and needs nothing more.";

/** Everything that one master adds to `main`. */
export interface Shelving {
  holding: Holding;
  files: ProposedFile[];
  /** Set when it replaces the shelving of a waiting file whose branch was lost. */
  remade?: true;
}

/** A file's place in the catalogue, and the writes that give it that place. */
interface Catalogued {
  work: ManifestRows["works"];
  expression: string;
  flags: string[];
  files: ProposedFile[];
}

/** What a catalogue says of a file, so that no look-up or model need be asked. */
export interface Given {
  identity: Described;
  placed?: Placed;
  /** The ids of her notes of which this is a later wording. */
  replaces?: string[];
}

export function identifiersIn({ doi, arxiv, isbn, ssrn }: Identifiers): Identifiers {
  return { doi, arxiv, isbn, ssrn };
}

/** Turns the masters of one batch into blobs for `main`. They are in git once `flush` has returned. */
export class Shelver {
  readonly cataloguer: Cataloguer;
  private readonly library: Library;
  private readonly blobs: BlobWriter;
  readonly works: Works;
  private readonly isNewSubject: (text: string) => boolean;

  constructor(library: Library, payer: Actor, model?: string) {
    this.library = library;
    this.cataloguer = new Cataloguer(library, payer, model);
    this.blobs = new BlobWriter(library.repository);
    this.works = new Works(library);
    this.isNewSubject = newSubjectTest(library);
  }

  async shelve(master: Master, limit: number, given?: Given): Promise<Shelving> {
    const { name, sha256: id, bytes, content } = master;
    if (master.isUnpacked) return this.quarantine(master, ["unpacked"], UNPACKED);
    if (!content) {
      const reason = `The file has ${inMib(bytes)}, over this library's limit of ${inMib(limit)}, so no copy was kept. Split or compress it, and add the result.`;
      return this.quarantine(master, ["over-limit"], reason);
    }
    const read = await extract(name, content, { machine: this.library.machine });
    if (!read.readable) return this.quarantine(master, [read.flag, ...(read.flags ?? [])], read.reason);
    const extracted = extractedWithoutSecrets(this.library, read);
    if (extracted !== read && !mayKeepWithSecret(master, read))
      return this.quarantine({ ...master, content: null }, [SECRET_REMOVED], NOT_KEPT);
    const identity = given?.identity ?? (await this.cataloguer.identify(name, extracted));
    const found = [...(extracted.flags ?? []), ...identity.flags];
    if (identity.identifiedBy === null)
      return this.quarantine(master, ["unidentified", ...found], UNIDENTIFIED);

    const stored = await this.keep(master, masterPath(master, identity));
    const { work, expression, files, ...catalogued } = await this.catalogue(
      master,
      identity,
      extracted,
      given?.placed,
    );
    for (const old of given?.replaces ?? []) {
      const [time, reason] = [timestamp(this.library.machine.now()), "It was edited in your catalogue"];
      files.push(await this.entry("tombstones", { id: old, time, reason, successor: work.id }));
    }
    const flags = [...catalogued.flags, ...stored.flags];
    const outcome = { outcome: "shelved" as const, flags, reason: null };
    const identifiers = identifiersIn(identity);
    const description = { fields: extracted.fields, identifiedBy: identity.identifiedBy, identifiers };
    const file = { id, expression, name, path: stored.path, bytes, ...outcome, ...description };
    return {
      holding: { sha256: id, name, title: identity.title, ...outcome, work: work.id, identifiers },
      files: [...stored.files, await this.entry("files", file), ...files],
    };
  }

  /** The work, the expression and, where there is text, the access copy. */
  async catalogue(
    master: Master,
    identity: Described,
    extracted: Extracted | null,
    placed?: Placed,
  ): Promise<Catalogued> {
    const { works, tombstones } = this.library.main.manifest;
    const { mediaType = "application/octet-stream", pages = null } = extracted ?? {};
    const isWritten = /^text\/(?:markdown|plain)$/.test(mediaType);
    const { work, shared, isVersion, isAttached } =
      placed ?? (await this.works.of(master, identity, isWritten));
    // The same format and length make another copy; anything else, another expression.
    const expression = shortId(`expression ${work.id} ${mediaType} ${isVersion ? master.sha256 : pages}`);
    const files = [await this.entry("expressions", { id: expression, work: work.id, mediaType, pages })];
    if (!shared || !works.get(work.id)) files.push(await this.entry("works", work));
    if (isVersion && isPublished(identity) && !isPublished(work))
      files.push(await this.entry("corrections", asPublished(work, identity, this.library.machine.now())));
    if (extracted) {
      const text = Buffer.from(frontMatter(master, extracted, identity.species) + extracted.markdown);
      const path = accessPath(master, identity);
      const copy = { id: sha256(text), master: master.sha256, path, extractor: extracted.extractor };
      files.push(await this.write(path, text), await this.entry("copies", copy));
    }
    const flags = [
      ...(extracted?.flags ?? []),
      ...identity.flags,
      identity.describedBy === "model" && "suggested",
      shared && !placed && (isAttached ? "joins-entry" : isVersion ? "other-version" : "same-work"),
      shared &&
        !placed &&
        identity.title !== null &&
        hyphenated(identity.title) !== hyphenated(work.title) &&
        "other-title",
      shared && tombstones.get(work.id) !== null && "withdrawn",
      extracted !== null && this.isNewSubject(`${work.title}\n${extracted.markdown}`) && "new-territory",
    ].filter((flag) => flag !== false);
    return { work, expression, flags: [...new Set(flags)], files };
  }

  entry<Kind extends ManifestKind>(kind: Kind, row: ManifestRows[Kind]): Promise<ProposedFile> {
    return this.write(manifestEntryPath(kind, row.id), jsonFile(row));
  }

  flush(): Promise<void> {
    return this.blobs.flush();
  }

  async quarantine(master: Master, causes: string[], reason: string): Promise<Shelving> {
    const { name, sha256: id, bytes } = master;
    const stored = await this.keep(master, quarantinePath(master));
    const flags = [...new Set([...causes, ...stored.flags])];
    const outcome = { outcome: "quarantined" as const, flags, reason };
    const file = { id, expression: null, name, path: stored.path, bytes, ...outcome, fields: {} };
    return {
      holding: { sha256: id, name, title: null, ...outcome },
      files: [...stored.files, await this.entry("files", file)],
    };
  }

  /** Where a master is kept, and the write that puts it there. The path is null when it is too large to keep. */
  private async keep(
    { storedAt, content, hadSecret }: Master,
    shelf: string,
  ): Promise<{ path: string | null; flags: string[]; files: ProposedFile[] }> {
    if (storedAt || !content) return { path: storedAt ?? null, flags: [], files: [] };
    const stored = await storeLargeFile(this.library, shelf, content);
    const flags = hadSecret ? [SECRET_REMOVED, ...stored.flags] : stored.flags;
    return { path: stored.path, flags, files: [await this.write(stored.path, stored.content)] };
  }

  async write(path: string, content: Buffer): Promise<ProposedFile> {
    await this.blobs.write(content);
    return { path, oid: blobId(content) };
  }
}

/** With fewer concepts than this, nearly everything would be new. */
const LEAST_NODES = 20;
const UNSPACED = /[\p{sc=Han}\p{sc=Kana}\p{sc=Hira}\p{sc=Thai}]/u;

/** Tells whether a text names no concept of the registry. Personal nodes play no part: the flag would betray them. */
function newSubjectTest(view: LibraryView): (text: string) => boolean {
  const nodes = view.main.registry.all().filter(({ code }) => accountOf(view, code) === null);
  if (nodes.length < LEAST_NODES) return () => false;
  const names = nodes
    .flatMap(({ code, label, hanzi, aliases }) => [code, label, hanzi ?? "", ...aliases])
    .map(singular)
    .filter(Boolean)
    .map((name) => ({ name, words: name.split("-"), unspaced: UNSPACED.test(name) }));
  return (text) => {
    const line = `-${singular(text)}-`;
    const present = new Set(line.split("-"));
    return !names.some(({ name, words, unspaced }) =>
      unspaced ? line.includes(name) : words.every((word) => present.has(word)) && line.includes(`-${name}-`),
    );
  };
}

function singular(text: string): string {
  return hyphenated(text).replace(/(?<=[a-z]{3})s(?=-|$)/g, "");
}
