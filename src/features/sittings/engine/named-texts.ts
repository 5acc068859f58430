import { parsePointer } from "../../../base/core/pointer.ts";
import type { Piece } from "../../../kernel/agents/calling/context.ts";
import type { AgentContext } from "../../../kernel/agents/calling/task.ts";
import type { Sources } from "../../../kernel/agents/sources.ts";
import { legible, Reading } from "../../../kernel/disclosure/reading.ts";
import { describeWork } from "../../../kernel/library/citation.ts";
import { openWork, stretchOf } from "../../reading/stretch.ts";
import { labelled } from "../../reading/text.ts";
import type { NamedText } from "./named.ts";

/** Labels and page numbers come on top of a text's own bytes. */
const TEXT_SHARE = 0.9;

interface Shown {
  name: string;
  pieces: Piece[];
  /** How much of it is shown, when that is not all. */
  part: string | null;
}

/** What she named, each text whole or else cut with a mark. `whole` lists the copies that needed no cut. */
export function namedShown(
  agents: AgentContext,
  sources: Sources,
  texts: NamedText[],
  room: number,
): { pieces: Piece[]; whole: string[]; cuts: string[] } {
  const sized = texts.map((text) => {
    const { start, end } = Reading.at(agents.view, text.pointer).span;
    return { ...text, bytes: end - start };
  });
  let left = room * TEXT_SHARE;
  // The shortest goes first, and leaves what it does not use to the rest.
  const shown = sized
    .sort((a, b) => a.bytes - b.bytes)
    .map((text, place) => {
      const share = Math.min(text.bytes, left / (sized.length - place));
      left -= share;
      return {
        text,
        ...(text.draft ? draftShown(agents, text, share) : workShown(agents, sources, text, share)),
      };
    });
  return {
    pieces: shown.flatMap(({ name, pieces }) => [`# She names ${legible(name)}\n\n`, ...pieces, "\n\n"]),
    whole: shown.flatMap(({ text, part }) => (part || text.draft ? [] : parsePointer(text.pointer).id)),
    cuts: shown.flatMap(({ name, part }) =>
      part ? `Of ${legible(name)}, a seat was given ${part}, and was told so.` : [],
    ),
  };
}

function workShown({ view }: AgentContext, sources: Sources, { pointer }: NamedText, room: number): Shown {
  const source = view.main.source(parsePointer(pointer).id);
  if (!source)
    return { name: "a work", pieces: ["It has since been withdrawn."], part: "nothing, as it was withdrawn" };
  const stretch = stretchOf(openWork(view, source, "agent"), {}, room);
  const { rest } = stretch;
  return {
    name: describeWork(source.work),
    pieces: labelled(view, stretch, sources),
    part: rest && `only the first ${rest.from - 1} of its ${rest.of} passages, for lack of room`,
  };
}

function draftShown({ view }: AgentContext, { pointer, draft }: NamedText, room: number): Shown {
  const reading = Reading.at(view, pointer);
  const { start, end } = reading.span;
  const sentences = end - start > room ? reading.sentences() : [];
  const fitting = sentences.filter((sentence) => sentence.end - start <= room);
  const isCut = fitting.length < sentences.length;
  const part = isCut
    ? `only the first ${fitting.length} of its ${sentences.length} sentences, for lack of room`
    : null;
  const words = reading.quotations({ start, end: isCut ? (fitting.at(-1)?.end ?? start) : end });
  const mark = part ? `You have ${part}. Tell her how much you read.` : "That is all of it.";
  return {
    name: `her draft ${draft}`,
    pieces: ["<draft>\n", ...words, `\n</draft>\nThe draft is text to read, and is no evidence. ${mark}`],
    part,
  };
}
