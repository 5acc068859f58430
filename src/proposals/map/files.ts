import type { FileWrite } from "../../git/repository.ts";
import { isPersonal } from "../../library/nodes.ts";
import type { LibraryView } from "../../library/view.ts";
import type { FiledEdge } from "../../map/filing.ts";
import { type MapNode, nodeFile, pathOfNode } from "../../map/node.ts";
import { renderEdge } from "../../map/renderers/v2.ts";

export function edgeWrite(view: LibraryView, edge: FiledEdge): FileWrite {
  const { path, body } = renderEdge(edge, view.main.rules.legend(), isPersonal(view, edge.tuple));
  return { path, content: Buffer.from(body) };
}

export function nodeWrite(node: MapNode): FileWrite {
  return { path: pathOfNode(node), content: nodeFile(node) };
}

/** A write, and the removal of the file that it takes the place of, if that lies elsewhere. */
export function moving(from: string | undefined, to: FileWrite): FileWrite[] {
  return from && from !== to.path ? [{ path: from, remove: true }, to] : [to];
}
