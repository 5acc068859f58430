import { CarrelError, misuse } from "../../../base/core/errors.ts";
import { clip, code } from "../../../base/core/markdown-text.ts";
import { readAloud } from "../../../kernel/disclosure/personal.ts";
import { describeWork } from "../../../kernel/library/citation.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { workNamed, worksListed } from "../../../kernel/library/work-names.ts";
import { shortSeq } from "../../../kernel/map/filing.ts";
import { type CommandForm, commandFormsOf } from "../../../kernel/operations/command-forms.ts";
import {
  edgeNumbers,
  edgesAndReason,
  splitFirst,
  splitPhrase,
} from "../../../kernel/operations/slash-command.ts";
import { withoutPart } from "./at-hand.ts";

const MOST_CHARACTERS = 2000;
const AN_EDGE = /^(?:edges?\s+)?#?\d{1,9}(?:~\d+)*(?=[\s,:;–-]|$)/i;
const ON_WAITING_EDGES = ["drop", "keep"];

/** A command that she may choose to send. */
export interface Offer {
  line: string;
  command: CommandForm;
  /** The edges and works that it names, in plain text, as code looked them up. */
  concerns: string[];
}

/** Throws, with a remedy, unless this is one whole command whose edges and works exist. Nothing is run. */
export function checked(library: LibraryView, written: string): Offer {
  const line = written.trim();
  // A second line could be a second command, and what she cannot see she cannot judge.
  if (
    /[\p{Cc}\p{Zl}\p{Zp}]|(?![\u200c\u200d])\p{Default_Ignorable_Code_Point}/u.test(line) ||
    line.length > MOST_CHARACTERS
  )
    throw new CarrelError(
      "bad-input",
      `An offer is one command, on one line of at most ${MOST_CHARACTERS} visible characters.`,
      "Shorten it.",
    );
  const [word, argument] = splitFirst(line);
  const command = commandFormsOf(library).find(({ name }) => `/${name}` === word);
  if (!command)
    throw new CarrelError(
      "not-found",
      `There is no command ${code(clip(word, 40))}.`,
      "`/help all` lists them.",
    );
  const required = command.takes.replace(/\[.*?\](?=\s|$)/g, "").match(/\S+/g) ?? [];
  const given = argument.match(/["“][^"”]*["”]|\S+/g) ?? [];
  if (given.length < (required.at(-1) === "REASON" ? required.length : Math.min(1, required.length)))
    throw misuse(command, "Part of the command is missing.");
  // A command may name a work outside the conversation's scope.
  return { line, command, concerns: concernsOf({ ...library, only: undefined }, command, argument) };
}

/** What the argument names is read from the command's declaration, so that a new command is checked too. */
function concernsOf(view: LibraryView, command: CommandForm, argument: string): string[] {
  const { name, takes } = command;
  const [first, rest] = splitPhrase(argument);
  if (!argument || /^["“]?<fill in:/i.test(argument)) return [];
  const kinds = splitFirst(takes)[0].split(/\W+/);
  const may = (...some: string[]): boolean => some.some((kind) => kinds.includes(kind));
  const target = (written: string): string[] => {
    const [edge] = AN_EDGE.exec(written) ?? [];
    return edge ? edges(view, command, edge) : work(splitPhrase(written)[0]);
  };
  const work = (written: string): string[] => [describeWork(workNamed(view, written))];

  if (name === "only")
    return /^off$/i.test(argument) ? [] : worksListed(view, argument).map((one) => describeWork(one));
  if (name === "tag")
    return /^["“]?<fill in:/i.test(rest) ? [] : worksListed(view, rest).map((one) => describeWork(one));
  if (takes.startsWith("WORK;")) return work(argument.split(";", 1)[0] ?? "");
  if (name === "read") return work(withoutPart(argument));
  if (may("entry") && /^entry$/i.test(first)) return [];
  if (may("NUMBER", "NUMBERS") && name !== "finding")
    return may("KIND") && !AN_EDGE.test(argument) ? [] : edges(view, command, argument);
  if (may("OLD")) return [...target(argument), ...target(rest.replace(/^(with|by)\s+/i, ""))];
  if (may("EDGE")) return takes.includes(" ") || AN_EDGE.test(argument) ? target(argument) : work(argument);
  return may("WORK") ? work(first) : [];
}

function edges(view: LibraryView, command: CommandForm, argument: string): string[] {
  const named = edgesAndReason(command, view.state, argument).edges;
  const decided = named.filter(({ hash }) => view.state.items.get(`edge:${hash}`)?.status !== "waiting");
  if (ON_WAITING_EDGES.includes(command.name) && decided.length === named.length)
    throw new CarrelError(
      "bad-input",
      `You have already decided on ${edgeNumbers(decided)}.`,
      "`/retract` takes an edge off the map, and `/reconsider` brings back one that was refused.",
    );
  return named.map(({ seq, tuple }) => `edge ${shortSeq(seq)}, “${readAloud(view, tuple)}”`);
}
