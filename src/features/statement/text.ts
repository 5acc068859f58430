import { code, plain } from "../../base/core/markdown-text.ts";
import { bullets, count, paragraphs, series } from "../../base/core/words.ts";
import { OFFLINE } from "../../kernel/library/governance/binding.ts";
import type { Statement, TracedPassage } from "./statement.ts";
import { period } from "./summary.ts";
import type { Use } from "./uses.ts";

const ORIGINS: Record<TracedPassage["origin"], string> = {
  kept: "A model's words, kept word for word",
  changed: "Changed from a model's words",
  "not-found": "Not traced to a model",
  unknown: "Shares wording with a model's turn that is not disclosed",
};

export type Summarised = Statement & { summary: string };

/** `room` is the bytes that the list of passages may take. */
export function statementText(statement: Summarised, room: number): string {
  const { draft, passages, summary } = statement;
  let bytes = 0;
  const listed = passages.map(passageText).filter((line) => {
    bytes += Buffer.byteLength(line);
    return bytes < room;
  });
  return paragraphs(
    `# Statement of AI use: ${plain(draft.name)}, version ${draft.version}`,
    plain(summary),
    usesText(statement),
    "## Passages, and their checks against sources",
    listed.join("\n"),
    listed.length < passages.length &&
      `That is ${listed.length} of ${passages.length}. ${code(`carrel statement ${draft.name}`)} lists them all.`,
    limitsText(statement),
    verifyingText(statement),
  );
}

export function usesText(statement: Statement): string {
  const { draft, models, conversations } = statement;
  return paragraphs(
    "## The text",
    [
      `${code(draft.path)} has the SHA-256 ${code(draft.sha256)}.`,
      !draft.onMain && "It is not on main, so this describes it as it was proposed.",
      draft.edited &&
        "Its file was edited after it was filed, and this describes it with those edits. The record holds the text as filed, and not the edits.",
      draft.later.length > 0 && `It does not cover version ${series(draft.later.map(String), "or")}.`,
    ]
      .filter(Boolean)
      .join(" "),
    "## Models",
    models.length > 0 ? bullets(models.map(useText)) : "No call is on the record for this text.",
    conversations.length > 0 &&
      `This counts every call in ${conversations.length > 1 ? "conversations" : "conversation"} ${series(conversations)}, whether or not it bore on the text, and the calls that checked the text or filled its table. Days are in UTC.`,
    ...otherChecks(statement),
  );
}

export function limitsText(statement: Statement): string {
  return paragraphs("## What this cannot know", bullets(limits(statement)));
}

function verifyingText({ record }: Statement): string {
  return paragraphs(
    "## How to verify the record",
    `The record is a numbered series of entries, each of which holds a fingerprint (a SHA-256 hash) of the one before it. Ask the author for a clone of the library, and run this in it. It needs only Python and git, and shares no code with Carrel.`,
    ["```sh", `python3 tests/audit.py ${record.hash}`, "```"].join("\n"),
    `It should find no fault, and say that entry ${record.entry} has this hash. If the library lacks that script, or you prefer to use Carrel, these lines copy the record to a new folder, print the entry's fingerprint, and verify every entry and its files.`,
    [
      "```sh",
      'copy="$(mktemp -d)"',
      'git archive "$(git rev-parse --quiet --verify origin/record || echo record)" | tar -x -C "$copy"',
      `sha256sum "$copy/${record.path}"`,
      '(cd "$copy" && carrel check)',
      "```",
    ].join("\n"),
    `They should print ${code(record.hash)}, and then “The library is whole.” Either way shows that entries 1 to ${record.entry} have not changed since this statement was made. It does not show that they were true when written.`,
  );
}

function modelName(model: string): string {
  if (model === OFFLINE) return "offline rules (not a model)";
  return model === "several" ? "the models of a sitting" : plain(model);
}

function useText({ model, role, purpose, calls, failed, first, last, unproven }: Use): string {
  if (unproven)
    return `**${plain(model)}**, in an imported chat: ${count(calls, "reply", "replies")}, said to be ${period(first, last)}. Unproven: Carrel did not witness it.`;
  return `**${modelName(model)}** as ${plain(role)}, for ${purpose}: ${count(calls, "call")} ${period(first, last)}${failed > 0 ? `, of which ${failed} gave no full answer` : ""}.`;
}

function otherChecks({ failedChecks, cells, hostileReviews }: Statement): string[] {
  const statuses = Object.entries(cells).map(([status, many]) => `${many} ${code(status)}`);
  const lines = [
    ...failedChecks.map(
      ({ model, date, cause }) =>
        `A check by ${modelName(model)} on ${date} gave no result (${plain(cause)}).`,
    ),
    statuses.length > 0 && `The table's cells were filed as ${series(statuses)}.`,
    hostileReviews > 0 &&
      `It had ${count(hostileReviews, "hostile review")} by a model, which gives opinions and verifies nothing.`,
  ].flatMap((line) => line || []);
  return lines.length > 0 ? ["## Other checks", bullets(lines)] : [];
}

export function passageText({ number, text, origin, by, checks }: TracedPassage): string {
  const whose = by
    ? `: ${modelName(by.model)}, ${[plain(by.role), by.date, by.turn, by.unproven && "unproven"].filter(Boolean).join(", ")}`
    : "";
  const results = checks.map(
    ({ result, model, entailment, date }) =>
      `**${result}**, by ${entailment ? `entailment with the local model ${plain(entailment)}` : modelName(model)} on ${date}.`,
  );
  return [
    `- **${number}.** ${text === null ? "(Not quoted here.)" : `“${plain(text)}”`}`,
    `${ORIGINS[origin]}${whose}.`,
    [...new Set(results)].join(" ") || "Never checked in this wording.",
  ].join("\n  - ");
}

function limits({ unreadTurns }: Statement): string[] {
  return [
    "Anything done outside this library: other AI tools, edits made elsewhere, and changes that are not committed to main.",
    "Who wrote a passage that is not traced to a model. Passages are traced by their wording, so a thorough rewording, a translation or a borrowed idea is missed, and a source's words that a model quoted count as the model's.",
    "Whether other conversations in this library shaped the text. Their calls are counted only if a passage is traced to them.",
    "Whether a person read, reviewed or agreed with any passage.",
    "Whether a claim is true. A check is automatic, can be wrong, and sees only the sources that the library held.",
    "Whether dates and models' names are right. They are as this library's machines recorded them.",
    unreadTurns > 0 &&
      `What is in ${count(unreadTurns, "turn")} of these conversations that may not be disclosed. The calls are counted, but the words and their checks are not read.`,
  ].flatMap((line) => line || []);
}
