// Whole replies about trial reports, honest or with one planted fault, scored as a reply in a conversation is.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { agent } from "../src/base/core/actor.ts";
import { parsePointer, pointerTo } from "../src/base/core/pointer.ts";
import { overlaps, type Span } from "../src/base/core/span.ts";
import { add } from "../src/features/holdings/add.ts";
import { verify } from "../src/features/verification/roles/verifier.ts";
import { isFault } from "../src/features/verification/tally.ts";
import { rulingText, verifierComment } from "../src/features/verification/text.ts";
import { Reading } from "../src/kernel/disclosure/reading.ts";
import { OFFLINE } from "../src/kernel/library/governance/binding.ts";
import type { Session } from "../src/kernel/operations/session.ts";
import { wordsAt } from "../src/kernel/proposals/display/quotation.ts";
import { agentsFor } from "../src/kernel/reconciler/agent-context.ts";
import type { Turn } from "../src/kernel/record/rows.ts";
import { Search } from "../src/kernel/search/search.ts";
import { findingsIn, type Paper, papersIn, shareOf, wordsOf } from "./replies-material.ts";
import { pairsOf, type Reply, repliesOf, type Source, summaryOf } from "./replies-pairs.ts";
import { report, type Scored } from "./replies-report.ts";
import { inScratchLibrary, runTrial } from "./role-trial.ts";

const PAIRS = 48;
const SUMMARY_SENTENCES = 15;
const SUMMARISED = "PMC1382202.md";
/** Beside the papers that may be cited, the library has one in so many of the rest. */
const OTHERS_EVERY = 4;
const PASSAGES_TRIED = 10;

async function shelve(session: Session, folder: string, papers: Paper[]): Promise<void> {
  mkdirSync(folder);
  for (const { paper, title, authors, year, doi, text } of papers)
    writeFileSync(
      join(folder, paper),
      `---\n${stringify({ title, authors, year, doi: doi || undefined, species: "paper" })}---\n\n${text}`,
    );
  await add(session, [folder], { merge: true, model: OFFLINE });
}

function spanOf(text: string, from: number, words: string): Span {
  const start = Buffer.byteLength(text.slice(0, from));
  return { start, end: start + Buffer.byteLength(words) };
}

/** A label stands for a whole passage, as search gives it to the performer. */
function passageOf({ library }: Session, search: Search, { paper, sentence }: Source): string {
  const work = library.main
    .works()
    .find(({ title }) => wordsOf(title).join() === wordsOf(paper.title).join());
  const hit = search
    .among(work ? [work.id] : [])
    .find(sentence, "store", PASSAGES_TRIED)
    .find(({ text }) => shareOf(wordsOf(sentence), wordsOf(text)) === 1);
  if (!hit) throw new Error(`No passage of ${paper.paper} holds “${sentence}”`);
  return hit.pointer;
}

async function record(session: Session, search: Search, { question, text, sources }: Reply): Promise<Turn> {
  const { library, actor } = session;
  const passages = sources.map((source) => passageOf(session, search, source));
  const citations = [...text.matchAll(/\[S(\d+)\]/g)].map((label) => ({
    ...spanOf(text, label.index, label[0]),
    pointers: passages.slice(Number(label[1]) - 1, Number(label[1])),
    invented: false,
  }));
  const answer = { binding: "benchmark", citations, recalled: [], framing: [], truncated: false };
  const { template } = library.main.rules.settings();
  let id = "";
  await library.append({ subject: "Record an exchange", actor, reason: "A benchmark" }, (draft) => {
    const conversation = draft.conversation({ title: "A benchmark", template }, actor);
    const answers = draft.turn({ conversation, kind: "message", actor, text: question });
    id = draft.turn({ conversation, kind: "reply", actor: agent("performer"), text, answers, answer });
  });
  const turn = library.state.turns.get(id);
  if (!turn) throw new Error("The reply was not recorded.");
  return turn;
}

async function score(session: Session, search: Search, reply: Reply, model: string): Promise<Scored> {
  const { library, actor } = session;
  const turn = await record(session, search, reply);
  const setUp = { template: library.main.rules.settings().template, model };
  const agents = agentsFor(library, search, {
    setUp,
    payer: actor,
    conversation: turn.conversation,
    turn: turn.id,
  });
  const { view, cast, caller } = agents;
  caller.exchange.add(turn.id);
  const text = Reading.at(view, pointerTo("turn", turn.id));
  const verification = await verify(agents, cast.partOf("verifier"), text, turn);
  const { unscored, rulings, others = [], binding } = verification;
  // A call that failed says nothing of the model's judgement.
  const failure = unscored && !unscored.cause.startsWith("no-") ? unscored.message : null;
  const { events, files } = caller.take();
  await library.append({ subject: "Record the calls", actor, reason: "A benchmark" }, (draft) => {
    draft.add(...events);
    draft.attach(...files);
  });

  const comment = verifierComment(view, verification, cast.template.threshold) ?? "";
  const sentence = reply.planted?.sentence;
  const planted = sentence ? spanOf(reply.text, reply.text.indexOf(sentence), sentence) : null;
  const matters = ({ claim }: { claim: string }): boolean =>
    !planted || overlaps(parsePointer(claim).span ?? text.span, planted);
  return {
    reply,
    failure,
    score: verification.score,
    tokens: events.reduce((sum, event) => sum + (event.type === "call.made" ? event.tokens.input : 0), 0),
    rulings: rulings.filter(matters).map((ruling) => {
      const words = rulingText(view, ruling, binding, wordsAt(view, ruling.claim));
      return { words, isShown: comment.includes(words), isFault: isFault(ruling, verification) };
    }),
    passedAs: others.filter(matters).map(({ kind }) => kind),
  };
}

await runTrial(
  async (trial) => {
    const { pairs = `${PAIRS}`, half } = trial.own;
    if (!/^[1-9]\d*$/.test(pairs)) throw new Error("--pairs takes a whole number above zero.");
    if (half !== undefined && half !== "a" && half !== "b") throw new Error("--half takes a or b.");
    const papers = papersIn(trial.data);
    const findings = findingsIn(trial.data, papers);
    const replies = repliesOf(pairsOf(findings, papers, Number(pairs)), half);
    const shelved = papers.filter(
      (paper, place) =>
        place % OTHERS_EVERY === 0 ||
        paper.paper === SUMMARISED ||
        paper.hedged ||
        paper.association ||
        findings.some((one) => one.paper === paper),
    );
    const summarised = papers.find(({ paper }) => paper === SUMMARISED);
    const summaries = summarised && half !== "b" ? [summaryOf(summarised, SUMMARY_SENTENCES)] : [];
    await inScratchLibrary(trial, async (session, scratch) => {
      await shelve(session, join(scratch, "papers"), shelved);
      console.log(`The library has ${shelved.length} papers.\n`);
      const search = new Search(session.library);
      const scored: Scored[] = [];
      for (const reply of [...replies, ...summaries])
        scored.push(await score(session, search, reply, trial.model));
      report(trial.model, scored.slice(0, replies.length), scored[replies.length], half === undefined);
    });
  },
  { pairs: "N", half: "a|b" },
);
