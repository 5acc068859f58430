import { z } from "zod";
import { paragraphs, series } from "../../../base/core/words.ts";
import type { Piece } from "../../../kernel/agents/calling/context.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { asHeard, type Heard, isPresent } from "../engine/said.ts";
import type { Protocol } from "./cast.ts";
import { MOVES, movesOpenTo, objectionTo, type Standing } from "./protocol.ts";

export const Turn = z.object({
  words: z.string().describe("What you say aloud."),
  move: z.enum(MOVES),
  adds_new: z.boolean().describe("Whether it adds anything that has not been said at this sitting."),
  domain: z.string().nullable().describe("For a dispute, the domain in which it lies. Else null."),
  actions: z
    .array(z.object({ action: z.string(), owner: z.string() }))
    .describe("For a commit, what people may take up, and who. Else empty."),
});
export type Turn = z.infer<typeof Turn>;

const CITATION = / ?\[S\d[\dS,; –-]{0,40}\]/g;

export function withoutCitations(text: string): string {
  return text.replace(CITATION, "");
}

/** As a reader would count them. Citation markers are free, so that a short turn can still cite. */
export function characterCount(text: string): number {
  return [...new Intl.Segmenter("en").segment(withoutCitations(text).trim())].length;
}

export function wordsOf({ words, actions }: Turn): string {
  const items = actions.map(({ action, owner }) => `- ${action.trim()} (${owner.trim()})`);
  return paragraphs(words.trim(), items.join("\n"));
}

/** Why a turn is sent back, or null. */
export function faultIn(
  turn: Turn,
  speaker: string,
  { protocol, standing, cap }: { protocol: Protocol; standing: Standing; cap: number },
): string | null {
  const { words, move, domain, actions } = turn;
  const objection = objectionTo(protocol, standing, speaker, move);
  if (objection)
    return `${objection} Open to you: ${series(movesOpenTo(protocol, standing, speaker), "or")}.`;
  const length = characterCount(words);
  if (length === 0) return "Say something, if only that you have nothing to add.";
  if (length > cap) return `It has ${length} characters, and may have ${cap} at most.`;
  const domains = Object.keys(protocol["rules-on"]);
  if (move === "dispute" && !domains.includes(domain ?? ""))
    return `A dispute must name its domain: ${series(domains, "or")}.`;
  if (move !== "commit") return actions.length > 0 ? "Only a commit may have actions." : null;

  const most = protocol["most-actions"];
  const isSound = ({ action, owner }: Turn["actions"][number]): boolean =>
    action.trim() !== "" && owner.trim() !== "" && characterCount(action + owner) <= cap;
  return actions.length > 0 && actions.length <= most && actions.every(isSound)
    ? null
    : `A commit has 1 to ${most} actions, each with an owner, and each within ${cap} characters.`;
}

/** The talk word for word, with each turn's number and move, for a seat to read. */
export function talkAsHeard(view: LibraryView, turns: Heard<Turn>[]): Piece[] {
  return turns.flatMap((heard, place) => [
    `# Turn ${place + 1}${isPresent(heard) ? `: ${heard.answer.move}` : ""}\n\n`,
    ...asHeard(view, heard),
  ]);
}
