import type { Actor } from "../../../base/core/actor.ts";
import { CarrelError } from "../../../base/core/errors.ts";
import { readJson } from "../../../base/core/hash.ts";
import { timestamp } from "../../../base/core/machine.ts";
import { code, plain } from "../../../base/core/markdown-text.ts";
import { behindLfs } from "../../../base/git/lfs.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { Correction, type HeldFile, titleOf, type Work } from "../../../kernel/library/manifest.ts";
import { movesAt, placed } from "../../../kernel/library/moves.ts";
import type { Drafting } from "../../../kernel/record/drafting.ts";
import type { Mending, ProposedFile } from "../../../kernel/record/events/proposals.ts";
import { extract } from "../extract/extract.ts";
import { type Identifiers, identifiersInFields, NO_IDENTIFIERS } from "../extract/identifiers.ts";
import type { Identity } from "../identify/titles.ts";
import { extractedWithoutSecrets } from "./secrets.ts";
import type { Described } from "./shelf-marks.ts";
import { identifiersIn, Shelver } from "./shelving.ts";
import { shortId } from "./works.ts";

export const CORRECTABLE = {
  title: "title",
  authors: "authors",
  year: "year",
  doi: "DOI",
  arxiv: "arXiv id",
  isbn: "ISBN",
  ssrn: "SSRN id",
};
export type Correctable = keyof typeof CORRECTABLE;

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

export async function correctWork(
  library: Library,
  work: Work,
  field: Correctable,
  written: string,
  { actor, reason }: Request,
): Promise<Mended> {
  const value = valueIn(field, written);
  const [was, now] = [shown(work[field]), shown(value)];
  const confirms = field === "title" && work.describedBy === "model";
  if (was === now && !confirms)
    throw new CarrelError("bad-input", `Its ${CORRECTABLE[field]} is ${plain(now)} already.`, "");
  if (field === "doi" && typeof value === "string") await assertDoiIsFree(library, value);
  // Corrections apply in order of time, so two in one second must not tie.
  const { state, main, machine } = library;
  const earlier = main.manifest.corrections.where("work", work.id).map(({ time }) => Date.parse(time) + 1);
  const time = new Date(Math.max(machine.now().getTime(), ...earlier)).toISOString();
  const fields = { [field]: value, ...(field === "title" && { describedBy: "person" }) };
  const id = shortId(JSON.stringify([work.id, time, fields, reason, state.counters.get().proposal]));
  const shelver = new Shelver(library, actor);
  const files = [await shelver.entry("corrections", { id, work: work.id, time, reason, fields })];
  await shelver.flush();
  const summary = `The ${CORRECTABLE[field]} of “${work.title}” changes from ${was} to ${now}.`;
  return { mending: { kind: "correction", subject: work.id, summary }, files };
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

function valueIn(field: Correctable, written: string): Work[Correctable] {
  if (field === "title") return written;
  const isNone = written.toLowerCase() === "none";
  if (field === "authors") return isNone ? [] : written.split(";").flatMap((author) => author.trim() || []);
  if (isNone) return null;
  const value = field === "year" ? Number(/^\d{1,4}$/.exec(written)?.[0]) : identifierIn(field, written);
  if (value) return value;
  throw new CarrelError(
    "bad-input",
    `${code(written)} is not a valid ${CORRECTABLE[field]}.`,
    "Check it for a slip, or write `none` to remove it.",
  );
}

/** Read by the rules for a note's front matter, so that it is stored in the same form. */
function identifierIn(field: keyof Identifiers, written: string): string | null {
  const found = identifiersInFields({ [field]: written })[field];
  return field === "doi" ? (found?.toLowerCase() ?? null) : found;
}

function shown(value: Work[Correctable]): string {
  const text = Array.isArray(value) ? value.join("; ") : String(value ?? "");
  return text ? `“${text}”` : "none";
}
