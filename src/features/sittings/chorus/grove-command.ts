import { CarrelError, misuse } from "../../../base/core/errors.ts";
import { clip, code, plain } from "../../../base/core/markdown-text.ts";
import { count, paragraphs } from "../../../base/core/words.ts";
import { quotedText } from "../../../kernel/disclosure/reading.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { NO_INPUT, operation } from "../../../kernel/operations/operation.ts";
import {
  type Effect,
  type Invocation,
  type SlashCommand,
  splitFirst,
} from "../../../kernel/operations/slash-command.ts";
import { citationOf } from "../../../kernel/proposals/display/quotation.ts";
import { endOf } from "../engine/request.ts";
import { groveFile, groveMarkdown, mayEnterGrove, readGrove, waitingIn } from "./grove.ts";
import { plant, prune } from "./grove-filing.ts";
import { ChorusTables, type GroveRow } from "./record.ts";
import { originOf, sharedIndex } from "./shared-index.ts";

const PAGE = 30;
const QUESTION_CHARACTERS = 1000;
/** A number, or the name or path of a file, which begins with it. */
const FILE = /^#?(?:\S*\/)?(\d{1,9})(?:-\S+\.md)?[,:.]?$/;

export const grove: SlashCommand = {
  name: "grove",
  takes: "[FILE | page N | index | plant QUESTION | prune FILE REASON]",
  does: "lists or reads what tending has left, plants a question for it, or prunes a file",
  run(invocation) {
    const { library } = invocation.worker;
    const [first, rest] = splitFirst(invocation.argument);
    switch (first.toLowerCase()) {
      case "":
        return list(library, 1);
      case "page":
        return list(library, Number(rest));
      case "index":
        return index(library);
      case "plant":
        return planting(invocation, rest);
      case "prune":
        return pruning(invocation, rest);
      default:
        return read(library, rowNamed(library, first));
    }
  },
};

function list(view: LibraryView, page: number): string {
  const files = readGrove(view).toReversed();
  if (files.length === 0)
    return "The grove is empty. `/chorus tending` tends it, and `/grove plant QUESTION` leaves a question for then.";
  const pages = Math.ceil(files.length / PAGE);
  if (!Number.isInteger(page) || page < 1 || page > pages)
    throw misuse(grove, `The list has ${count(pages, "page")}.`);
  const waiting = new Set(waitingIn(files));
  const lines = files.slice((page - 1) * PAGE, page * PAGE).map((file) => {
    const state = file.kind === "question" ? `, ${waiting.has(file) ? "waiting" : "taken up"}` : "";
    return `- **${file.number}** · ${file.date} · ${plain(file.title)} (${plain(file.by)}'s ${file.kind}${state})`;
  });
  return paragraphs(
    lines.join("\n"),
    `\`/grove NUMBER\` reads one.${page < pages ? ` \`/grove page ${page + 1}\` lists older ones.` : ""}`,
  );
}

function index(view: LibraryView): string {
  const lines = sharedIndex(view).map(
    (line) => `- ${originOf(line)}: ${plain(quotedText(view, line.pointer))}`,
  );
  return lines.join("\n") || "The chorus's shared index is empty.";
}

function read(view: LibraryView, { file: number, pruned }: GroveRow): string {
  if (pruned)
    return `File ${number} was pruned by ${plain(pruned.by)} on ${pruned.time.slice(0, 10)}: ${plain(pruned.reason)}`;
  const file = groveFile(view, number);
  if (!file)
    return `File ${number} is not shown: it rests on something that is now withheld, edited, retracted or personal.`;
  const later = readGrove(view).flatMap((other) => (other.links.includes(number) ? other.number : []));
  return groveMarkdown(view, { ...file, links: [...file.links, ...later] });
}

function planting({ worker: { library }, turn, pointer }: Invocation, words: string): Effect {
  const question = endOf(pointer, words);
  if (!words || words.length > QUESTION_CHARACTERS || !quotedText(library, question))
    throw misuse(grove, `Give the question, in at most ${count(QUESTION_CHARACTERS, "character")}.`);
  if (!mayEnterGrove(library, question))
    throw new CarrelError(
      "not-allowed",
      "That names a personal matter, and none enters the grove.",
      "Plant it without the name.",
    );
  const twin = (): number | undefined =>
    waitingIn(readGrove(library)).find(({ text }) => text === quotedText(library, question))?.number;
  return (draft, time) =>
    `Planted as file ${twin() ?? plant({ draft, view: library, actor: turn.actor, time }, question)}. It waits until a tending takes it up, and you will not be told when: \`/grove\` is how to look.`;
}

function pruning({ worker: { library }, turn }: Invocation, words: string): Effect {
  const [name, reason] = splitFirst(words);
  if (!reason) throw misuse(grove, "Name the file, and say why it is pruned.");
  const { file } = rowNamed(library, name);
  return (draft, time) =>
    prune({ draft, view: library, actor: turn.actor, time }, file, reason)
      ? `File ${file} is pruned. It stays on the record beside a tombstone, and is listed no more.`
      : `File ${file} was pruned already.`;
}

function rowNamed({ state }: LibraryView, name: string): GroveRow {
  const [, digits] = FILE.exec(name) ?? [];
  if (!digits) throw misuse(grove, `${code(clip(name, 60))} is not the number of a file.`);
  const row = state.of(ChorusTables).grove.get(Number(digits));
  if (row) return row;
  throw new CarrelError("not-found", `The grove has no file ${Number(digits)}.`, "`/grove` lists them.");
}

export const grovePage = operation({
  name: "grove",
  does: "shows all that tending has left",
  needs: "reader",
  input: NO_INPUT,
  run: ({ library }) => readGrove(library).toReversed(),
  text: (files, { library }) =>
    paragraphs(
      files.length > 0
        ? "What Wren and Halla left, after walking the holdings. No verifier has read it, and nothing here is waiting for you."
        : "Nothing grows here yet.",
      ...files.map(({ number, date, kind, by, title, text, sources, links }) =>
        paragraphs(
          `## ${number}. ${kind === "question" ? "A question" : plain(title)}`,
          `**${plain(by)}** · ${kind} · ${date}`,
          plain(text),
          [
            ...sources.map((pointer) => citationOf({ ...library, forge: null }, pointer)),
            ...links.map((link) => `See no. ${link}`),
          ].join(" · "),
        ),
      ),
      "In a chat, `/chorus tending` sends them walking, and `/grove plant QUESTION` leaves a question for later.",
    ),
  on: { web: { title: "Grove" } },
});
