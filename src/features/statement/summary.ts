import { count, series } from "../../base/core/words.ts";
import { OFFLINE } from "../../kernel/library/governance/binding.ts";
import type { Statement, TracedPassage } from "./statement.ts";
import type { Use } from "./uses.ts";

export function period(first: string, last: string): string {
  return first === last ? `on ${first}` : `from ${first} to ${last}`;
}

/** One paragraph of plain text, for a journal's form. It says only what the record shows. */
export function summaryOf(statement: Statement): string {
  const { models, passages, record } = statement;
  return [
    ...useSentences(models),
    ...originSentences(passages),
    ...checkSentences(statement),
    "The record cannot show AI use or edits made elsewhere, or whether a person reviewed the text. A passage that is not traced may still be a model's, reworded.",
    `This statement was made by a program from the record up to entry ${record.entry} (SHA-256 ${record.hash}).`,
  ].join(" ");
}

function useSentences(uses: Use[]): string[] {
  const distinct = (words: string[]): string => series([...new Set(words)]);
  const models = uses.filter(({ model, unproven }) => model !== OFFLINE && !unproven);
  const imported = uses.filter(({ unproven }) => unproven);
  const days = models.flatMap(({ first, last }) => [first, last]).sort();
  const names = distinct(models.map(({ model }) => model.replace(/^(\w+):(.+)/, "$2 ($1)")));
  return [
    models.length > 0
      ? `The record kept by Carrel, a research tool, shows that the work on this text called on ${names} ${period(days[0] ?? "", days.at(-1) ?? "")}, for: ${[...new Set(models.map(({ purpose }) => purpose))].join("; ")}.`
      : "The record kept by Carrel, a research tool, shows no call to an AI model in the work on this text.",
    uses.some(({ model }) => model === OFFLINE) && "Some steps were done by fixed rules, with no model.",
    imported.length > 0 &&
      `It also draws on imported chats with ${distinct(imported.map(({ model }) => model))}, whose authorship and dates are unproven.`,
  ].flatMap((sentence) => sentence || []);
}

function originSentences(passages: TracedPassage[]): string[] {
  const many = (origin: TracedPassage["origin"]): number =>
    passages.filter((one) => one.origin === origin).length;
  const are = (origin: TracedPassage["origin"]): string => count(many(origin), "is", "are");
  const unknown = many("unknown") > 0 ? [`${many("unknown")} could not be traced, and may be a model's`] : [];
  return [
    `Of its ${count(passages.length, "passage")} (sentences, headings and table cells), ${series([
      `${are("kept")} a model's words unchanged`,
      `${are("changed")} changed from a model's words`,
      `${are("not-found")} not traced to a model`,
      ...unknown,
    ])}.`,
  ];
}

function checkSentences({ passages, failedChecks, cells }: Statement): string[] {
  const checked = passages.filter(({ checks }) => checks.length > 0);
  const upheld = checked.filter(({ checks }) => checks.every(({ supported }) => supported)).length;
  const never = checked.filter(({ checks }) => !checks.some(({ supported }) => supported)).length;
  const contradicted = checked.filter(({ checks }) =>
    checks.some(({ result }) => result.startsWith("Contradicted")),
  ).length;
  const byRules = checked.filter(({ checks }) =>
    checks.every(({ model, entailment }) => model === OFFLINE && !entailment),
  ).length;
  const entailers = checked.flatMap(
    ({ checks }) => checks.findLast(({ entailment }) => entailment)?.entailment ?? [],
  );
  const results = [
    `${upheld} supported`,
    `${never} not confirmed`,
    checked.length > upheld + never && `${checked.length - upheld - never} with results that disagree`,
  ].flatMap((part) => part || []);
  const { quoted = 0, unverified = 0 } = cells;
  return [
    checked.length === 0
      ? "No passage, as now worded, has a result from a check against sources."
      : `${count(checked.length, "passage was", "passages were")} checked automatically against the sources held (${results.join(", ")}), and ${count(passages.length - checked.length, "was", "were")} not.`,
    byRules > 0 &&
      `For ${byRules} of those checked, fixed rules only compared the wording with a source's, and nothing judged the meaning.`,
    entailers.length > 0 &&
      `For ${entailers.length} of those checked, a small local model (${series([...new Set(entailers)])}) judged whether a source's sentence entails the passage.`,
    contradicted > 0 && `A check found ${contradicted} to be contradicted.`,
    failedChecks.length > 0 && `${count(failedChecks.length, "check")} failed to run.`,
    quoted + unverified > 0 &&
      `Of the table's values that a model read, ${quoted} matched a quotation and ${unverified} did not.`,
  ].flatMap((sentence) => sentence || []);
}
