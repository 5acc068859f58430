import { z } from "zod";
import { CarrelError } from "../../base/core/errors.ts";
import { plain } from "../../base/core/markdown-text.ts";
import { bullets, count, paragraphs } from "../../base/core/words.ts";
import { PERSONAL } from "../../kernel/disclosure/personal.ts";
import { lossMark } from "../../kernel/disclosure/retracted.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { shortSeq } from "../../kernel/map/filing.ts";
import { operation } from "../../kernel/operations/operation.ts";
import { citationOf } from "../../kernel/proposals/display/quotation.ts";
import {
  type EdgeStatus,
  type ListedEdge,
  listed,
  type MapAnswer,
  sentence,
  statusMark,
  statusOf,
} from "../map/edges.ts";
import { Graph, inShelfOrder } from "../map/queries/graph.ts";
import { artifactLine } from "./blast-radius-text.ts";
import { onlyTarget } from "./lineage.ts";
import { blastRadius } from "./reliance.ts";

export interface ListedRadius {
  edges: (ListedEdge & { status: EdgeStatus })[];
  /** The numbers of the personal edges that leaned on it. */
  personal: string[];
  /** Pointers. */
  replies: string[];
  artifacts: { kind: string; name: string; version: number }[];
}

/** All that leaned on an edge or a work, however much. */
export function mapBlastRadius(view: LibraryView, written: string): MapAnswer<ListedRadius> {
  const graph = new Graph(view);
  if (!written.trim()) throw new CarrelError("usage", "Name an edge by its number, or a work.", "");
  const target = onlyTarget(view, written.trim());
  const radius = blastRadius(view, target.supports);
  const edges = inShelfOrder(radius.edges);
  const shown = new Set(graph.shown(edges));
  const value = {
    edges: [...shown].map((edge) => ({ ...listed(view, edge), status: statusOf(view, edge.hash) })),
    personal: edges.filter((edge) => !shown.has(edge)).map(({ seq }) => seq),
    replies: radius.replies.map(({ id }) => `turn:${id}`),
    artifacts: radius.artifacts.map(({ kind, name, version }) => ({ kind, name, version })),
  };
  const section = (lines: string[], noun: string, plural?: string): string | false =>
    lines.length > 0 && `**${count(lines.length, noun, plural)}**\n\n${bullets(lines)}`;
  const edgeLines = edges.map(
    (edge) =>
      `Edge ${shortSeq(edge.seq)}: ${shown.has(edge) ? sentence(graph, edge.tuple) : PERSONAL}${statusMark(statusOf(view, edge.hash))}${lossMark(view, edge)}`,
  );
  const replyLines = value.replies.map((pointer) => citationOf(view, pointer));
  const sections = paragraphs(
    section(edgeLines, "edge"),
    section(replyLines, "reply", "replies"),
    section(radius.artifacts.map(artifactLine), "artifact"),
  );
  const text = `The blast radius of ${plain(target.name)}:\n\n${sections || "Nothing leaned on it."}`;
  return { value, text };
}

export const showBlastRadius = operation({
  name: "map blast-radius",
  does: "lists every edge, reply and artifact that leaned on an edge or a work",
  returns: "`{edges, personal, replies, artifacts: [{kind, name, version}]}`; each edge also has `status`",
  needs: "reader",
  input: z.object({
    target: z.array(z.string()).describe("an edge's number, or a work's DOI, file name or title"),
  }),
  run: ({ library }, { target }) =>
    library.database.transaction(() => mapBlastRadius(library, target.join(" "))),
  json: ({ value }) => value,
  text: ({ text }) => text,
  on: {
    cli: { usage: "<target...>" },
    slash: { name: "blast-radius", takes: "EDGE|WORK", input: (words) => ({ target: [words] }) },
  },
});
