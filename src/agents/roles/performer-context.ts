import { pointerTo } from "../../core/pointer.ts";
import { describeReference, referenceTo } from "../../library/citation.ts";
import type { MapEdge } from "../../library/edge-file.ts";
import { readAloud } from "../../library/view.ts";
import { shortSeq } from "../../map/filing.ts";
import type { Turn } from "../../record/rows.ts";
import type { Part } from "../calling/cast.ts";
import type { Piece, Section } from "../calling/context.ts";
import type { Desk } from "../calling/task.ts";
import { CODECS, type Codec } from "../codecs.ts";
import { legible, Reading } from "../reading.ts";
import { recallTurns, recentTurns } from "../recall.ts";
import type { Sources } from "../sources.ts";

const RECENT_BYTES = 96_000;

export interface TurnContext {
  /** The recent turns, then one message that holds what was recalled and the new words. */
  sections: Section[];
  question: string;
  /** What the person said before, for a question that leans on it. */
  previous: string | null;
  edges: MapEdge[];
}

/** What the performer is shown for one message. What changes from turn to turn comes last, so the rest can be cached. */
export function turnContext(
  desk: Desk,
  part: Part,
  message: Turn,
  sources: Sources,
  codec: Codec = CODECS[desk.cast.template.codec],
): TurnContext {
  const { view } = desk;
  const read = (turn: Turn): Reading => Reading.at(view, pointerTo("turn", turn.id));
  const words = read(message);
  const titled = part.sees.includes("transcript") || message.alias?.startsWith("thread:");
  const title = titled ? legible(view.state.conversations.get(message.conversation)?.title ?? "") : "";
  // An issue's title is often the question itself, with only details beneath it.
  const opensIssue = message.alias?.startsWith("thread:") && !words.text().includes(title);
  const question = opensIssue ? `${title} ${words.text()}` : words.text();
  const mayRead = (pointer: string): boolean =>
    part.sees.includes(pointer.startsWith("doc:") ? "holdings" : "transcript");

  const recent = part.sees.includes("transcript") ? recentTurns(desk, message, recentBytes(desk, part)) : [];
  const shown = new Set([message.id, ...recent.map((turn) => turn.id)]);
  const recalled = part.sees.includes("map") ? codec.recall(desk, question) : [];
  const older = part.sees.includes("transcript") ? recallTurns(desk, question, shown) : [];

  const excerpt = (pointer: string): Piece[] =>
    pointer.startsWith("doc:")
      ? sources.show(pointer)
      : [
          `${legible(describeReference(referenceTo(view, pointer)))}:\n`,
          ...Reading.at(view, pointer).quotations(),
          "\n\n",
        ];
  const fromMap = recalled.flatMap(({ edge, excerpts }): Piece[] => [
    `Edge ${shortSeq(edge.seq)}: ${readAloud(view, edge.tuple)}\n\n`,
    ...excerpts.filter(mayRead).flatMap(excerpt),
  ]);
  const spoken = (turn: Turn): Section =>
    turn.actor.kind === "agent" && (turn.kind !== "reply" || turn.actor.name === part.role)
      ? { kind: "assistant", pieces: read(turn).quotations() }
      : { kind: "user", pieces: [speaker(turn), ...read(turn).quotations()] };
  const latest: Piece[] = [
    ...within("map", fromMap),
    ...within("earlier", older.flatMap(excerpt)),
    ...(title && !words.text().includes(title) ? [`The subject of this conversation: ${title}\n\n`] : []),
    speaker(message),
    ...words.quotations(),
  ];
  const previous = recent.findLast((turn) => turn.kind === "message");
  return {
    sections: [...recent.map(spoken), { kind: "user", pieces: latest }],
    question,
    previous: previous
      ? `${previous.alias?.startsWith("thread:") ? title : ""} ${read(previous).text()}`.trim()
      : null,
    edges: recalled.map(({ edge }) => edge),
  };
}

function speaker(turn: Turn): string {
  if (turn.actor.kind === "agent") return `The ${turn.actor.name} (another model):\n`;
  return `${legible(turn.actor.name)}${turn.kind === "aside" ? " (aside, not to you)" : ""}${turn.to ? ` (to the ${turn.to})` : ""}${turn.replaces ? " (edited)" : ""}:\n`;
}

function within(tag: string, pieces: Piece[]): Piece[] {
  return pieces.length === 0 ? [] : [`<${tag}>\n`, ...pieces, `</${tag}>\n\n`];
}

/** A local model's context is small: a third of it goes to the recent turns, at three bytes a token. */
function recentBytes({ view }: Desk, part: Part): number {
  const local = view.main.rules.settings().compatible["context-tokens"];
  return part.binding.startsWith("compatible:") ? Math.min(local, RECENT_BYTES) : RECENT_BYTES;
}
