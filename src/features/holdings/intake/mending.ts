import type { Actor } from "../../../base/core/actor.ts";
import { CarrelError } from "../../../base/core/errors.ts";
import { readJson } from "../../../base/core/hash.ts";
import { timestamp } from "../../../base/core/machine.ts";
import { clip, code, plain } from "../../../base/core/markdown-text.ts";
import { behindLfs } from "../../../base/git/lfs.ts";
import { citedWorks } from "../../../kernel/library/catalogue.ts";
import { recordOf, withCorrection } from "../../../kernel/library/description.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { Correction, type HeldFile, titleOf, type Work } from "../../../kernel/library/manifest.ts";
import { movesAt, placed } from "../../../kernel/library/moves.ts";
import type { Drafting } from "../../../kernel/record/drafting.ts";
import type { Mending, ProposedFile } from "../../../kernel/record/events/proposals.ts";
import { extract } from "../extract/extract.ts";
import { NO_IDENTIFIERS } from "../extract/identifiers.ts";
import type { Identity } from "../identify/titles.ts";
import { changeOf, labelOf, shownValue } from "./correctable.ts";
import { extractedWithoutSecrets } from "./secrets.ts";
import type { Described } from "./shelf-marks.ts";
import { identifiersIn, Shelver } from "./shelving.ts";
import { shortId } from "./works.ts";

/** A change to the catalogue, whose blobs are stored, ready to be proposed. */
export interface Mended {
  mending: Mending;
  files: ProposedFile[];
  calls?(draft: Drafting): void;
}

interface Request {
  actor: Actor;
  reason: string;
}

/** What a new value would change, as plain text. Null when the work has it already. */
export function correctionSummary(work: Work, field: string, written: string): string | null {
  const after = withCorrection(work, changeOf(field, written));
  const [was = "", now = ""] = [work, after].map((one) => shownValue(one, field));
  const confirms = field === "title" && work.describedBy === "model";
  // The same words may be parted anew, as when a name is marked as an institution's.
  const isParted = JSON.stringify(recordOf(work)[field]) !== JSON.stringify(recordOf(after)[field]);
  if (was === now && !confirms && !isParted) return null;
  return `The ${labelOf(field)} of “${work.title}” changes from ${shown(clip(was, 400))} to ${shown(now)}.`;
}

export async function correctWork(
  library: Library,
  work: Work,
  field: string,
  written: string,
  { actor, reason }: Request,
): Promise<Mended> {
  const summary = correctionSummary(work, field, written);
  if (summary === null) {
    const value = plain(shown(shownValue(work, field)));
    throw new CarrelError("bad-input", `Its ${labelOf(field)} is ${value} already.`, "");
  }
  const change = changeOf(field, written);
  const time = correctionTime(library, work.id);
  const id = shortId(JSON.stringify([work.id, time, change, reason, library.state.counters.get().proposal]));
  if (change.fields.doi) await assertDoiIsFree(library, change.fields.doi);
  if (change.fields.key) await assertKeyIsFree(library, work, change.fields.key);
  const shelver = new Shelver(library, actor);
  const files = [await shelver.entry("corrections", { id, work: work.id, time, reason, ...change })];
  await shelver.flush();
  return { mending: { kind: "correction", subject: work.id, summary }, files };
}

/** Corrections apply in order of time, so two in one second must not tie. */
export function correctionTime({ main, machine }: Library, work: string): string {
  const earlier = main.manifest.corrections.where("work", work).map(({ time }) => Date.parse(time) + 1);
  return new Date(Math.max(machine.now().getTime(), ...earlier)).toISOString();
}

async function assertKeyIsFree({ main, state, repository }: Library, work: Work, key: string): Promise<void> {
  const isSame = (other: string | undefined): boolean => other?.toLowerCase() === key.toLowerCase();
  const holder = citedWorks(main).find((other) => other.id !== work.id && isSame(other.key));
  if (holder)
    throw new CarrelError(
      "bad-input",
      `${code(holder.key)} is the key of “${plain(holder.title)}”.`,
      "Choose another, or change that one first.",
    );
  for (const { mending, files = [] } of state.items.where("status", "waiting")) {
    if (mending?.kind !== "correction" || mending.tagging || mending.subject === work.id) continue;
    if (isSame(readJson(await repository.readBlob(files[0]?.oid ?? ""), Correction)?.fields.key))
      throw new CarrelError(
        "bad-input",
        "A proposal that is waiting gives that key to another work.",
        "Choose another, or decide that proposal first.",
      );
  }
}

async function assertDoiIsFree({ main, state, repository }: Library, doi: string): Promise<void> {
  const other = main.workWithDoi(doi);
  if (other)
    throw new CarrelError(
      "bad-input",
      `That is the DOI of “${plain(other.title)}”, and one DOI is one work.`,
      "If they are the same, `/supersede` one with the other. If not, correct that one first.",
    );
  for (const { holding, mending, files = [] } of state.items.where("status", "waiting")) {
    const blob = mending?.kind === "correction" ? await repository.readBlob(files[0]?.oid ?? "") : null;
    const proposed = [holding?.work && holding.identifiers?.doi, readJson(blob, Correction)?.fields.doi];
    if (proposed.some((one) => one?.toLowerCase() === doi.toLowerCase()))
      throw new CarrelError(
        "bad-input",
        "A proposal that is waiting gives that DOI to a work, and one DOI is one work.",
        "Decide that proposal first.",
      );
  }
}

/** The file is read again, since this machine may now have what it lacked, such as ocrmypdf. */
export async function releaseFile(
  library: Library,
  file: HeldFile,
  title: string | null,
  { actor, reason }: Request,
): Promise<Mended> {
  const { repository, main, machine } = library;
  const { id, name, bytes } = file;
  const { path } = placed(file, await movesAt(repository, main.commit));
  const blob = path && (await repository.read(main.commit, path));
  if (!blob)
    throw new CarrelError(
      "not-found",
      `No copy of ${code(name)} was kept.`,
      "Split or compress it, and add the result.",
    );
  const master = { name, sha256: id, bytes, content: await behindLfs(repository, blob) };
  const extraction = await extract(name, master.content, { machine });
  const read = extraction.readable ? extraction : extraction.overruled;
  const extracted = read ? extractedWithoutSecrets(library, read) : null;
  const shelver = new Shelver(library, actor);
  const found = extracted ? await shelver.cataloguer.identify(name, extracted) : UNREAD;
  const identity: Described = title
    ? { ...found, title, describedBy: "person", flags: found.flags.filter((flag) => flag !== "suggested") }
    : found;
  const { work, expression, files, ...catalogued } = await shelver.catalogue(master, identity, extracted);
  const flags = extraction.readable || extracted ? catalogued.flags : [extraction.flag];
  const identification = { identifiedBy: found.identifiedBy ?? "person", identifiers: identifiersIn(found) };
  const time = timestamp(machine.now());
  files.push(await shelver.entry("releases", { id, expression, time, reason, flags, ...identification }));
  await shelver.flush();
  const summary = [
    `${name} leaves quarantine, as “${titleOf(work)}”.`,
    !extraction.readable && `It will be catalogued, but cannot be searched or quoted. ${extraction.reason}`,
  ];
  return {
    mending: { kind: "release", subject: id, summary: summary.filter(Boolean).join(" ") },
    files,
    calls: shelver.cataloguer.takeCalls(),
  };
}

const UNREAD: Identity = {
  title: null,
  authors: [],
  year: null,
  ...NO_IDENTIFIERS,
  species: "note",
  identifiedBy: null,
  describedBy: "file",
  flags: [],
};

function shown(text: string): string {
  return text ? `“${text}”` : "none";
}
