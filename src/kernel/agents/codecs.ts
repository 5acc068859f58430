import { isPersonal, twinsOf } from "../disclosure/personal.ts";
import { groundsOf } from "../disclosure/withdrawn.ts";
import type { MapEdge } from "../library/edge-file.ts";
import type { CodecId } from "../library/governance/template.ts";
import { inLatestReading } from "../library/latest-reading.ts";
import { groundsInScope, type LibraryView } from "../library/view.ts";
import { edgeAt } from "../map/tuple.ts";
import type { AgentContext } from "./calling/task.ts";

const NAMED_EDGES = 5;
const NEIGHBOURS = 6;
/** A node may have thousands of edges, and a turn must not cost more for that. */
const LATEST_AT_A_NODE = 8;
const EXCERPTS_OF_A_NEIGHBOUR = 2;

/** An edge that is brought into a context, with the excerpts that come with it. */
export interface Recalled {
  edge: MapEdge;
  excerpts: string[];
}

/** A named, versioned way to choose from the map for a message. What one does never changes: add another. */
export interface Codec {
  id: string;
  recall(agents: AgentContext, message: string): Recalled[];
}

export const CODECS: Record<CodecId, Codec> = {
  "turn/v1": { id: "turn/v1", recall: named },
  "turn/v2": {
    id: "turn/v2",
    recall: (agents, message) => withNeighbours(agents.view, named(agents, message)),
  },
};

function named({ view, search }: AgentContext, message: string): Recalled[] {
  return search.find(message, "map", NAMED_EDGES).flatMap((hit) => {
    const edge = view.main.map.get(hit.id);
    return edge ? { edge, excerpts: excerptsOf(view, edge) } : [];
  });
}

/** The nodes take turns, so that one with many edges does not crowd out the rest. */
function withNeighbours(view: LibraryView, recalled: Recalled[]): Recalled[] {
  const ends = recalled.flatMap(({ edge }) => [edge.subject, edge.object]).filter((end) => !edgeAt(end));
  const seen = new Set(recalled.map(({ edge }) => edge.hash));
  const queues = [...new Set(ends)].map((node) =>
    edgesAround(view, node).filter(({ hash }) => !seen.has(hash)),
  );
  const inTurn = queues
    .flatMap((queue) => queue.map((edge, place) => ({ edge, place })))
    .sort((a, b) => a.place - b.place);
  const neighbours: Recalled[] = [];
  for (const { edge } of inTurn) {
    if (neighbours.length === NEIGHBOURS) break;
    if (seen.has(edge.hash) || !view.main.stands(edge.hash) || isPersonal(view, edge.tuple)) continue;
    seen.add(edge.hash);
    const excerpts = sourcesFirst(excerptsOf(view, edge)).slice(0, EXCERPTS_OF_A_NEIGHBOUR);
    if (excerpts.length > 0) neighbours.push({ edge, excerpts });
  }
  return [...recalled, ...neighbours];
}

function excerptsOf(view: LibraryView, edge: MapEdge): string[] {
  return groundsInScope(view, groundsOf(view, edge)).flatMap((pointer) => inLatestReading(view, pointer));
}

function edgesAround(view: LibraryView, node: string): MapEdge[] {
  return twinsOf(view, node).flatMap((code) =>
    (["subject", "object"] as const).flatMap((end) =>
      view.main.map.last(end, code, LATEST_AT_A_NODE).reverse(),
    ),
  );
}

function sourcesFirst(pointers: string[]): string[] {
  return pointers.toSorted((a, b) => Number(b.startsWith("doc:")) - Number(a.startsWith("doc:")));
}
