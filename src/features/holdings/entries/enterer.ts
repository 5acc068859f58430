import { CslRecord } from "../../../base/citations/csl.ts";
import { sha256 } from "../../../base/core/hash.ts";
import { clip } from "../../../base/core/markdown-text.ts";
import { hyphenated, series } from "../../../base/core/words.ts";
import { describedAs, untitled, withCorrection } from "../../../kernel/library/description.ts";
import type { Library } from "../../../kernel/library/library.ts";
import type { Work } from "../../../kernel/library/manifest.ts";
import { withoutKeys } from "../../../kernel/library/pasted-secrets.ts";
import type { Mending, ProposedFile } from "../../../kernel/record/events/proposals.ts";
import type { Arrival } from "../intake/gather.ts";
import { readMaster } from "../intake/master.ts";
import type { Given, Shelver } from "../intake/shelving.ts";
import { faultOfTag, tidyTag } from "../intake/tagging.ts";
import { shortId } from "../intake/works.ts";
import { changedFields, lackingFields, newTags } from "./changes.ts";
import { type AddedEntry, type Entry, IMPORTED } from "./entry.ts";
import { asAttached, asNote, asOwnNote, asVersion } from "./given.ts";
import { type HeldNote, heldNotes, newNotes } from "./held-notes.ts";
import { type Correction, type Known, type KnownWorks, keyLabel } from "./known-works.ts";
import { areRivals, type Description, haveLikeTitles } from "./same-work.ts";

const KEY_REMOVED = "What looks like a key or token was taken out of it: revoke that.";

/** One entry, as an item of a proposal. */
export interface Proposed {
  change: string;
  mending: Mending;
  files: ProposedFile[];
}

/** Shelves a file, and says whether it has text. */
type Take = (arrival: Arrival, given: Given) => Promise<boolean>;

type Change = Pick<Correction, "fields" | "csl" | "retag">;

/** Makes each entry of a batch a new work, or corrections to the work that it is of. */
export class Enterer {
  readonly added: AddedEntry[] = [];
  readonly proposed: Proposed[] = [];
  private readonly library: Library;
  private readonly shelver: Shelver;
  private readonly limit: number;
  /** The works that an entry of this batch has described. */
  private readonly described = new Set<string>();
  private readonly tagFaults = new Map<string, string | null>();
  private notes: Promise<Map<string, HeldNote[]>> | null = null;

  constructor(library: Library, shelver: Shelver, limit: number) {
    this.library = library;
    this.shelver = shelver;
    this.limit = limit;
  }

  async enter(entry: Entry, take: Take): Promise<void> {
    const { describedBy, files = [], notes = [] } = entry;
    if (entry.isNote) return this.enterNote(entry, take);
    const known = await this.shelver.works.known();
    const marks = [...(entry.marks ?? [])];
    const clean = withoutKeys(this.library, JSON.stringify([entry.record, entry.key ?? ""]));
    if (clean.removed > 0) marks.push(KEY_REMOVED);
    const [record, written] = JSON.parse(clean.text) as [unknown, string];
    const wanted = { ...describedAs(CslRecord.parse(record)), describedBy };
    wanted.title ||= untitled(wanted.csl);
    const tags = this.fitTags(entry.tags ?? [], marks);
    const ownId = shortId(`entry ${JSON.stringify([written, wanted.csl])}`);
    const found = known.withId(ownId) ?? (await this.find(known, wanted, written, files));
    if (!found && entry.versionOf) {
      for (const file of files) await take(file, asVersion(entry.versionOf, wanted, entry.flags));
      return;
    }
    const key = freeKey(known, written, found, marks);

    const work = found ?? newWork(known, wanted, ownId, key, tags);
    const isWithdrawn = work.isHeld && this.library.main.manifest.tombstones.get(work.row.id) !== null;
    if (isWithdrawn) marks.push("You have withdrawn this work, and it stays so.");
    const changes = found && !isWithdrawn ? this.changesTo(found, wanted, key, tags, marks) : [];
    const writes = await this.corrections(work, changes, describedBy);
    if (key && found) known.file(keyLabel(key), work);
    const isFirst = !this.described.has(work.row.id);
    this.described.add(work.row.id);

    for (const file of files) if (await take(file, asAttached(work, entry.flags))) work.hasFile = true;
    for (const { text, replaces } of newNotes(notes, notes.length > 0 ? await this.notesOn(work) : []))
      await take(...asNote(work, text, isFirst ? replaces : []));
    const { id, title } = work.now;
    const outcome = !found ? "new" : changes.length > 0 ? "joined" : "unchanged";
    const told = marks.map((mark) => withoutKeys(this.library, mark).text);
    this.added.push({ work: id, key: written || null, title, outcome, hasText: work.hasFile, marks: told });
    if (outcome === "unchanged") return;
    if (!work.isHeld) writes.unshift(await this.shelver.entry("works", work.row));
    const named = `“${clip(title, 200)}”${work.now.key ? ` (${work.now.key})` : ""}`;
    const summary = found ? `${named} gets ${series(changes.flatMap(changeText))}.` : named;
    this.proposed.push({
      change: sha256(JSON.stringify(writes)),
      mending: {
        kind: "entry",
        subject: id,
        summary,
        entry: { isNew: !found, hasText: work.hasFile, marks: told },
      },
      files: writes,
    });
  }

  private async enterNote({ notes = [], tags = [] }: Entry, take: Take): Promise<void> {
    for (const note of notes) {
      const marks: string[] = [];
      const [arrival, given] = asOwnNote(withoutKeys(this.library, note).text, this.fitTags(tags, marks));
      const { id = "", title = "" } = given.placed?.work ?? {};
      const outcome = (await this.shelver.works.known()).withId(id) ? "unchanged" : "new";
      if (withoutKeys(this.library, note).removed > 0) marks.push(KEY_REMOVED);
      this.added.push({ work: id, key: null, title, outcome, hasText: await take(arrival, given), marks });
    }
  }

  private async notesOn({ row, isHeld }: Known): Promise<HeldNote[]> {
    if (!isHeld) return [];
    this.notes ??= heldNotes(this.library);
    return (await this.notes).get(row.id) ?? [];
  }

  /** The surest sign first. */
  private async find(
    known: KnownWorks,
    wanted: Description,
    key: string,
    files: Arrival[],
  ): Promise<Known | undefined> {
    const isLike = ({ row, now }: Known): boolean => [now, row].some((one) => haveLikeTitles(wanted, one));
    // Chapters share their book's file, and sometimes its DOI.
    const mayBe = (work: Known): boolean =>
      isLike(work) ||
      (work.row.describedBy !== IMPORTED && !work.now.key && !this.described.has(work.row.id));
    const keyed = key ? known.withKey(key) : [];
    const identified = known.identified(wanted);
    const sure =
      keyed.find((work) => identified.includes(work)) ??
      keyed.find((work) => isLike(work) && !areRivals({ ...wanted, csl: undefined }, work.now)) ??
      identified.find(
        (work) => mayBe(work) || (wanted.csl?.type !== "chapter" && !this.described.has(work.row.id)),
      );
    if (sure) return sure;
    for (const file of files) {
      const master = await readMaster(file, this.limit);
      const holder = "readable" in master ? undefined : known.withFile(master.sha256);
      if (holder && mayBe(holder) && !areRivals(wanted, holder.now)) return holder;
    }
    return known.described(wanted)[0];
  }

  private changesTo(
    work: Known,
    wanted: Description,
    key: string | null,
    tags: string[],
    marks: string[],
  ): Change[] {
    const retags = newTags(work, tags).map((tag) => ({ fields: {}, retag: { tag } }));
    if (this.described.has(work.row.id)) {
      marks.push("An earlier entry is of the same work, so this one only adds what that lacks.");
      const csl = lackingFields(work, wanted.csl ?? {});
      return csl ? [{ fields: {}, csl }, ...retags] : retags;
    }
    const { csl, kept } = changedFields(work, wanted.csl ?? {}, wanted.describedBy ?? IMPORTED);
    if (kept.length > 0) marks.push(`Your correction of its ${series(kept)} stands.`);
    const fields = {
      ...(key && { key }),
      ...(csl && wanted.arxiv && !work.now.arxiv && !work.row.arxiv && { arxiv: wanted.arxiv }),
    };
    return csl || key ? [{ fields, ...(csl && { csl }) }, ...retags] : retags;
  }

  private async corrections(work: Known, changes: Change[], source: string): Promise<ProposedFile[]> {
    const reason =
      source === IMPORTED ? "It is so in the catalogue that was imported" : `It is so at ${source}`;
    const files: ProposedFile[] = [];
    for (const change of changes) {
      // Corrections apply in order of time, so two must not tie.
      const after = work.corrections.map(({ time }) => Date.parse(time) + 1);
      const time = new Date(Math.max(this.library.machine.now().getTime(), ...after)).toISOString();
      const id = shortId(JSON.stringify([work.row.id, time, change]));
      const correction = { id, work: work.row.id, time, reason, ...change, source };
      work.corrections.push(correction);
      work.now = withCorrection(work.now, correction);
      files.push(await this.shelver.entry("corrections", correction));
    }
    return files;
  }

  private fitTags(written: string[], marks: string[]): string[] {
    const tags = new Map<string, string>();
    for (const tag of written.map(tidyTag).filter(Boolean)) {
      if (!this.tagFaults.has(tag)) this.tagFaults.set(tag, faultOfTag(this.library, tag));
      const fault = this.tagFaults.get(tag);
      if (fault) marks.push(`One of its tags was left out. ${fault}`);
      else if (!tags.has(hyphenated(tag))) tags.set(hyphenated(tag), tag);
    }
    return [...tags.values()].sort((a, b) => a.localeCompare(b, "en"));
  }
}

/** The key to give. One that is in use never moves or changes, since her manuscripts cite it. */
function freeKey(known: KnownWorks, key: string, work: Known | undefined, marks: string[]): string | null {
  if (!key) return null;
  const holders = known.withKey(key);
  if (work && holders.includes(work)) return null;
  if (work?.now.key) marks.push(`The work keeps the key ${work.now.key}.`);
  else if (holders[0])
    marks.push(`Its key belongs to “${clip(holders[0].now.title, 60)}”, so it gets another.`);
  else return key;
  return null;
}

function newWork(
  known: KnownWorks,
  wanted: Description,
  ownId: string,
  key: string | null,
  tags: string[],
): Known {
  // The id that a file with this DOI would give, so that two proposals of it make one work.
  const byDoi = wanted.doi && shortId(`work ${wanted.doi}`);
  const id = byDoi && !known.withId(byDoi) ? byDoi : ownId;
  const row: Work = { id, ...wanted, ...(key && { key }), ...(tags.length > 0 && { tags }) };
  const work = { row, now: row, corrections: [], isHeld: false, hasFile: false };
  known.add(work);
  return work;
}

function changeText({ fields, csl = {}, retag }: Change): string[] {
  const values = Object.entries(csl).map(([field, value]) =>
    typeof value === "string" ? `${field} “${clip(value, 60)}”` : field,
  );
  return [...(fields.key ? ["its key"] : []), ...values, ...(retag ? [`the tag “${retag.tag}”`] : [])];
}
