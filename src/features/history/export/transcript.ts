import { CarrelError } from "../../../base/core/errors.ts";
import { clip, plain } from "../../../base/core/markdown-text.ts";
import { count, paragraphs } from "../../../base/core/words.ts";
import { isPersonalText, isPersonalTurn } from "../../../kernel/disclosure/personal.ts";
import { within } from "../../../kernel/disclosure/personal-turns.ts";
import { quotedText } from "../../../kernel/disclosure/reading.ts";
import { retractionsBehind } from "../../../kernel/disclosure/retracted.ts";
import { readable, turnText } from "../../../kernel/disclosure/withdrawn.ts";
import { describeReference, FROM_PICTURE, referenceTo } from "../../../kernel/library/citation.ts";
import { describeBinding, OFFLINE } from "../../../kernel/library/governance/binding.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { retractionNotes } from "../../../kernel/proposals/display/retractions.ts";
import type { Citation } from "../../../kernel/record/events/conversation.ts";
import { turnNumber } from "../../../kernel/record/paths.ts";
import type { Turn } from "../../../kernel/record/rows.ts";
import type { RecordState } from "../../../kernel/record/state.ts";
import { withCitations } from "../../conversation/display/citations.ts";
import { unfinishedMark } from "../../conversation/display/unfinished.ts";
import { FindingTables } from "../../findings/record.ts";
import { scoreLine, verifierComment } from "../../verification/text.ts";

const TITLE_CHARACTERS = 80;

/** A conversation as a reader elsewhere needs it. Fields are plain text unless they say otherwise. */
export interface Transcript {
  id: string;
  title: string;
  summary: string;
  /** How many of its turns are about a personal matter, shown or not. */
  personal: number;
  turns: ShownTurn[];
}

export interface ShownTurn {
  id: string;
  speaker: string;
  byPerson: boolean;
  details: string;
  /** Anyone's Markdown. Its citations link to the anchors of `passages`. */
  body: string;
  passages: Passage[];
  /** Markdown. Empty where nothing was checked. */
  score: string;
}

export interface Passage {
  number: number;
  anchor: string;
  source: string;
  words: string;
  pointer: string;
}

export function transcriptOf({ state, main }: LibraryView, id: string, withPersonal: boolean): Transcript {
  const conversation = state.conversations.get(id);
  if (!conversation)
    throw new CarrelError(
      "not-found",
      `There is no conversation ${JSON.stringify(id)}.`,
      "Give its id, such as c1.",
    );
  // The file is for readers who cannot open the repository, so it links to no forge.
  const view = within({ state, main }, withPersonal ? id : undefined);
  const current = state.turns.where("conversation", id).filter((turn) => turn.replacedBy === null);
  const standing = current.filter((turn) => !turn.withdrawn && !state.turns.get(turn.about ?? "")?.withdrawn);
  const personal = standing.filter((turn) => isPersonalTurn(view, turn));
  const shown = standing
    .filter((turn) => withPersonal || !personal.includes(turn))
    .map((turn) => ({ turn, place: placeOf(state, turn) }))
    .sort((a, b) => a.place - b.place);
  const absent = current.length - standing.length;
  const ofPersonal = count(
    personal.length,
    "turn about a personal matter is",
    "turns about a personal matter are",
  );
  const summary = [
    `Conversation ${id} of a Carrel library, in ${count(shown.length, "turn")}.`,
    absent > 0 &&
      `${count(absent, "withheld or deleted turn is", "withheld or deleted turns are")} left out.`,
    personal.length > 0 &&
      `${ofPersonal} ${withPersonal ? "included. Read it through before you share it" : "left out"}.`,
  ];
  const title = withPersonal || !isPersonalText(view, conversation.title) ? conversation.title.trim() : "";
  const opening = shown.find(({ turn }) => turn.actor.kind === "person" && turn.kind !== "command")?.turn;
  return {
    id,
    title: title || (opening && clip(turnText(state, opening), TITLE_CHARACTERS)) || "Untitled",
    summary: summary.filter(Boolean).join(" "),
    personal: personal.length,
    turns: shown.map(({ turn }) => shownTurn(view, turn)),
  };
}

/** An edited turn stands where its first wording stood. */
function placeOf(state: RecordState, turn: Turn): number {
  const earlier = turn.replaces ? state.turns.get(turn.replaces) : null;
  return earlier ? placeOf(state, earlier) : turnNumber(turn.id);
}

export function shownTurn(view: LibraryView, turn: Turn): ShownTurn {
  const citations = turn.answer?.citations ?? [];
  const passages = [...new Set(citations.flatMap(({ pointers }) => pointers))].map((pointer, index) => ({
    number: index + 1,
    anchor: `${turn.id}-passage-${index + 1}`,
    source:
      describeReference(referenceTo(view, pointer)) +
      (citations.some(({ pictured }) => pictured?.includes(pointer)) ? FROM_PICTURE : ""),
    words: readable(view, pointer) ? quotedText(view, pointer) : "(These words were withdrawn.)",
    pointer,
  }));
  return {
    id: turn.id,
    speaker: speakerOf(turn),
    byPerson: turn.actor.kind === "person",
    details: detailsOf(turn),
    body: citedBody(view, Buffer.from(turnText(view.state, turn)), citations, passages),
    passages,
    score: scoreOf(view, turn),
  };
}

function speakerOf({ actor, kind }: Turn): string {
  if (actor.kind === "code") return "Carrel";
  return actor.kind === "agent" && kind !== "imported" ? `The ${actor.name}` : actor.name;
}

function detailsOf({ id, kind, said, answer, replaces, owed, response }: Turn): string {
  return [
    said.replace(/^(\d{4}-\d\d-\d\d)T(\d\d:\d\d)[\d:.]*(?:Z|\+00:00)$/, "$1 $2 UTC"),
    answer && (answer.binding === OFFLINE ? "offline" : describeBinding(answer.binding)),
    kind === "imported" && "imported",
    kind === "remark" && "from the gallery, and not checked",
    replaces && "edited",
    kind === "message" && owed && !response && "its reply was interrupted, or was still being written",
    id,
  ]
    .filter(Boolean)
    .join(" · ");
}

/** Each marker becomes "(Drake et al. 2013, p. 3; passage 1)". */
function citedBody(view: LibraryView, bytes: Buffer, citations: Citation[], passages: Passage[]): string {
  let [text, at] = ["", 0];
  for (const citation of citations) {
    const cited = withCitations(view, Buffer.alloc(0), [{ ...citation, start: 0, end: 0 }]).slice(1, -1);
    const links = passages
      .filter(({ pointer }) => citation.pointers.includes(pointer))
      .map(({ number, anchor }) => `[passage ${number}](#${anchor})`);
    text += `${bytes.toString("utf8", at, citation.start)}(${[cited, ...links].join("; ")})`;
    at = citation.end;
  }
  return text + bytes.toString("utf8", at);
}

function scoreOf(view: LibraryView, turn: Turn): string {
  const { id, answer, verified } = turn;
  return paragraphs(
    retractionNotes(view, retractionsBehind(view, turn)),
    unfinishedMark(answer),
    verified && scoreLine(view, verified.verification),
    ...view.state
      .of(FindingTables)
      .overrides.startingWith(`${id} `)
      .map(({ score, by }) => `**${score}%** · scored by ${plain(by.name)}`),
    verified && verifierComment(view, verified.verification, verified.threshold),
  );
}
