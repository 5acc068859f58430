import { plain } from "../../base/core/markdown-text.ts";
import { decodedLabel } from "../../kernel/disclosure/personal.ts";
import { type Loss, lossMark, lostEvidence } from "../../kernel/disclosure/retracted.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { type FiledEdge, shortSeq } from "../../kernel/map/filing.ts";
import { operatorNamed, type Sign } from "../../kernel/map/legend.ts";
import { inPlainWords, type Tuple } from "../../kernel/map/tuple.ts";
import { Graph, inShelfOrder } from "./queries/graph.ts";

/** What a query gives: a value for programs, and Markdown for people. */
export interface MapAnswer<Value> {
  value: Value;
  text: string;
}

export type HashedEdge = FiledEdge & { hash: string };

export interface ListedEdge extends Tuple {
  /** The shelf position, such as `000042` or `000042~1`. */
  seq: string;
  hash: string;
  pointers: string[];
  /** Approved, and neither superseded nor retracted. */
  inForce: boolean;
  /** Only when its operator has one. */
  sign?: Sign;
  /** Only for an imported edge: when it was filed here, and the time in its file's name. */
  time?: string;
  originalTime?: string;
  /** There when it has no evidence left, and says how it was lost. */
  lostEvidence?: Loss;
}

/** `removed`: it was merged, and its file has since left `main`. */
export type EdgeStatus = "in-force" | "superseded" | "retracted" | "waiting" | "refused" | "removed";

export function statusOf({ main, state }: LibraryView, hash: string): EdgeStatus {
  if (main.stands(hash)) return "in-force";
  if (main.map.get(hash)) return main.manifest.tombstones.get(hash) ? "retracted" : "superseded";
  const status = state.items.get(`edge:${hash}`)?.status;
  return status === "waiting" ? status : status === "rejected" ? "refused" : "removed";
}

export function statusMark(status: EdgeStatus): string {
  return status === "in-force" ? "" : ` (${status})`;
}

export function listed(view: LibraryView, edge: HashedEdge): ListedEdge {
  const { seq, tuple, hash, pointers } = edge;
  const loss = lostEvidence(view, edge);
  const sign = operatorNamed(view.main.rules.legend(), tuple.operator)?.sign;
  return {
    seq,
    ...tuple,
    hash,
    pointers,
    inForce: view.main.stands(hash),
    ...(sign && { sign }),
    ...timesOf(view, hash),
    ...(loss && { lostEvidence: loss }),
  };
}

function timesOf({ state }: LibraryView, hash: string): Pick<ListedEdge, "time" | "originalTime"> {
  const edge = state.edges.get(hash);
  return edge?.originalTime ? { time: edge.filed, originalTime: edge.originalTime } : {};
}

function timesMark({ time, originalTime }: ListedEdge): string {
  return originalTime ? ` · dated ${plain(originalTime)}, imported ${time}` : "";
}

/** It hides no personal name: the tuple must have passed `Graph.shown`, or its decoding be on the record. */
export function sentence({ view, legend }: Graph, tuple: Tuple): string {
  return plain(inPlainWords(tuple, legend, (code) => decodedLabel(view, code)));
}

export function edgeLine(graph: Graph, edge: HashedEdge): string {
  return `Edge ${shortSeq(edge.seq)}: ${sentence(graph, graph.meaning(edge))}${lossMark(graph.view, edge)}`;
}

export const EMPTY_MAP = "The map is empty. Edges come to it when you merge a proposal.";

/** The approved map, in shelf order. */
export function mapList(view: LibraryView): MapAnswer<{ edges: ListedEdge[] }> {
  const graph = new Graph(view);
  const edges = inShelfOrder(graph.shown(view.main.map.all()));
  const lines = edges.map(
    (edge) =>
      `${shortSeq(edge.seq).padStart(4)}  ${sentence(graph, edge.tuple)}${statusMark(statusOf(view, edge.hash))}${lossMark(view, edge)}${timesMark(listed(view, edge))}`,
  );
  return { value: { edges: edges.map((edge) => listed(view, edge)) }, text: lines.join("\n") || EMPTY_MAP };
}
