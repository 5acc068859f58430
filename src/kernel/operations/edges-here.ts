import { CarrelError } from "../../base/core/errors.ts";
import { plain } from "../../base/core/markdown-text.ts";
import { readAloud } from "../disclosure/personal.ts";
import type { LibraryView } from "../library/view.ts";
import { shortSeq } from "../map/filing.ts";
import type { ProposedEdge, Turn } from "../record/rows.ts";
import { edgeNumbers, edgesAndReason, type SlashCommand } from "./slash-command.ts";

const NAMES_AN_EDGE = /^(?:edges?\s+)?#?\d/i;
const EDGES_NAMED = 20;

/** The edges that a command names, and its reason. On an edge's file it need name none. */
export function edgesHere(
  command: Pick<SlashCommand, "name" | "takes">,
  view: LibraryView,
  turn: Turn,
  argument: string,
): { edges: ProposedEdge[]; reason: string } {
  const beside = edgeBeside(view, turn, argument);
  if (beside) return { edges: [beside], reason: argument };
  const named = edgesAndReason(command, view.state, argument);
  assertHere(view, turn, named.edges);
  return named;
}

/** The edge whose file a command is written on, unless the command names one itself. */
export function edgeBeside({ state }: LibraryView, turn: Turn, argument: string): ProposedEdge | null {
  return NAMES_AN_EDGE.test(argument) ? null : state.edges.get(turn.edge ?? "");
}

/** On a pull request, a slip of the finger must not decide something that she is not looking at. */
export function assertHere(view: LibraryView, turn: Turn, edges: ProposedEdge[]): void {
  const { state } = view;
  if (turn.proposal === undefined) return;
  const strangers = edges.filter((edge) => !isHere(view, turn, edge));
  if (strangers.length === 0) return;
  const waiting = state.waitingIn(turn.proposal ?? 0).map(({ key }) => key.replace(/^edge:/, ""));
  const held = state.edges.among(waiting);
  const holds = held.length > 0 && held.length <= EDGES_NAMED ? `It holds ${edgeNumbers(held)}. ` : "";
  throw new CarrelError(
    "bad-input",
    `This pull request does not hold ${edgeNumbers(strangers)}, so nothing changed.`,
    `${holds}Write a command for any other edge on that edge's own pull request, or in an issue.`,
  );
}

/** For a command that relates two edges, which seldom came in one pull request. */
export function assertOneHere(view: LibraryView, turn: Turn, edges: ProposedEdge[]): void {
  if (!edges.some((edge) => isHere(view, turn, edge))) assertHere(view, turn, edges);
}

function isHere({ state }: LibraryView, turn: Turn, { hash }: ProposedEdge): boolean {
  return state.items.get(`edge:${hash}`)?.proposal === turn.proposal;
}

/** A list of edges in words, by which she can see that the numbers were the ones she meant. */
export function edgesInWords(view: LibraryView, edges: ProposedEdge[]): string {
  return edges
    .map(({ seq, tuple }) => `- Edge ${shortSeq(seq)}: ${plain(readAloud(view, tuple))}`)
    .join("\n");
}
