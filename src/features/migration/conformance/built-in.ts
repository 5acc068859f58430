import { messageOf } from "../../../base/core/errors.ts";
import type { FiledEdge } from "../../../kernel/map/filing.ts";
import { type Legend, SUPERSEDES } from "../../../kernel/map/legend.ts";
import type { Renderer } from "../../../kernel/map/renderers/renderer.ts";
import { edgeCanonicalForm, edgeHash } from "../../../kernel/map/tuple.ts";
import type { GoldenOperator, Implementation, Request } from "./protocol.ts";
import { type Ask, withScratchIndex } from "./questions.ts";

/** Hashes and queries are answered from edges that the renderer has written and read back, so that what it loses shows. */
export function builtIn(renderer: Renderer): Implementation {
  return {
    renderer: renderer.id,
    answer: async (requests) =>
      withScratchIndex((ask) =>
        requests.map((request) => {
          try {
            return answerOne(renderer, request, ask);
          } catch (error) {
            return { error: messageOf(error) };
          }
        }),
      ),
  };
}

function answerOne(renderer: Renderer, request: Request, ask: Ask): object {
  const legend = legendOf(request.operators);
  const readBack = (edge: FiledEdge, veiled: boolean): FiledEdge => {
    const read = renderer.parse(renderer.render(edge, legend, veiled), legend);
    if ("problem" in read) throw new Error(`It cannot read the file that it wrote: ${read.problem}.`);
    return read;
  };
  switch (request.task) {
    case "hash": {
      const { tuple } = readBack(request.edge, request.veiled);
      return { canonical: edgeCanonicalForm(tuple, legend), hash: edgeHash(tuple, legend) };
    }
    case "render": {
      const { path, body } = renderer.render(request.edge, legend, request.veiled);
      return renderer.owns(path) ? { path, body } : { error: `It does not own ${path}, which it wrote.` };
    }
    case "read": {
      const edge = renderer.parse({ path: request.path, body: request.body }, legend);
      return { edge: "problem" in edge ? null : edge };
    }
    case "query": {
      const { personal, question } = request;
      const edges = request.edges.map((edge) =>
        readBack(
          edge,
          [edge.tuple.subject, edge.tuple.object].some((end) => personal.includes(end)),
        ),
      );
      return { answer: ask({ legend, edges, personal }, question) };
    }
  }
}

function legendOf(operators: GoldenOperator[]): Legend {
  return {
    operators: operators.map((operator) => ({
      ...operator,
      says: operator.name,
      reads: operator.name,
      "verify-by": operator.name,
      joins: operator.name === SUPERSEDES ? "edges" : "nodes",
    })),
  };
}
