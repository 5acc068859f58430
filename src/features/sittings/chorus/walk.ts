import { z } from "zod";
import { parsePointer, pointerTo } from "../../../base/core/pointer.ts";
import { Reading } from "../../../kernel/disclosure/reading.ts";
import { textFor } from "../../../kernel/disclosure/withdrawn.ts";
import { isInScope, isTurnInScope } from "../../../kernel/library/view.ts";
import { hasText } from "../../../kernel/library/without-text.ts";
import { castFileOf } from "../casts.ts";
import { decisionsBefore } from "../engine/decisions.ts";
import { SittingTables } from "../engine/record.ts";
import type { Sitting } from "../engine/sitting.ts";
import { mayEnterGrove, readGrove, waitingIn } from "./grove.ts";
import { substanceOf, substanceOfWork } from "./substance.ts";

const QUESTIONS = 3;
const NOTES_RECALLED = 30;
const WALKS_RECALLED = 200;
const PASSAGES_A_WORK = 2;
const TURNS_A_CONVERSATION = 4;
const DECISIONS = 3;
const NEIGHBOURS = 2;
const QUERY_CHARACTERS = 600;
const CONVERSING = ["message", "reply", "imported"];

export const Walk = z.object({
  /** The works and conversations that were chosen, without their neighbours. */
  places: z.array(z.string()),
  passages: z.array(z.string()),
  /** Files of the grove: waiting questions, and the latest notes. */
  files: z.array(z.int()),
});
export type Walk = z.infer<typeof Walk>;

/** Chooses what one tending reads: the places longest unvisited, their neighbours, what bears on her questions, and her latest decisions. */
export function planWalk(sitting: Sitting): Walk {
  const { view, search } = sitting;
  const { state, main } = view;
  const lengths = castFileOf(view, "chorus").tending;
  const draw = sitting.chance("walk");
  const earlier = state
    .of(SittingTables)
    .all.where("form", "chorus")
    .filter(({ number, status }) => number < sitting.opening.number && status === "complete");
  const visits = new Map<string, number>();
  for (const { number, facts } of earlier.slice(-WALKS_RECALLED))
    for (const place of Walk.shape.places.safeParse(facts.walked).data ?? []) visits.set(place, number);
  const isFit = (pointer: string): boolean =>
    mayEnterGrove(view, pointer) && substanceOf(view, Reading.at(view, pointer)).length > 0;
  const visit = (places: string[], most: number, passagesAt: (place: string) => string[], length: number) => {
    const found = new Map<string, string[]>();
    const route = places
      .map((place) => ({ place, rank: (visits.get(place) ?? 0) + draw() }))
      .sort((a, b) => a.rank - b.rank);
    for (const { place } of route) {
      if (found.size >= most) break;
      const all = passagesAt(place).filter(isFit);
      const start = Math.floor(draw() * Math.max(1, all.length - length + 1));
      if (all.length > 0) found.set(place, all.slice(start, start + length));
    }
    return found;
  };

  const [holdings, transcript] = [sitting.maySee("holdings"), sitting.maySee("transcript")];
  const inWork = (work: string): string[] =>
    main
      .copiesInForce(work)
      .slice(-1)
      .flatMap(({ id }) => substanceOfWork(view, id));
  const inConversation = (conversation: string): string[] =>
    state.turns
      .where("conversation", conversation)
      .flatMap(({ id, kind }) =>
        CONVERSING.includes(kind) && isTurnInScope(view, id) ? pointerTo("turn", id) : [],
      );
  const works = holdings
    ? main.works().flatMap((work) => (isInScope(view, work) && hasText(main, work) ? work.id : []))
    : [];
  const conversations = transcript ? state.conversations.all().map(({ id }) => id) : [];
  const visited = [
    ...visit(works, lengths.works, inWork, PASSAGES_A_WORK),
    ...visit(conversations, lengths.conversations, inConversation, TURNS_A_CONVERSATION),
  ];

  const near = (words: string, scope: "store" | "transcript", apartFrom?: string): string[] =>
    (scope === "store" ? holdings : transcript)
      ? search
          .find(words.slice(0, QUERY_CHARACTERS), scope, 5 * NEIGHBOURS)
          .filter(({ id, pointer, bibliography }) => id !== apartFrom && !bibliography && isFit(pointer))
          .filter(({ id, pointer }) => scope !== "store" || substanceOfWork(view, id).includes(pointer))
          .slice(0, NEIGHBOURS)
          .map(({ pointer }) => pointer)
      : [];
  const grove = readGrove(view);
  // A question that the library cannot answer yet must not keep the others from their turn.
  const questions = waitingIn(grove)
    .map((file) => ({ file, rank: draw() }))
    .sort((a, b) => a.rank - b.rank)
    .slice(0, QUESTIONS)
    .map(({ file }) => file);
  const asked = [
    ...(sitting.opening.topic && isFit(sitting.opening.topic) ? [sitting.topic] : []),
    ...questions.map(({ text }) => text),
  ];
  const passages = [
    ...visited.flatMap(([, found]) => found),
    ...visited.flatMap(([, [first]]) =>
      first ? near(textFor("agent", view, first), "store", parsePointer(first).id) : [],
    ),
    ...asked.flatMap((words) => [...near(words, "store"), ...near(words, "transcript")]),
    ...decisionsBefore(sitting)
      .map(({ words }) => words)
      .filter(isFit)
      .slice(-DECISIONS),
  ];
  const notes = grove.filter(({ kind }) => kind !== "question").slice(-NOTES_RECALLED);
  return {
    places: visited.map(([place]) => place),
    passages: [...new Set(passages)],
    files: [...questions, ...notes].map(({ number }) => number),
  };
}
