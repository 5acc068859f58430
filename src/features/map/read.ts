import { CarrelError } from "../../base/core/errors.ts";
import { plain } from "../../base/core/markdown-text.ts";
import { padded } from "../../base/core/shards.ts";
import { count, paragraphs } from "../../base/core/words.ts";
import { disclosed } from "../../kernel/disclosure/disclose.ts";
import { EVERY_CONVERSATION, within } from "../../kernel/disclosure/personal-turns.ts";
import { quotedText } from "../../kernel/disclosure/reading.ts";
import { lossMark, retractionsAt } from "../../kernel/disclosure/retracted.ts";
import { readable } from "../../kernel/disclosure/withdrawn.ts";
import { personAtKeyboard } from "../../kernel/library/administrator.ts";
import type { Library } from "../../kernel/library/library.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { compareSeq, shortSeq } from "../../kernel/map/filing.ts";
import { citationOf } from "../../kernel/proposals/display/quotation.ts";
import { retractionNotes } from "../../kernel/proposals/display/retractions.ts";
import {
  type EdgeStatus,
  EMPTY_MAP,
  type HashedEdge,
  type ListedEdge,
  listed,
  type MapAnswer,
  sentence,
  statusMark,
  statusOf,
} from "./edges.ts";
import { Graph, inShelfOrder } from "./queries/graph.ts";

export interface ReadEdge extends ListedEdge {
  status: EdgeStatus;
  /** `text` is null when the words were withdrawn. `retracted` is there when their source is evidence no more. */
  evidence: { pointer: string; text: string | null; retracted?: true }[];
}

export interface Reading {
  edges: ReadEdge[];
  /** How many of the edges asked for are personal, and left out. */
  veiled: number;
}

/** Edges of the approved map with their evidence: those with these numbers, or else all. */
export function mapRead(view: LibraryView, numbers: string[]): MapAnswer<Reading> {
  const graph = new Graph(view);
  const asked = numbered(view, view.main.map.all(), numbers, "on the approved map");
  const edges = graph.shown(asked);
  const { value, text } = inFull(view, edges);
  const veiled = asked.length - edges.length;
  const notice =
    veiled > 0 &&
    `Left out: ${count(veiled, "personal edge")}. \`carrel map read --personal\` decodes, and is recorded.`;
  return { value: { edges: value, veiled }, text: paragraphs(text, notice) || EMPTY_MAP };
}

/** Personal edges in plain words. Nothing is returned until the library's home has taken the entry that says who looked. */
export async function mapDecode(
  library: Library,
  numbers: string[],
  reason: string = "",
): Promise<MapAnswer<Reading>> {
  const actor = await personAtKeyboard(library.repository);
  const why = reason.trim() || "No reason was given";
  const heading = {
    subject: "Decode personal edges",
    actor,
    reason: "They were asked for at the keyboard",
  };
  const { edges, decoded } = await library.append(heading, (draft) =>
    library.database.transaction(() => {
      const asked = numbered(library, draft.state.edges.all(), numbers, "on the record");
      const ordinary = new Set(new Graph(library).shown(asked));
      const isCurrent = ({ hash }: HashedEdge): boolean =>
        !["refused", "removed"].includes(statusOf(library, hash));
      const edges =
        numbers.length > 0 ? asked : asked.filter((edge) => !ordinary.has(edge) && isCurrent(edge));
      const decoded = edges.filter((edge) => !ordinary.has(edge)).map(({ hash }) => hash);
      if (decoded.length > 0) draft.add({ type: "personal.decoded", edges: decoded, reason: why, actor });
      return { edges, decoded: new Set(decoded) };
    }),
  );
  const { value, text } = inFull(library, edges, decoded);
  const notice =
    decoded.size > 0
      ? `The record now says that ${plain(actor.name)} decoded ${count(decoded.size, "personal edge")}.`
      : "There was no personal edge to decode.";
  return { value: { edges: value, veiled: 0 }, text: paragraphs(text, notice) };
}

/** Reads `42 42~1 45-47`. An edge also answers to a number that it used to have. */
function numbered(
  { state }: LibraryView,
  among: HashedEdge[],
  numbers: string[],
  where: string,
): HashedEdge[] {
  if (numbers.length === 0) return inShelfOrder(among);
  const found = numbers
    .join(" ")
    .trim()
    .split(/[\s,]+/)
    .flatMap((written) => {
      const [, first, position = "", last] =
        /^#?(\d{1,9})(?:((?:~\d+)+)|[-–](\d{1,9}))?$/.exec(written) ?? [];
      if (!first)
        throw new CarrelError("usage", "Edges are named by their numbers.", "Write them as 42 42~1 45-47.");
      const holder = state.map.shelf.get(padded(Number(first)) + position)?.edge;
      const edges = among.filter(({ seq, hash }) =>
        last ? compareSeq(first, seq) <= 0 && Number.parseInt(seq, 10) <= Number(last) : hash === holder,
      );
      if (edges.length > 0) return edges;
      throw new CarrelError(
        "not-found",
        `There is no edge ${written} ${where}.`,
        "`carrel map list` gives the numbers, and `carrel proposals` what is waiting.",
      );
    });
  return inShelfOrder([...new Set(found)]);
}

function inFull(
  view: LibraryView,
  edges: HashedEdge[],
  decoded: Set<string> = new Set(),
): MapAnswer<ReadEdge[]> {
  const graph = new Graph(view);
  const read = edges.map((edge) => {
    const isOpen = decoded.has(edge.hash);
    const mask = (words: string): string => (isOpen ? words : disclosed(view, words));
    const reading = within(view, isOpen ? EVERY_CONVERSATION : undefined);
    const status = statusOf(view, edge.hash);
    const evidence = edge.pointers.map((pointer) => ({
      pointer,
      text: readable(view, pointer) ? mask(quotedText(reading, pointer)) : null,
      ...(retractionsAt(view, [pointer]).length > 0 && { retracted: true as const }),
    }));
    const retraction = view.main.manifest.tombstones.get(edge.hash);
    const text = paragraphs(
      `**Edge ${shortSeq(edge.seq)}**${statusMark(status)}${lossMark(view, edge)}: ${sentence(graph, edge.tuple)}`,
      retractionNotes(view, retractionsAt(view, edge.pointers)),
      retraction && `Why it was retracted: ${plain(mask(retraction.reason))}`,
      ...evidence.map(
        ({ pointer, text }) =>
          `> ${plain(text ?? "(These words were withdrawn.)")}\n> — ${mask(citationOf(view, pointer))}`,
      ),
    );
    return { value: { ...listed(view, edge), status, evidence }, text };
  });
  return { value: read.map(({ value }) => value), text: read.map(({ text }) => text).join("\n\n") };
}
