import type { FileWrite } from "../../base/git/repository.ts";
import { isPersonal } from "../disclosure/personal.ts";
import { installed } from "../library/governance/formats.ts";
import type { LibraryView } from "../library/view.ts";
import type { FiledEdge } from "../map/filing.ts";
import { type MapNode, nodeFile, pathOfNode } from "../map/node.ts";
import { edgeHash } from "../map/tuple.ts";

/** An edge's file in the current format, and in the one that runs beside it. */
export function edgeWrites(view: LibraryView, edge: FiledEdge): FileWrite[] {
  const { current, beside } = view.main.rules.formats();
  const [legend, veiled] = [view.main.rules.legend(), isPersonal(view, edge.tuple)];
  return [current, ...(beside ? [beside.renderer] : [])].map((id) => {
    const { path, body } = installed(id).render(edge, legend, veiled);
    return { path, content: Buffer.from(body) };
  });
}

/** For an edge that is on `main` already: its files as they should now be, in place of those that it has. */
export function edgeRewrites(view: LibraryView, edge: FiledEdge): FileWrite[] {
  const { sideFiles, rules } = view.main;
  const hash = edgeHash(edge.tuple, rules.legend());
  const beside = rules.formats().beside?.renderer;
  const held = [
    view.main.filedEdge(hash),
    sideFiles.where("edge", hash).find(({ renderer }) => renderer === beside),
  ];
  return edgeWrites(view, edge).flatMap((write, place) => writeOrMove(held[place]?.path, write));
}

export function nodeWrite(node: MapNode): FileWrite {
  return { path: pathOfNode(node), content: nodeFile(node) };
}

/** A write, and the removal of the file that it takes the place of, if that lies elsewhere. */
export function writeOrMove(from: string | undefined, to: FileWrite): FileWrite[] {
  return from && from !== to.path ? [{ path: from, remove: true }, to] : [to];
}
