// Whether search and the `offline` reply find the evidence that doctors marked in whole reports of trials.
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { z } from "zod";
import { parsePointer } from "../src/base/core/pointer.ts";
import { localModels } from "../src/base/local-models/installed.ts";
import type { LocalModels } from "../src/base/local-models/models.ts";
import { say } from "../src/features/conversation/say.ts";
import { add } from "../src/features/holdings/add.ts";
import { runtimeOn } from "../src/features.ts";
import { foundLibrary } from "../src/kernel/library/found.ts";
import { OFFLINE } from "../src/kernel/library/governance/binding.ts";
import { openLibrary } from "../src/kernel/library/locate.ts";
import { type Session, sessionIn } from "../src/kernel/operations/session.ts";
import { Meaning } from "../src/kernel/search/embeddings/meaning.ts";
import { localSource } from "../src/kernel/search/embeddings/vector-source.ts";
import { Vectors } from "../src/kernel/search/embeddings/vectors.ts";
import { passagesOf } from "../src/kernel/search/passages.ts";
import { Search } from "../src/kernel/search/search.ts";
import { plainFts } from "./retrieval-baseline.ts";
import { runTrial, sample } from "./role-trial.ts";
import {
  holdsEvidence,
  OFF_TOPIC,
  OTHER_KINDS,
  questionsOf,
  reworded,
  type TrialQuestion,
} from "./trials-questions.ts";

const NEEDED = { first: 0.5, five: 0.87, reply: 0.7, characters: 1600 };
const OF_EACH_KIND = 50;
const OVERRIDES = {
  "performer.model": OFFLINE,
  "librarian.model": OFFLINE,
  verifier: "off",
  scribe: "off",
  auditor: "off",
};

type Found = { name: string; text: string };
type Finder = (queries: string[]) => Promise<Found[][]>;
interface Asked {
  text: string;
  paper: string;
  answers(text: string): boolean;
}

function asked(question: TrialQuestion, text: string = question.question): Asked {
  return { text, paper: question.paper, answers: (found) => holdsEvidence(found, question) };
}

function mean(values: (number | boolean)[]): number {
  return values.reduce<number>((sum, value) => sum + Number(value), 0) / values.length;
}

function row(what: string, who: string, cases: number, figures: string, isMet = true): void {
  console.log(`| ${what} | ${who} | ${cases} | ${figures}${isMet ? "" : ": MISSED"} |`);
  if (!isMet) process.exitCode = 1;
}

async function searchRow(
  what: string,
  who: string,
  cases: Asked[],
  find: Finder,
  binds = false,
): Promise<void> {
  const found = await find(cases.map(({ text }) => text));
  const [first = 0, five = 0] = [1, 5].map((depth) =>
    mean(
      cases.map(({ paper, answers }, i) =>
        (found[i] ?? []).slice(0, depth).some(({ name, text }) => name === paper && answers(text)),
      ),
    ),
  );
  const isMet = !binds || (first >= NEEDED.first && five >= NEEDED.five);
  row(`${what}: first hit; first five`, who, cases.length, `${first.toFixed(2)}; ${five.toFixed(2)}`, isMet);
}

/** The passages are Carrel's own, so that the hits are of one length. */
function plainFinder(papers: string): Finder {
  const passages = readdirSync(papers).flatMap((name) =>
    passagesOf(readFileSync(join(papers, name), "utf8")).map(({ text }) => ({ name, text })),
  );
  const numbered = passages.map(({ text }, i) => ({ name: `${i}`, text }));
  return async (queries) =>
    plainFts(numbered, queries).map((hits) => hits.flatMap((i) => passages[Number(i)] ?? []));
}

function carrelFinder({ library }: Session, models: LocalModels): Finder {
  const search = new Search(library, new Meaning(library, { models, tell: console.error }));
  return async (queries) => {
    const found: Found[][] = [];
    for (const query of queries) found.push(await search.seek(query, "store", 5));
    return found;
  };
}

/** Each in a conversation of its own. */
async function repliesTo(session: Session, texts: string[]): Promise<{ text: string; papers: string[] }[]> {
  const replies = [];
  for (const text of texts) {
    const { reply } = (await say(session, { text, overrides: OVERRIDES })).said;
    const papers = (reply?.citations ?? []).map(
      (pointer) => session.library.main.held(parsePointer(pointer).id)?.file.name ?? "",
    );
    replies.push({ text: reply?.text ?? "", papers });
  }
  return replies;
}

async function replyRows(session: Session, who: string, cases: Asked[]): Promise<void> {
  const replies = await repliesTo(
    session,
    cases.map(({ text }) => text),
  );
  const holds = mean(
    replies.map(
      ({ text, papers }, i) => papers.includes(cases[i]?.paper ?? "") && Boolean(cases[i]?.answers(text)),
    ),
  );
  const length = mean(replies.map(({ text }) => text.length));
  const isMet = holds >= NEEDED.reply && length <= NEEDED.characters;
  row(
    "the reply holds the evidence; characters",
    who,
    cases.length,
    `${holds.toFixed(2)}; ${length.toFixed(0)}`,
    isMet,
  );
  row(
    '"not found", wrongly',
    who,
    cases.length,
    mean(replies.map(({ papers }) => papers.length === 0)).toFixed(2),
  );
}

async function notFoundRow(session: Session, what: string, who: string, texts: string[]): Promise<void> {
  const replies = await repliesTo(session, texts);
  row(
    `"not found", ${what}`,
    who,
    texts.length,
    mean(replies.map(({ papers }) => papers.length === 0)).toFixed(2),
  );
}

/** Opens the library in a folder, and makes it first if it is not there. */
async function inLibrary(
  folder: string,
  name: string,
  papers: string[],
  models: LocalModels,
  work: (session: Session) => Promise<void>,
): Promise<void> {
  const env = { ...process.env, CARREL_HOME: join(folder, "home") };
  const machine = runtimeOn({ env, now: () => new Date(), localModels: models });
  const isKept = existsSync(join(folder, name));
  const library = await (isKept ? openLibrary : foundLibrary)(join(folder, name), machine);
  try {
    const session = await sessionIn(library);
    if (!isKept) await add(session, papers, { merge: true, model: OFFLINE });
    if (models.embedding)
      await new Vectors(library, "store", localSource(library, models.embedding)).fill(
        Number.MAX_SAFE_INTEGER,
        true,
      );
    await work(session);
  } finally {
    await library.close();
  }
}

await runTrial(
  async ({ data, limit, own }) => {
    const half = z.enum(["held-out", "tuning"]).default("held-out").parse(own.half);
    const only = z.enum(["without", "with"]).optional().parse(own.models);
    const papers = join(data, "trials", "papers");
    const questions = questionsOf(data, half);
    const some = (cases: Asked[], most = limit): Asked[] => sample(cases, most);
    const cases = questions.map((question) => asked(question));
    const perPaper = [...new Map(questions.map((question) => [question.paper, question])).values()];
    const others = OTHER_KINDS.flatMap(({ kind, asks, answer }) =>
      perPaper
        .filter(({ paper }) => answer.test(readFileSync(join(papers, paper), "utf8")))
        .map(({ paper, intervention }) => ({
          kind,
          paper,
          text: asks(intervention),
          answers: (text: string) => answer.test(text),
        })),
    );
    const searches = async (who: string, find: Finder): Promise<void> => {
      await searchRow("evidence", who, some(cases), find, who !== "plain FTS5");
      await searchRow("reworded", who, some(questions.map((one, i) => asked(one, reworded(one, i)))), find);
      for (const kind of new Set(others.map((one) => one.kind)))
        await searchRow(
          kind,
          who,
          some(
            others.filter((one) => one.kind === kind),
            Math.min(limit, OF_EACH_KIND),
          ),
          find,
        );
    };
    const installed = localModels({ env: process.env, now: () => new Date() });
    const setUps: [string, LocalModels][] = only === "with" ? [] : [["no models", {}]];
    if (installed.embedding || installed.reranker) {
      if (only !== "without") setUps.push(["local models", installed]);
    } else
      console.error(
        "No local model is installed, so none is measured. `carrel models install` fetches them.",
      );

    const folder = own.keep
      ? resolve(process.env.INIT_CWD ?? ".", own.keep)
      : mkdtempSync(join(tmpdir(), "carrel-bench-"));
    const unasked = readdirSync(papers).filter((name) => !questions.some(({ paper }) => paper === name));
    const replies = Math.min(
      limit,
      z.coerce.number().int().positive().optional().parse(own.replies) ?? limit,
    );
    try {
      console.log("| | | questions | result |\n|---|---|--:|--:|");
      if (only !== "with") await searches("plain FTS5", plainFinder(papers));
      for (const [who, models] of setUps) {
        await inLibrary(folder, "library", [papers], models, async (session) => {
          await searches(who, carrelFinder(session, models));
          await replyRows(session, who, some(cases, replies));
          await notFoundRow(session, "off the topic", who, OFF_TOPIC.slice(0, replies));
        });
        const texts = some(
          perPaper.map((one) => asked(one)),
          Math.ceil(replies / 2),
        ).map(({ text }) => text);
        await inLibrary(
          folder,
          "others",
          unasked.map((name) => join(papers, name)),
          models,
          (session) => notFoundRow(session, "when the paper is not held", who, texts),
        );
      }
    } finally {
      if (!own.keep) rmSync(folder, { recursive: true, force: true });
    }
  },
  { limit: "N", replies: "N", half: "tuning", models: "with|without", keep: "FOLDER" },
);
