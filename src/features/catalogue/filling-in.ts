import type { CslRecord } from "../../base/citations/csl.ts";
import { CARREL } from "../../base/core/actor.ts";
import { timestamp } from "../../base/core/machine.ts";
import { clip } from "../../base/core/markdown-text.ts";
import { count, series } from "../../base/core/words.ts";
import { Arxiv } from "../../base/external/look-ups/arxiv.ts";
import { Crossref } from "../../base/external/look-ups/crossref.ts";
import { withCorrection } from "../../kernel/library/description.ts";
import type { Library } from "../../kernel/library/library.ts";
import type { Work } from "../../kernel/library/manifest.ts";
import { proposalName } from "../../kernel/library/proposal-name.ts";
import { begin, changeId } from "../../kernel/proposals/proposing.ts";
import type { Chore } from "../../kernel/reconciler/duties.ts";
import type { Worker } from "../../kernel/reconciler/worker.ts";
import { ARXIV_DOI } from "../holdings/identify/look-ups.ts";
import { recordInFields } from "../holdings/identify/stated-record.ts";
import { labelOf, shownValue } from "../holdings/intake/correctable.ts";
import { correctionTime, type Mended } from "../holdings/intake/mending.ts";
import { Shelver } from "../holdings/intake/shelving.ts";
import { shortId } from "../holdings/intake/works.ts";
import { UpkeepTables } from "../upkeep/record.ts";
import { gapsFilledBy, isOfWork, isWorthAsking } from "./gaps.ts";

const NAME = "catalogue check";
const TITLE = "Fill in the catalogue";
const REASON = "The catalogue lacked these details";
/** The rest stay due, and the next run adds them to the same proposal. */
const LONGEST_RUN_MS = 5 * 60_000;
const SOURCES = { crossref: "Crossref", arxiv: "arXiv", file: "its file" };

/** Offers the details that works lack. Each source is asked about a work once, so what she rejects does not come back. */
export const FILLING_IN: Chore = {
  name: NAME,
  command: "carrel maintain",
  schedule: (library) =>
    questions(library).length > 0 ? { last: null, due: timestamp(library.machine.now()) } : null,
  run,
};

interface Question {
  work: Work;
  source: keyof typeof SOURCES;
  /** The DOI or the arXiv id. */
  about: string;
  /** What the file says. */
  stated?: CslRecord;
}

function idOf({ work, source, about }: Question): string {
  return `${work.id} ${source} ${about}`;
}

function questions({ main, state }: Library): Question[] {
  const mayAsk = main.rules.settings()["look-ups"];
  const workOf = new Map(main.manifest.expressions.all().map(({ id, work }) => [id, work]));
  const fieldsOf = new Map(
    main.manifest.files.all().map((file) => [workOf.get(file.expression ?? ""), file.fields]),
  );
  const { covered } = state.of(UpkeepTables);
  return main
    .works()
    .flatMap((work) => {
      const all: Question[] = [];
      if (mayAsk && isWorthAsking(work)) {
        if (work.doi && !ARXIV_DOI.test(work.doi)) all.push({ work, source: "crossref", about: work.doi });
        else if (work.arxiv) all.push({ work, source: "arxiv", about: work.arxiv });
      }
      // A reading note's front matter is about the work that was read.
      const stated = work.about ? {} : recordInFields(fieldsOf.get(work.id) ?? {}, work.year);
      const isPublished = stated["container-title"] ?? stated.publisher;
      if (isPublished && Object.keys(gapsFilledBy(work, stated)).length > 0)
        all.push({ work, source: "file", about: "", stated });
      return all;
    })
    .filter((question) => !covered.get(`${NAME} ${idOf(question)}`));
}

async function run({ library, id: worker, signal }: Worker): ReturnType<Chore["run"]> {
  const due = questions(library);
  const services = { crossref: new Crossref(library.machine.env), arxiv: new Arxiv(library.machine.env) };
  const shelver = new Shelver(library, CARREL);
  const filled = new Map<string, Work>();
  const offers: (Mended & { question: string })[] = [];
  const covered: string[] = [];
  const strangers: string[] = [];
  let failed = 0;
  const end = performance.now() + LONGEST_RUN_MS;
  // Begun at another place each time, so that a few that always fail cannot keep the rest from being asked.
  const place = ({ work }: Question): string => shortId(`${timestamp(library.machine.now())} ${work.id}`);
  const ordered = due
    .map((one) => ({ ...one, place: place(one) }))
    .sort((a, b) => a.place.localeCompare(b.place));
  for (const question of ordered) {
    if (signal?.aborted || performance.now() > end) break;
    const { source, about, stated } = question;
    const work = filled.get(question.work.id) ?? question.work;
    const found = source === "file" ? { title: work.title, csl: stated } : await services[source].find(about);
    if (found === "failed") failed++;
    else covered.push(idOf(question));
    if (typeof found === "string") continue;
    const isSame = source === "file" || isOfWork(work, found.title);
    if (!isSame) strangers.push(`“${clip(work.title, 60)}”`);
    const csl = isSame ? gapsFilledBy(work, found.csl ?? {}) : {};
    if (Object.keys(csl).length === 0) continue;
    const time = correctionTime(library, work.id);
    const id = shortId(`fill ${idOf(question)} ${time}`);
    const correction = { id, work: work.id, time, reason: REASON, fields: {}, csl, source };
    const now = withCorrection(work, correction);
    filled.set(work.id, now);
    const gains = Object.keys(csl).map((field) => `${labelOf(field)} “${clip(shownValue(now, field), 80)}”`);
    const summary = `“${clip(work.title, 80)}” gets, from ${SOURCES[source]}: ${gains.join(", ")}.`;
    const files = [await shelver.entry("corrections", correction)];
    offers.push({
      question: idOf(question),
      mending: { kind: "correction", subject: work.id, summary },
      files,
    });
  }
  await shelver.flush();
  const proposal = await library.append({ subject: TITLE, actor: CARREL, reason: REASON }, (draft, time) => {
    if (covered.length > 0) draft.add({ type: "chore.released", chore: NAME, worker, covered });
    if (offers.length === 0) return null;
    const open = draft.state.proposals
      .where("status", "open")
      .find(({ title, actor }) => title === TITLE && actor.kind === "code");
    const opening = { kind: "holdings" as const, title: TITLE, reason: REASON };
    const proposal = open?.number ?? begin({ draft, view: library, time, actor: CARREL }, opening).proposal;
    for (const { question, mending, files } of offers)
      draft.add({ type: "mending.proposed", proposal, change: changeId(proposal, question), mending, files });
    return proposal;
  });
  const left = due.length - covered.length;
  const summary = [
    proposal === null
      ? "Nothing was found to add to the catalogue."
      : `Details were found for ${count(filled.size, "work")}: see ${proposalName(library, proposal)}.`,
    strangers.length > 0 &&
      `Nothing was taken for ${series(strangers)}, whose identifier is listed under another title. \`/correct\` changes either.`,
    failed > 0 && `There was no answer about ${count(failed, "work")}.`,
    left > 0 && `The next \`carrel maintain\` asks about the ${left} still due.`,
  ];
  return { ok: failed === 0, summary: summary.filter(Boolean).join(" ") };
}
