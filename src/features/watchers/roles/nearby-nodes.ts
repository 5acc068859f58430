import type { AgentContext } from "../../../kernel/agents/calling/task.ts";
import { accountOf, canonical, nodeAt, personalNodes, twinsOf } from "../../../kernel/disclosure/personal.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { codeFor, namesOf } from "../../../kernel/map/node.ts";

const WORDS_SEARCHED = 3000;
const WORDS_IN_A_NAME = 4;
const MOST_NODES = 40;
const MOST_OTHER_NAMES = 8;
const NODES_WITH_NEIGHBOURS = 10;
const RECENT_EDGES = 50;

export interface NearbyNode {
  label: string;
  /** Its aliases and hanzi form, and the names of the nodes that turned out to be this one. */
  also: string[];
}

/**
 * The nodes that a text may mean, best first: those that it names, those whose names share its words, then their
 * neighbours. A personal node must be named in full, so that a chance word does not bring it before a model.
 */
export function nearbyNodes(
  { view, search }: Pick<AgentContext, "view" | "search">,
  text: string,
): NearbyNode[] {
  const nonePersonal = personalNodes(view).length === 0;
  const isOrdinary = (code: string): boolean => nonePersonal || accountOf(view, code) === null;
  const near = search
    .nodesNear(text, MOST_NODES * 3)
    .flatMap(({ code, share }) => (share === 1 || isOrdinary(code) ? code : []));
  const meant = inUse(view, [...namedIn(view, text), ...near]);
  const neighbours = meant.slice(0, NODES_WITH_NEIGHBOURS).flatMap((code) => neighboursOf(view, code));
  return inUse(view, [...meant, ...neighbours.filter(isOrdinary)]).map((code) => {
    const names = twinsOf(view, code)
      .flatMap((twin) => nodeAt(view, twin) ?? [])
      .flatMap(namesOf);
    const [label = code, ...also] = new Set(names);
    return { label, also: also.slice(0, MOST_OTHER_NAMES) };
  });
}

function namedIn({ state, main }: LibraryView, text: string): string[] {
  const words = text.split(" ", WORDS_SEARCHED).flatMap((word) => codeFor(word) ?? []);
  const names = words.flatMap((_, start) =>
    Array.from({ length: WORDS_IN_A_NAME }, (__, extra) => words.slice(start, start + extra + 1).join("-")),
  );
  return [main.registry, main.nodeNames, state.nodes].flatMap((table) =>
    table.among(names).map(({ code }) => code),
  );
}

function neighboursOf({ main }: LibraryView, code: string): string[] {
  return [...main.map.last("subject", code, 2), ...main.map.last("object", code, 2)]
    .filter(({ hash }) => main.stands(hash))
    .flatMap(({ tuple }) => [tuple.subject, tuple.object]);
}

/** The first few that are approved or still waiting, each once, as its canonical node. */
function inUse(view: LibraryView, codes: string[]): string[] {
  const kept = new Set<string>();
  for (const code of new Set(codes)) {
    if (kept.size === MOST_NODES) break;
    if (view.main.registry.get(code) || isWaiting(view, code)) kept.add(canonical(view, code));
  }
  return [...kept];
}

function isWaiting({ state }: LibraryView, code: string): boolean {
  const edges = (["subject", "object"] as const).flatMap((end) => state.edges.last(end, code, RECENT_EDGES));
  return state.items
    .among(edges.map(({ hash }) => `edge:${hash}`))
    .some(({ status }) => status === "waiting");
}
