import { CarrelError } from "../../../base/core/errors.ts";
import { disclosed } from "../../../kernel/disclosure/disclose.ts";
import {
  accountOf,
  decodedLabel,
  isPersonalTurn,
  nodeAt,
  nodeNamed,
  personalNodes,
  turnsUnder,
  twinsOf,
} from "../../../kernel/disclosure/personal.ts";
import { groundsOf } from "../../../kernel/disclosure/withdrawn.ts";
import type { MapEdge } from "../../../kernel/library/edge-file.ts";
import { groundsInScope, type LibraryView } from "../../../kernel/library/view.ts";
import { compareSeq, type FiledEdge } from "../../../kernel/map/filing.ts";
import type { Legend } from "../../../kernel/map/legend.ts";
import { edgeAt, operatorOf, type Tuple } from "../../../kernel/map/tuple.ts";
import type { Turn } from "../../../kernel/record/rows.ts";

/** Wider than any gap inside a name, so that none is found across two texts. */
const BETWEEN_TEXTS = "\n".repeat(5);

/** A node together with all that turned out to be the same. */
export interface Concept {
  code: string;
  label: string;
  aliases: string[];
  hanzi: string | null;
  dewey: string | null;
  /** The other codes under which its edges may be filed. */
  twins: string[];
}

/** `out`: the node at which one stands is the subject. `both`: the operator is symmetric. */
export type Direction = "out" | "in" | "both";

/** An edge, as it is crossed from one concept to another. */
export interface Step {
  from: string;
  to: string;
  direction: Direction;
  edge: MapEdge;
}

export function inShelfOrder<Edge extends FiledEdge>(edges: Edge[]): Edge[] {
  return edges.toSorted((a, b) => compareSeq(a.seq, b.seq));
}

/**
 * The map as queries see it: twins are one node, and nothing personal is there. It remembers what it has read, so
 * make one for each question.
 */
export class Graph {
  readonly view: LibraryView;
  readonly legend: Legend;
  private readonly concepts = new Map<string, Concept>();
  private readonly steps = new Map<string, Step[]>();
  private readonly personal = new Set<string>();
  private readonly personalTurns = new Map<string, boolean>();

  constructor(view: LibraryView) {
    this.view = view;
    this.legend = view.main.rules.legend();
  }

  concept(code: string): Concept {
    return this.concepts.get(code) ?? this.readConcept(code);
  }

  /** A personal node is refused in the same words as an unknown one, and neither name is repeated. */
  named(words: string, which: string = "that name"): Concept {
    const code = nodeNamed(this.view, words);
    if (
      code &&
      this.view.main.registry.get(code) &&
      this.withoutPersonal([code], (end) => [[end], ""]).length > 0
    )
      return this.concept(code);
    throw new CarrelError(
      "not-found",
      `The approved map shows no node by ${which}.`,
      "Give its label, code or alias. A search of the map finds edges by their words.",
    );
  }

  /** Leaves out each edge that joins a personal node, repeats the name of one, or was drawn from a personal turn. */
  shown<Edge extends { tuple: Tuple }>(edges: Edge[]): Edge[] {
    const { view, personalTurns } = this;
    const anyPersonal = personalNodes(view).length > 0;
    const isOpen = (turn: Turn): boolean => {
      if (!personalTurns.has(turn.id)) personalTurns.set(turn.id, isPersonalTurn(view, turn));
      return !personalTurns.get(turn.id);
    };
    return this.withoutPersonal(edges, ({ tuple }) => [
      [tuple.subject, tuple.object],
      tuple.mechanism ?? "",
    ]).filter(({ tuple }) => !anyPersonal || turnsUnder(view, tuple).every(isOpen));
  }

  /** In a conversation that is kept to some works, only the edges that rest on those. */
  inScope<Edge extends { pointers: string[] }>(edges: Edge[]): Edge[] {
    const { view } = this;
    return view.only ? edges.filter((edge) => groundsInScope(view, groundsOf(view, edge)).length > 0) : edges;
  }

  /** Every edge that a query may follow. This alone reads the whole map. */
  edges(): MapEdge[] {
    const { main } = this.view;
    const all = main.map.all();
    this.readPlainConcepts();
    // Few edges are retracted or superseded, and only those need be asked about one by one.
    const doubtful = new Set([
      ...main.manifest.tombstones.all().map(({ id }) => id),
      ...all.map(({ supersedes }) => supersedes),
    ]);
    const inForce = all.filter(
      ({ hash, subject }) => !edgeAt(subject) && (!doubtful.has(hash) || main.stands(hash)),
    );
    return inShelfOrder(this.shown(this.inScope(inForce)));
  }

  followed(edges: MapEdge[]): MapEdge[] {
    const inForce = edges.filter(({ hash, subject }) => !edgeAt(subject) && this.view.main.stands(hash));
    return inShelfOrder(this.shown(this.inScope(inForce)));
  }

  /** The edges at a node under any of its codes, whether or not they may be followed. */
  filedAt(code: string): MapEdge[] {
    const { code: own, twins } = this.concept(code);
    const edges = [own, ...twins].flatMap((twin) => this.view.main.edgesAt(twin));
    return [...new Map(edges.map((edge) => [edge.hash, edge])).values()];
  }

  /** The edge's meaning, with each end under the code that stands for it. */
  meaning({ tuple }: { tuple: Tuple }): Tuple {
    return { ...tuple, subject: this.concept(tuple.subject).code, object: this.concept(tuple.object).code };
  }

  stepsFrom(from: string): Step[] {
    const steps =
      this.steps.get(from) ??
      this.followed(this.filedAt(from)).flatMap((edge): Step[] => {
        const { subject, object } = this.meaning(edge);
        if (subject === object) return [];
        const { symmetric } = operatorOf(edge.tuple, this.legend);
        const direction = symmetric ? "both" : subject === from ? "out" : "in";
        return [{ from, to: subject === from ? object : subject, direction, edge }];
      });
    this.steps.set(from, steps);
    return steps;
  }

  conceptsOf(edges: { tuple: Tuple }[]): Concept[] {
    const ends = edges.flatMap(({ tuple }) => [tuple.subject, tuple.object]);
    return [...new Set(ends.map((end) => this.concept(end)))];
  }

  private withoutPersonal<Item>(
    items: Item[],
    partsOf: (item: Item) => [ends: string[], words: string],
  ): Item[] {
    const parts = items.map(partsOf);
    const texts = parts.map(([ends, words]) => {
      const concepts = ends.filter((end) => !edgeAt(end)).map((end) => this.concept(end));
      const names = concepts.flatMap(({ code, label, hanzi, aliases, twins }) => [
        code,
        label,
        hanzi,
        ...aliases,
        ...twins,
      ]);
      return `|${[...names, words].join(" ||| ")}|`.replaceAll("\n", " ").normalize("NFC");
    });
    // One pass for them all: gathering the personal names costs far more than looking for them.
    const masked = disclosed(this.view, texts.join(BETWEEN_TEXTS)).split(BETWEEN_TEXTS);
    return items.filter(
      (_, place) =>
        masked[place] === texts[place] && !parts[place]?.[0].some((end) => this.personal.has(end)),
    );
  }

  /** All at once, those that have no twin and no personal mark. `withoutPersonal` finds a personal name within theirs. */
  private readPlainConcepts(): void {
    const nodes = this.view.main.registry.all();
    const others = new Set([
      ...nodes.flatMap((node) => (node["same-as"] ? [node.code, node["same-as"]] : [])),
      ...personalNodes(this.view).map(({ code }) => code),
    ]);
    for (const { code, label, aliases, hanzi, dewey } of nodes) {
      if (others.has(code) || this.concepts.has(code)) continue;
      const names = [...new Set(aliases)].filter((name) => name !== label);
      this.concepts.set(code, {
        code,
        label,
        aliases: names,
        hanzi: hanzi || null,
        dewey: dewey || null,
        twins: [],
      });
    }
  }

  private readConcept(asked: string): Concept {
    const codes = twinsOf(this.view, asked);
    const [code = asked, ...twins] = codes;
    const nodes = codes.flatMap((twin) => nodeAt(this.view, twin) ?? []);
    const label = decodedLabel(this.view, code);
    const names = new Set(nodes.flatMap((node) => [node.label, ...node.aliases]));
    names.delete(label);
    const concept = {
      code,
      label,
      aliases: [...names],
      hanzi: nodes.find(({ hanzi }) => hanzi)?.hanzi ?? null,
      dewey: nodes.find(({ dewey }) => dewey)?.dewey ?? null,
      twins,
    };
    const isPersonal = codes.some((twin) => accountOf(this.view, twin) !== null);
    for (const twin of codes) {
      this.concepts.set(twin, concept);
      if (isPersonal) this.personal.add(twin);
    }
    return concept;
  }
}
