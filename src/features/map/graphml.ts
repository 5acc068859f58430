import { lostEvidence } from "../../kernel/disclosure/retracted.ts";
import type { MapEdge } from "../../kernel/library/edge-file.ts";
import { operatorOf } from "../../kernel/map/tuple.ts";
import type { Graph } from "./queries/graph.ts";

const KEYS = {
  node: ["label", "code", "aliases", "hanzi", "dewey"],
  edge: ["operator", "symmetric", "mechanism", "seq", "hash", "pointers", "lostEvidence", "sign"],
};

/** XML 1.0 cannot hold most controls at all, even as references. */
function escaped(text: string): string {
  return text
    .replace(/(?![\t\n\r])\p{Cc}|[\p{Surrogate}\ufffe\uffff]/gu, "\ufffd")
    .replace(/[&<>"'\t\n\r]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function data(fields: Record<string, string | null>): string {
  return Object.entries(fields)
    .map(([key, value]) => (value ? `<data key="${key}">${escaped(value)}</data>` : ""))
    .join("");
}

/** Every edge is directed, and says whether it is symmetric, because some readers refuse a graph that has both kinds. */
export function graphMl(graph: Graph, edges: MapEdge[]): string {
  const concepts = graph.conceptsOf(edges);
  const ids = new Map(concepts.map(({ code }, place) => [code, `n${place}`]));
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
    ...Object.entries(KEYS).flatMap(([owner, keys]) =>
      keys.map(
        (key) =>
          `  <key id="${key}" for="${owner}" attr.name="${key}" attr.type="${key === "symmetric" ? "boolean" : "string"}"/>`,
      ),
    ),
    '  <graph id="map" edgedefault="directed">',
    ...concepts.map(
      ({ label, code, aliases, hanzi, dewey }) =>
        `    <node id="${ids.get(code)}">${data({ label, code, aliases: aliases.join("\n"), hanzi, dewey })}</node>`,
    ),
    ...edges.map(({ tuple, seq, hash, pointers }, place) => {
      const { subject, operator, object, mechanism } = tuple;
      const { symmetric, sign = null } = operatorOf(tuple, graph.legend);
      const fields = data({
        operator,
        symmetric: String(symmetric),
        sign,
        mechanism,
        seq,
        hash,
        pointers: pointers.join(" "),
        lostEvidence: lostEvidence(graph.view, { pointers }),
      });
      return `    <edge id="e${place}" source="${ids.get(subject)}" target="${ids.get(object)}">${fields}</edge>`;
    }),
    "  </graph>",
    "</graphml>",
  ].join("\n");
}
