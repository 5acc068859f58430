import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { CslRecord } from "../../../base/citations/csl.ts";
import { sha256 } from "../../../base/core/hash.ts";
import { LIMITS } from "../../../base/core/limits.ts";
import { flattened, series } from "../../../base/core/words.ts";
import { download, type Terms } from "../../../base/external/downloads/download.ts";
import { REAL_NETWORK } from "../../../base/external/downloads/network.ts";
import type { Version } from "../../../base/external/look-ups/open-copy.ts";
import { describedAs } from "../../../kernel/library/catalogue.ts";
import { describeWork } from "../../../kernel/library/citation.ts";
import type { Library } from "../../../kernel/library/library.ts";
import type { Work } from "../../../kernel/library/manifest.ts";
import type { Entry } from "../entries/entry.ts";
import type { KnownWorks } from "../entries/known-works.ts";
import { extract } from "../extract/extract.ts";
import type { Arrival } from "../intake/gather.ts";
import { looksLikeVersion } from "../intake/versions.ts";
import { Catalogues, type Description } from "./catalogues.ts";
import { type Copy, firstCopy, siteOf } from "./copies.ts";
import { formOf, type Page, pageAt } from "./page.ts";
import { PAYWALL } from "./right-copy.ts";
import { standingOf } from "./shelf.ts";
import { decoded, doiInAddress, type Wanted, wantedBy, written } from "./wanted.ts";

/** A page with less than this in paragraphs may be an abstract, a challenge or a list of links. */
const ARTICLE_CHARS = 5000;
const PARAGRAPH_CHARS = 200;
const NAME_CHARS = 80;
const BY_HAND = "If you can open it in a browser, save it and add the file.";
const VERSION_WORDS: Record<Version, string> = {
  published: "the published version",
  accepted: "the accepted manuscript, which may differ from the published version",
  preprint: "a preprint, which may differ from any published version",
};

/** What became of one identifier or address. */
export interface Fetched {
  asked: string;
  /** `copy`: its text was downloaded. `record`: only its record was found. The last three are how the library had it. */
  outcome: "copy" | "record" | "failed" | "held" | "waiting" | "withdrawn";
  /** Its authors, year and title. Null when they are not known. */
  work: string | null;
  version: Version | null;
  retracted: boolean;
  /** The proposal that it was waiting in already. */
  waitsIn: number | null;
  /** Where the copy came from, or why there is none, as sentences of plain text. */
  notes: string[];
}

type Result = Partial<Fetched> & Pick<Fetched, "outcome">;

/** Fetches the works of one request. What is to be proposed gathers in `entries` and `arrivals`. */
export class Fetcher {
  readonly entries: Entry[] = [];
  readonly arrivals: Arrival[] = [];
  private readonly library: Library;
  private readonly known: KnownWorks;
  private readonly folder: string;
  private readonly terms: Terms;
  private readonly catalogues: Catalogues;
  /** Under a DOI, for a work that is named twice in different ways. */
  private readonly done = new Map<string, Result>();

  /** The files are put in `folder`. */
  constructor(library: Library, known: KnownWorks, folder: string, signal: AbortSignal | undefined) {
    const network = library.machine.network ?? REAL_NETWORK;
    this.library = library;
    this.known = known;
    this.folder = folder;
    this.terms = { network, mostBytes: LIMITS.downloadBytes, timeMs: LIMITS.downloadMs, signal };
    this.catalogues = new Catalogues(library);
  }

  async fetch(wanted: Wanted): Promise<Fetched> {
    const result = this.terms.signal?.aborted
      ? failure("Time ran out before its turn came. Ask for it again.")
      : await this.named(wanted);
    // What follows the path may be a password or a key.
    const asked = written(wanted).replace(/(?<=:\/\/)[^/]*@|(?<=:\/\/.*)[?#].*/g, "");
    return { asked, work: null, version: null, retracted: false, waitsIn: null, notes: [], ...result };
  }

  /** `page` is the one that named it. */
  private async named(wanted: Wanted, page?: Page): Promise<Result> {
    if (wanted.kind === "url") return this.at(wanted.id);
    const { kind, id } = wanted;
    // A version that she names may be newer than the one that she holds.
    const isVersion = wanted.kind === "arxiv" && wanted.version !== "";
    const stated = kind === "doi" ? { DOI: id } : kind === "arxiv" ? { number: `arXiv:${id}` } : {};
    const here = this.here(stated, isVersion);
    if (here) return here;
    const all = await this.catalogues.describe(wanted);
    const described = { ...all, record: all.record ?? (page?.record?.title ? page.record : null) };
    if (page?.pdf) described.copies = [{ url: page.pdf, version: null }, ...all.copies];
    return this.obtain(described, written(wanted), isVersion);
  }

  private async obtain(all: Description, stem: string, isVersion = false): Promise<Result> {
    const { record, describedBy, retractedAt, failed, unlisted } = all;
    const silent =
      failed.length > 0 ? [`${series(failed)} gave no answer, so it is worth trying again later.`] : [];
    if (!record) {
      const unknown = unlisted.length > 0 ? [`It is not known to ${series(unlisted, "or")}.`] : [];
      return failure(...unknown, ...(silent.length > 0 ? silent : ["Check it for a slip."]));
    }
    const retracted = retractedAt.length > 0;
    const warning = retracted ? [`RETRACTED or withdrawn, according to ${series(retractedAt)}.`] : [];
    const doi = record.DOI?.toLowerCase();
    const here = this.here(record, isVersion) ?? (isVersion ? null : this.done.get(doi ?? ""));
    if (here) return { notes: warning, retracted, ...here };
    const { copy, problems } = await firstCopy(all.copies, record, this.terms, this.library.machine);
    const isHeld = !copy || this.library.main.manifest.files.get(sha256(copy.bytes)) !== null;
    const same = isVersion && isHeld && this.here(record, false);
    if (same) return { ...same, retracted, notes: [...warning, ...problems] };
    const why =
      problems.length > 0 ? ["No open copy could be had.", ...problems] : ["No open copy was found."];
    const { note, versionOf } = this.kinOf(record, copy !== null);
    const notes = [
      ...warning,
      ...(note ? [note] : []),
      ...(copy ? [provenanceOf(copy)] : [...why, ...silent, ...(all.remark ? [all.remark] : [])]),
      ...(copy && failed.includes("Crossref")
        ? ["Crossref gave no answer, so a retraction may have been missed."]
        : []),
    ];
    const name = `${stem.replace(/[^\w.-]+/g, "_").slice(0, NAME_CHARS)}${copy?.version ? `-${copy.version}` : ""}`;
    const files = copy ? [await this.keep(copy.bytes, `${name}.${copy.extension}`)] : [];
    const flags = retracted ? ["retracted"] : [];
    this.entries.push({ record, describedBy, files, marks: notes, flags, versionOf });
    const work = describeWork({ id: "", ...describedAs(record) });
    const result: Result = {
      outcome: copy ? "copy" : "record",
      work,
      version: copy?.version ?? null,
      retracted,
      notes,
    };
    if (doi) this.done.set(doi, result);
    return result;
  }

  /** An address may be of a file, of a page that stands for a work, or of a page that is the work. */
  private async at(address: string): Promise<Result> {
    const got = await download(address, this.terms);
    const inAddress = doiInAddress(address);
    if ("problem" in got)
      return inAddress ? this.named(inAddress) : failure(`${siteOf(address)} ${got.problem}.`, BY_HAND);
    const { url, bytes } = got;
    const form = formOf(bytes);
    const last = flattened(decoded(url.pathname.split("/").findLast(Boolean) ?? url.hostname));
    const stem = last
      .replace(/\.(?:pdf|xml|html?)$/i, "")
      .replace(/[\\/]|^\./g, "_")
      .slice(0, NAME_CHARS);
    if (form === "html") {
      const page = await pageAt(url, bytes);
      const named = wantedBy(page.arxiv ? `arXiv:${page.arxiv}` : (page.record?.DOI ?? "")) ?? inAddress;
      if (named) return this.named(named, page);
      const copies = page.pdf ? [{ url: page.pdf, version: null }] : [];
      const alone = { describedBy: "file", retractedAt: [], unlisted: [], failed: [], copies };
      if (page.record?.title) return this.obtain({ ...alone, record: page.record }, stem);
    }
    const name = form ? `${stem}.${form}` : stem;
    const read = await extract(name, bytes, { machine: this.library.machine });
    const refusal = (what: string): Result => failure(`${url.host} ${what}.`, BY_HAND);
    if (!read.readable && read.flag === "paywall")
      return inAddress ? this.named(inAddress) : refusal(PAYWALL);
    // A PDF that cannot be read goes to quarantine, as it would from her disk.
    if (!read.readable && form !== "pdf") return refusal("gave nothing that Carrel can read");
    if (read.readable && read.mediaType.startsWith("text/") && !isArticle(read.markdown))
      return refusal("gave a page that names no paper, and has too little text to be one");
    this.arrivals.push(await this.keep(bytes, name));
    const work = read.readable && read.title ? `“${read.title}”` : null;
    return { outcome: "copy", work, notes: [`It is from ${url.host}.`] };
  }

  /** Null when there is something to fetch for it. */
  private here(record: CslRecord, isVersion: boolean): Result | null {
    const standing = standingOf(this.library, this.known, record);
    if (!standing || standing.state === "without-text") return null;
    const { state, hasFile, work, proposal } = standing;
    if (state !== "withdrawn" && (isVersion || !hasFile)) return null;
    return { outcome: state, work: describeWork(work), waitsIn: proposal };
  }

  /** What she holds of a work that is fetched all the same. A record alone joins nothing: its pages are not her text's. */
  private kinOf(record: CslRecord, hasCopy: boolean): { note?: string; versionOf?: Work } {
    const standing = standingOf(this.library, this.known, record);
    if (standing) return standing.state === "without-text" ? { note: "You hold its record already." } : {};
    const described = describedAs(record);
    const other = this.library.main.works().find((work) => looksLikeVersion(described, work));
    if (!other) return {};
    // A preprint has one published form.
    if (!hasCopy || this.entries.some(({ versionOf }) => versionOf?.id === other.id))
      return { note: `You seem to hold another version of it, which stays apart: ${describeWork(other)}.` };
    return {
      note: `It joins a work that you hold, as another version: ${describeWork(other)}.`,
      versionOf: other,
    };
  }

  private async keep(bytes: Buffer, name: string): Promise<Arrival> {
    const path = join(this.folder, sha256(bytes));
    await writeFile(path, bytes);
    return { path, name };
  }
}

function failure(...notes: string[]): Result {
  return { outcome: "failed", notes };
}

function provenanceOf({ site, version }: Copy): string {
  return `The copy is from ${site}${version ? `, and is ${VERSION_WORDS[version]}` : ", which does not say what version it is"}.`;
}

function isArticle(markdown: string): boolean {
  const prose = markdown.split(/\n{2,}/).filter(({ length }) => length > PARAGRAPH_CHARS);
  return prose.join("").length > ARTICLE_CHARS;
}
