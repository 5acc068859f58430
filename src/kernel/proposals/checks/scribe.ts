import { code, plain } from "../../../base/core/markdown-text.ts";
import { count } from "../../../base/core/words.ts";
import { isPersonal } from "../../disclosure/personal.ts";
import { type EdgeWitness, isEdgePath, type MapEdge, validateEdge } from "../../library/edge-file.ts";
import { readGovernanceFile } from "../../library/governance/files.ts";
import { FORMATS_PATH, Formats, placingOf } from "../../library/governance/formats.ts";
import { edgeWitness } from "../../library/view.ts";
import { shortSeq } from "../../map/filing.ts";
import { nodePath } from "../../map/node.ts";
import { type Content, contentsOf, type Submission, type Verdict } from "./submission.ts";

type ScribeVerdict = Verdict & { edges: MapEdge[] };

/** Each edge parses, is the scribe's recorded work, resolves, and has a number of its own. */
export async function scribeCheck(submission: Submission): Promise<ScribeVerdict> {
  const [formats, files] = [await formatsAfter(submission), await contentsOf(submission, isEdgePath)];
  return submission.library.database.transaction(() => judge(submission, formats, files));
}

function judge({ library, changes }: Submission, formats: Formats, files: Content[]): ScribeVerdict {
  const brought = new Set(changes.filter(({ status }) => status !== "deleted").map(({ path }) => path));
  const approved = edgeWitness(library);
  const witness: EdgeWitness = {
    ...approved,
    hasNode: (node) =>
      approved.hasNode(node) || [false, true].some((veiled) => brought.has(nodePath(node, veiled))),
  };
  const edges: MapEdge[] = [];
  const copies: MapEdge[] = [];
  const remarks: string[] = [];
  const shelved = new Map<string, string>();
  for (const { path, bytes } of files) {
    const { part, renderer } = placingOf(formats, path);
    const edge = validateEdge({ path, body: bytes.toString() }, witness, renderer);
    if ("rule" in edge) {
      remarks.push(`${code(path)}: ${plain(edge.message)} Take this file out; edges come from conversation.`);
    } else if (!edge.veiled && isPersonal(library, edge.tuple)) {
      remarks.push(
        `Edge ${shortSeq(edge.seq)} is personal, and its file is in plain text. Delete this branch, and Carrel builds it afresh. That refuses nothing.`,
      );
    } else if (part !== "current") {
      if (part === "beside") copies.push(edge);
    } else if (
      (shelved.get(edge.seq) ?? edge.hash) !== edge.hash ||
      library.main.map.where("seq", edge.seq).some(({ hash }) => hash !== edge.hash)
    ) {
      remarks.push(`${code(path)}: the number ${shortSeq(edge.seq)} belongs to another edge.`);
    } else {
      edges.push(edge);
      shelved.set(edge.seq, edge.hash);
    }
  }
  const numbers = new Map(edges.map(({ hash, seq }) => [hash, seq]));
  for (const { path, hash, seq } of copies)
    if ((numbers.get(hash) ?? library.main.map.get(hash)?.seq) !== seq)
      remarks.push(
        `${code(path)}: edge ${shortSeq(seq)} has no file in ${formats.current}. Take this one out.`,
      );
  for (const { seq, pins: [successor] = [] } of edges.filter(({ supersedes }) => supersedes)) {
    if (!successor || numbers.has(successor.hash) || library.main.stands(successor.hash)) continue;
    if (library.main.map.where("seq", seq).length > 0) continue;
    remarks.push(
      `Edge ${shortSeq(seq)} needs edge ${shortSeq(successor.seq)} to be in force. Merge that first, or \`/drop ${shortSeq(seq)}\`.`,
    );
  }
  const seen = edges.length || copies.length;
  const sound =
    seen === 0 ? "No edges here" : `${count(seen, "edge is", "edges are")} as the record proposed`;
  const summary =
    remarks.length === 0
      ? sound
      : `${count(remarks.length, "file in map/ is", "files in map/ are")} not the scribe's work`;
  return { passed: remarks.length === 0, summary, remarks, edges };
}

/** A migration brings its own statement of the formats, which the governance check holds to the record. */
async function formatsAfter(submission: Submission): Promise<Formats> {
  const [stated] = await contentsOf(submission, (path) => path === FORMATS_PATH);
  const read = stated && readGovernanceFile(submission.library.state.features, FORMATS_PATH, stated.bytes);
  return read && "value" in read ? Formats.parse(read.value) : submission.library.main.rules.formats();
}
