import { CARREL } from "../../base/core/actor.ts";
import { sha256 } from "../../base/core/hash.ts";
import { isAhead, timestamp } from "../../base/core/machine.ts";
import { clip } from "../../base/core/markdown-text.ts";
import { count } from "../../base/core/words.ts";
import { Crossref } from "../../base/external/look-ups/crossref.ts";
import type { Listing } from "../../base/external/look-ups/service.ts";
import type { Library } from "../../kernel/library/library.ts";
import type { Work } from "../../kernel/library/manifest.ts";
import { proposalName } from "../../kernel/library/proposal-name.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { begin } from "../../kernel/proposals/proposing.ts";
import type { Chore } from "../../kernel/reconciler/duties.ts";
import type { Worker } from "../../kernel/reconciler/worker.ts";
import { ARXIV_DOI } from "../holdings/identify/look-ups.ts";
import { UpkeepTables } from "../upkeep/record.ts";
import { retract } from "./propose.ts";
import { CurationTables } from "./record.ts";

const NAME = "retraction check";
const EVERY_MS = 30 * 86_400_000;
/** A few minutes at Crossref's rate. The rest stay due for the next run. */
const MOST_IN_A_RUN = 1000;

/** Asks Crossref again about each DOI, and proposes the retractions that it reports. */
export const RETRACTION_CHECK: Chore = { name: NAME, command: "carrel maintain", schedule, run };

interface Watched {
  work: Work;
  doi: string;
  last: string | null;
  due: number;
}

function watched({ main, state, machine }: Library): Watched[] {
  if (!main.rules.settings()["look-ups"]) return [];
  const now = machine.now();
  return main.works().flatMap((work) => {
    if (!work.doi || ARXIV_DOI.test(work.doi)) return [];
    const last = state.of(UpkeepTables).covered.get(`${NAME} ${work.id}`)?.time ?? null;
    const due = last && !isAhead(last, now) ? Date.parse(last) + EVERY_MS : now.getTime();
    return { work, doi: work.doi, last, due };
  });
}

function schedule(library: Library): ReturnType<Chore["schedule"]> {
  const all = watched(library);
  if (all.length === 0) return null;
  const due = all.reduce((soonest, one) => Math.min(soonest, one.due), Infinity);
  const times = all.flatMap(({ last }) => last ?? []).sort();
  return { last: times.at(-1) ?? null, due: timestamp(new Date(due)) };
}

async function run({ library, id: worker, signal }: Worker): ReturnType<Chore["run"]> {
  const all = watched(library);
  const now = library.machine.now();
  // In a new order each time, so that a few DOIs that always fail cannot keep the rest from being asked.
  const due = all
    .filter((one) => one.due <= now.getTime())
    .map((one) => ({ ...one, place: sha256(`${timestamp(now)} ${one.doi}`) }))
    .sort((a, b) => (a.place < b.place ? -1 : 1));
  const crossref = new Crossref(library.machine.env);
  const covered: string[] = [];
  const reported: { work: Work; listing: Listing }[] = [];
  let failed = 0;
  for (const { work, doi } of due.slice(0, MOST_IN_A_RUN)) {
    if (signal?.aborted) break;
    const found = await crossref.find(doi);
    if (found === "failed") failed++;
    else covered.push(work.id);
    if (typeof found === "object" && found.retracted) reported.push({ work, listing: found });
  }
  const heading = { subject: "Ask Crossref about retractions", actor: CARREL, reason: "It was due" };
  const proposals = await library.append(heading, (draft, time) => {
    if (covered.length > 0) draft.add({ type: "chore.released", chore: NAME, worker, covered });
    return reported
      .filter(({ work }) => isNews(library, work))
      .map(({ work, listing }) => {
        const title = `Retract “${clip(work.title, 80)}”`;
        const entry = { draft, view: library, time, actor: CARREL };
        const proposing = begin(entry, { kind: "map", title, reason: reasonFor(work, listing) });
        retract(proposing, { of: "work", id: work.id });
        return `Crossref reports “${clip(work.title, 80)}” as retracted: see ${proposalName(library, proposing.proposal)}.`;
      });
  });
  const left = due.length - covered.length;
  const summary = [
    `Crossref answered about ${count(covered.length, "DOI")}.`,
    ...(proposals.length > 0 || covered.length === 0 ? proposals : ["No new retraction was reported."]),
    failed > 0 && `It gave no answer about ${count(failed, "DOI")}.`,
    left > 0 && `The next \`carrel maintain\` asks about the ${left} still due.`,
  ];
  return { ok: failed === 0, summary: summary.filter(Boolean).join(" ") };
}

/** Not when its retraction is waiting or merged, or when she has had this report before and kept the work. */
function isNews({ state, main }: LibraryView, { id }: Work): boolean {
  const earlier = state.proposals.among(
    state
      .of(CurationTables)
      .changes.where("subject", id)
      .map(({ proposal }) => String(proposal)),
  );
  return (
    !main.manifest.tombstones.get(id) &&
    !earlier.some(({ status, actor }) => status === "open" || actor.kind === "code")
  );
}

/** With Crossref's own title, by which she can see whether the DOI is of another work. */
function reasonFor({ doi }: Work, { title, notice }: Listing): string {
  return [
    `Crossref reports that doi:${doi}${title ? `, “${clip(title, 120)}”,` : ""} was retracted`,
    notice?.date && ` on ${notice.date}`,
    notice?.doi && `. The notice is doi:${notice.doi}`,
  ]
    .filter(Boolean)
    .join("");
}
