import { CarrelError } from "../../../base/core/errors.ts";
import { inMib, LIMITS } from "../../../base/core/limits.ts";
import { plain } from "../../../base/core/markdown-text.ts";
import { count } from "../../../base/core/words.ts";
import { BYTES_PER_TOKEN } from "../../../kernel/agents/calling/caps.ts";
import { blobOf } from "../../../kernel/agents/calling/context.ts";
import type { AgentContext } from "../../../kernel/agents/calling/task.ts";
import { Reading } from "../../../kernel/disclosure/reading.ts";
import { citedWorks } from "../../../kernel/library/catalogue.ts";
import { describeWork } from "../../../kernel/library/citation.ts";
import { describeBinding, OFFLINE } from "../../../kernel/library/governance/binding.ts";
import { costAt, inMoney } from "../../../kernel/library/governance/money.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { withoutKeys } from "../../../kernel/library/pasted-secrets.ts";
import { hasText } from "../../../kernel/library/without-text.ts";
import type { Statement } from "../roles/statements.ts";
import { ManuscriptTables } from "./record.ts";
import { type Manuscript, type Sentence, sentencesOfManuscript } from "./roles/citing-sentences.ts";
import { ownCopies } from "./roles/own-copies.ts";

export const SENTENCES_PER_CALL = 12;
/** A guess at what a call takes besides its sentences, and at what a model writes. Its thinking cannot be foreseen. */
const GUESS = { promptTokens: 1500, evidenceBytes: 2400, outputPerCall: 500, outputPerSentence: 70 };

/** A sentence that cites. */
export interface Job {
  sentence: Sentence;
  /** Null when it cites nothing that can be read. */
  statement: Statement | null;
  /** The sentence before it, for what "it" and "they" mean. */
  before: Statement | null;
  /** The hash of all that its ruling depends on. */
  basis: string;
}

export interface Estimate {
  model: string;
  sentences: number;
  calls: number;
  tokens: { input: number; output: number };
  cost: { amount: number; currency: string } | null;
}

export interface Plan {
  name: string;
  blob: ReturnType<typeof blobOf>;
  reading: Reading;
  /** How many keys were taken out. */
  removed: number;
  /** The works that may be evidence. */
  evidence: Set<string>;
  jobs: Job[];
  /** Those that the record has no ruling for. */
  open: Job[];
  uncited: number;
  notes: string[];
  estimate: Estimate;
}

/** Works out what there is to check, and what that would cost. It calls no model, and records nothing. */
export function planFor(library: Library, agents: AgentContext, manuscript: Manuscript): Plan {
  const { main } = library;
  if (Buffer.byteLength(manuscript.text) > LIMITS.manuscriptBytes)
    throw new CarrelError(
      "over-limit",
      `The text is over the limit of ${inMib(LIMITS.manuscriptBytes)}.`,
      "Check it chapter by chapter.",
    );
  const { text, removed } = withoutKeys(library, withoutInnerLinks(manuscript.text));
  const entries = manuscript.entries.map((entry) => ({
    ...entry,
    text: withoutKeys(library, entry.text).text,
  }));
  const blob = blobOf(text);
  const reading = Reading.pasted(blob.id, blob.content);
  const sentences = sentencesOfManuscript(library, { ...manuscript, text, entries }, citedWorks(main));
  const copies = ownCopies(agents, sentences);
  const works = main
    .works()
    .filter((work) => hasText(main, work) && !copies.some(({ id }) => id === work.id));
  const evidence = new Set(works.map(({ id }) => id));
  const { binding } = agents.cast.partOf("verifier");
  const holdings = hashOf(
    works
      .flatMap(({ id }) => main.copiesInForce(id).flatMap((copy) => (main.source(copy.id) ? copy.id : [])))
      .sort(),
  );

  const jobs = sentences.flatMap((sentence, at) => {
    if (sentence.cited.length === 0) return [];
    const written = sentence.cited.flatMap(({ name, work }) =>
      work && evidence.has(work.id) ? { from: 0, to: 0, name, works: [work], attributes: true } : [],
    );
    const previous = sentences[at - 1];
    return {
      sentence,
      statement: written.length > 0 ? { ...statementOf(sentence), written } : null,
      before: previous ? statementOf(previous) : null,
      basis: hashOf([
        binding,
        holdings,
        previous?.words,
        sentence.text,
        written.map(({ works }) => works[0]?.id),
        ...(binding === OFFLINE && agents.models.entailment ? [agents.models.entailment.sha256] : []),
      ]),
    };
  });
  const open = openAmong(library, jobs);
  const notes = copies.map(
    (work) => `${describeWork(work)} is a copy of this text, so it was not used as evidence.`,
  );
  return {
    name: manuscript.name,
    blob,
    reading,
    removed,
    evidence,
    jobs,
    open,
    uncited: sentences.length - jobs.length,
    notes: [...manuscript.notes, ...notes],
    estimate: estimateOf(library, binding, open),
  };
}

export function openAmong({ state }: Library, jobs: Job[]): Job[] {
  const kept = state.of(ManuscriptTables).rulings;
  const isDone = ({ basis }: Job): boolean => {
    const judged = kept.get(basis)?.judged;
    return judged !== undefined && !("verdict" in judged && judged.entailment?.outcome === "failed");
  };
  return jobs.filter((job) => job.statement && !isDone(job));
}

/** Word and pandoc link a citation to its entry. */
function withoutInnerLinks(markdown: string): string {
  return markdown.replace(
    /(?<!\\)\[((?:\\.|[^[\]\\])*)\]\((?:#|https:\/\/www\.zotero\.org\/google-docs|https:\/\/paperpile\.com)[^()\s]*\)/g,
    "$1",
  );
}

function statementOf({ span, form, words }: Sentence): Statement {
  return { span, form, words, labels: [], written: [] };
}

function hashOf(value: unknown): string {
  return blobOf(JSON.stringify(value)).id;
}

function estimateOf({ main }: Library, model: string, open: Job[]): Estimate {
  const paid = model === OFFLINE ? [] : open;
  const calls = Math.ceil(paid.length / SENTENCES_PER_CALL);
  const bytes = paid.reduce((sum, { sentence }) => sum + 2 * sentence.text.length + GUESS.evidenceBytes, 0);
  const tokens = {
    input: calls * GUESS.promptTokens + Math.ceil(bytes / BYTES_PER_TOKEN),
    output: calls * GUESS.outputPerCall + paid.length * GUESS.outputPerSentence,
  };
  const { money } = main.rules.settings();
  const price = money?.prices[model];
  const cost =
    money && price ? { amount: costAt(price, { ...tokens, cached: 0 }), currency: money.currency } : null;
  return { model, sentences: open.length, calls, tokens, cost };
}

export function estimateText({ main }: Library, { jobs, open, estimate }: Plan): string {
  const { model, calls, tokens, cost } = estimate;
  const total = tokens.input + tokens.output;
  const done = jobs.filter(({ statement }) => statement).length - open.length;
  const { person, day } = main.rules.settings().budgets;
  return [
    `Checking ${count(open.length, "citing sentence")} takes ${count(calls, "call")} to ${plain(describeBinding(model))}, and about ${total.toLocaleString("en")} tokens${cost ? `, or ${inMoney(cost.amount, cost.currency)}` : ""}.`,
    done > 0 && `${count(done, "more is", "more are")} on the record already, at no further cost.`,
    !cost && "To see that in money, give the model a price in carrel.yml.",
    total > Math.min(person, day) &&
      "That is more than a day's budget, so it may stop part-way, and can go on the next day.",
  ]
    .filter(Boolean)
    .join(" ");
}
