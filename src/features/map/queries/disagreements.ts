import { type Actor, actorKey } from "../../../base/core/actor.ts";
import { parsePointer } from "../../../base/core/pointer.ts";
import { hyphenated } from "../../../base/core/words.ts";
import { textFor } from "../../../kernel/disclosure/withdrawn.ts";
import type { MapEdge } from "../../../kernel/library/edge-file.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { CONTRADICTS } from "../../../kernel/map/legend.ts";
import type { Turn } from "../../../kernel/record/rows.ts";
import { type Concept, type Graph, inShelfOrder } from "./graph.ts";

export interface Side {
  concept: Concept;
  person: Actor;
  /** The edge by which she brought the node to the map. */
  edge: MapEdge;
}

export interface Disagreement {
  edge: MapEdge;
  sides: [Side, Side];
}

/** Each `contradicts` edge in force whose sides are two people's, while the edges of both sides stand. */
export function disagreements(graph: Graph): Disagreement[] {
  const contradictions = graph.view.main.map.all().filter(({ tuple }) => tuple.operator === CONTRADICTS);
  return graph.followed(contradictions).flatMap((edge): Disagreement[] => {
    const [one, other] = [edge.subject, edge.object].map((end) => sideOf(graph, edge, graph.concept(end)));
    return one && other && !areOnePerson(one.person, other.person) ? [{ edge, sides: [one, other] }] : [];
  });
}

function areOnePerson(a: Actor, b: Actor): boolean {
  return actorKey(a) === actorKey(b) || a.name.toLowerCase() === b.name.toLowerCase();
}

/** A side's edge is the oldest that its node had when the contradiction was filed; failing that, the contradiction. */
function sideOf(graph: Graph, contradiction: MapEdge, concept: Concept): Side | null {
  const { view } = graph;
  const then = Date.parse(contradiction.filed);
  const [edge = contradiction] = inShelfOrder(graph.shown(graph.inScope(graph.filedAt(concept.code))))
    .filter(({ tuple }) => tuple.operator !== CONTRADICTS)
    .filter(({ filed, hash }) => Date.parse(filed) <= then && !withdrawnBefore(view, hash, then))
    .sort((a, b) => Date.parse(a.filed) - Date.parse(b.filed));
  const person = view.main.stands(edge.hash) ? personBehind(view, edge, concept) : null;
  return person && { concept, person, edge };
}

function withdrawnBefore({ main }: LibraryView, hash: string, time: number): boolean {
  if (main.stands(hash)) return false;
  const successions = main.map.where("supersedes", hash).map(({ filed }) => filed);
  const retractions = main.manifest.tombstones.among([hash]).map((tombstone) => tombstone.time);
  return [...successions, ...retractions].some((when) => Date.parse(when) < time);
}

/** Whose words the edge quotes, those that name the node first; else whose message led to it; else who filed it. */
function personBehind(view: LibraryView, edge: MapEdge, { label, aliases }: Concept): Actor | null {
  const { state } = view;
  const namesIt = (pointer: string): boolean => {
    const words = `-${hyphenated(textFor("person", view, pointer))}-`;
    return [label, ...aliases].some((name) => words.includes(`-${hyphenated(name)}-`));
  };
  const speaker = (turn: Turn | null | undefined): Actor | undefined =>
    turn?.kind === "reply" ? state.turns.get(turn.answers ?? "")?.actor : turn?.actor;
  const spoken = edge.pointers.filter((pointer) => pointer.startsWith("turn:"));
  const quoted = [...spoken.filter(namesIt), ...spoken].map((pointer) =>
    state.turns.get(parsePointer(pointer).id),
  );
  const proposed = state.edges.get(edge.hash);
  const occasion = state.turns
    .where("conversation", proposed?.conversation ?? "")
    .find(({ edges }) => edges.includes(edge.hash));
  const candidates = [...[...quoted, occasion].map(speaker), proposed?.by];
  return candidates.find((actor) => actor?.kind === "person") ?? null;
}
