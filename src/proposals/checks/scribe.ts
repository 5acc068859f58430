import { code, plain } from "../../core/markdown-text.ts";
import { count } from "../../core/words.ts";
import { type EdgeWitness, isEdgePath, type MapEdge, validateEdge } from "../../library/edge-file.ts";
import { isPersonal } from "../../library/nodes.ts";
import { edgeWitness } from "../../library/view.ts";
import { shortSeq } from "../../map/filing.ts";
import { nodePath } from "../../map/node.ts";
import { contentsOf, type Submission, type Verdict } from "./submission.ts";

/** Each edge parses, is the scribe's recorded work, resolves, and has a number of its own. */
export async function scribeCheck(submission: Submission): Promise<Verdict & { edges: MapEdge[] }> {
  const { library, changes } = submission;
  const brought = new Set(changes.filter(({ status }) => status !== "deleted").map(({ path }) => path));
  const approved = edgeWitness(library);
  const witness: EdgeWitness = {
    ...approved,
    hasNode: (node) =>
      approved.hasNode(node) || [false, true].some((veiled) => brought.has(nodePath(node, veiled))),
  };
  const edges: MapEdge[] = [];
  const remarks: string[] = [];
  for (const { path, bytes } of await contentsOf(submission, isEdgePath)) {
    const edge = validateEdge({ path, body: bytes.toString() }, witness);
    if ("rule" in edge) {
      remarks.push(`${code(path)}: ${plain(edge.message)} Take this file out; edges come from conversation.`);
    } else if (!edge.veiled && isPersonal(library, edge.tuple)) {
      remarks.push(
        `Edge ${shortSeq(edge.seq)} is personal, and its file is in plain text. Delete this branch, and Carrel builds it afresh.`,
      );
    } else if (
      [...library.main.map.where("seq", edge.seq), ...edges].some(
        ({ seq, hash }) => seq === edge.seq && hash !== edge.hash,
      )
    ) {
      remarks.push(`${code(path)}: the number ${shortSeq(edge.seq)} belongs to another edge.`);
    } else {
      edges.push(edge);
    }
  }
  for (const { seq, pins: [successor] = [] } of edges.filter(({ supersedes }) => supersedes)) {
    if (
      !successor ||
      library.main.stands(successor.hash) ||
      edges.some(({ hash }) => hash === successor.hash)
    )
      continue;
    if (library.main.map.where("seq", seq).length > 0) continue;
    remarks.push(
      `Edge ${shortSeq(seq)} needs edge ${shortSeq(successor.seq)} to be in force. Merge that first, or \`/drop ${shortSeq(seq)}\`.`,
    );
  }
  const sound =
    edges.length === 0
      ? "No edges here"
      : `${count(edges.length, "edge is", "edges are")} as the record proposed`;
  const summary =
    remarks.length === 0
      ? sound
      : `${count(remarks.length, "file in map/ is", "files in map/ are")} not the scribe's work`;
  return { passed: remarks.length === 0, summary, remarks, edges };
}
