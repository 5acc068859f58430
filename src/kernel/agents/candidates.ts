import { z } from "zod";
import { clip } from "../../base/core/markdown-text.ts";
import { contains, parsePointer } from "../../base/core/pointer.ts";
import { firstBytes, overlaps } from "../../base/core/span.ts";
import { hyphenated } from "../../base/core/words.ts";
import { canonical, decodedLabel, nodeAt } from "../disclosure/personal.ts";
import type { LibraryView } from "../library/view.ts";
import { deweyFor } from "../map/dewey.ts";
import { DEFAULT_OPERATOR, type Legend, type Operator, OperatorName, operatorNamed } from "../map/legend.ts";
import { codeFor, type MapNode } from "../map/node.ts";
import { edgeGist, edgeHash, inPlainWords, type Tuple } from "../map/tuple.ts";
import type { Verification } from "../record/events/agents.ts";
import { shelfFor } from "./dewey-field.ts";
import type { Numbered, Numbering } from "./numbering.ts";

const MECHANISM_BYTES = 120;
const LABEL_CHARACTERS = 80;
export const SENTENCES_PER_EDGE = 3;
const SOURCES_PER_EDGE = 3;
const OTHER_NAMES: [RegExp, string][] = [
  [/^(?:raise|increase)[sd]?$/, "raises"],
  [/^(?:lower(?:ed)?|(?:decrease|reduce)[sd]?)$/, "lowers"],
  [/^(?:has-)?no-effect-on$/, "no-effect"],
  [/^positively-correlate[sd](?:-with)?$/, "rises-with"],
  [/^(?:(?:negative|inverse)ly-correlate[sd](?:-with)?|falls-as-the-other-rises)$/, "falls-as-rises"],
];

/** An edge in a model's words. */
export const EdgeDraft = z.object({
  evidence: z.array(z.int()).describe("The numbers of the sentences that state this relation."),
  subject: z.string().describe("A concept, in one to four words."),
  operator: z.string().describe("The name of an operator in the legend."),
  object: z.string().describe("A concept, in one to four words."),
  mechanism: z
    .string()
    .nullable()
    .describe("Why it holds, in a few words, if the sentences say. Otherwise null."),
  subjectShelf: shelfFor("the subject"),
  objectShelf: shelfFor("the object"),
});
export type EdgeDraft = z.infer<typeof EdgeDraft>;

/** An edge to be judged, whether or not the record has it yet. */
export interface EdgeInHand {
  tuple: Tuple;
  hash: string;
  pointers: string[];
  nodes?: MapNode[];
}

export function labelIn(view: LibraryView, edge: EdgeInHand, code: string): string {
  return edge.nodes?.find((node) => node.code === code)?.label ?? decodedLabel(view, code);
}

export function sayEdge(view: LibraryView, edge: EdgeInHand): string {
  return inPlainWords(edge.tuple, view.main.rules.legend(), (code) => labelIn(view, edge, code));
}

/** An edge that is ready to be given a number. */
export interface Candidate extends EdgeInHand {
  gist: string;
  nodes: MapNode[];
  /** The role that drafted it. */
  by: string;
  /** The operator that it asked for, if the legend lacks that. */
  wants?: string | undefined;
}

export function operatorsForAgents(legend: Legend): Operator[] {
  return legend.operators.filter((operator) => operator.joins === "nodes");
}

/** Makes tuples of drafts. It gives each edge once, and none that was ever proposed, however it is reworded. */
export class Candidates {
  private readonly view: LibraryView;
  private readonly fresh: ReadonlyMap<string, Verification>;
  private readonly gists = new Set<string>();
  private readonly newNodes = new Map<string, MapNode>();

  /** `fresh` holds verifications that the record does not have yet, by turn. */
  constructor(view: LibraryView, fresh: ReadonlyMap<string, Verification>) {
    this.view = view;
    this.fresh = fresh;
  }

  take(drafts: EdgeDraft[], numbering: Numbering, by: string, most: number): Candidate[] {
    const taken: Candidate[] = [];
    for (const draft of drafts) {
      const candidate = taken.length < most ? this.candidate(draft, numbering, by) : null;
      if (candidate) taken.push(candidate);
    }
    return taken;
  }

  private candidate(draft: EdgeDraft, numbering: Numbering, by: string): Candidate | null {
    const legend = this.view.main.rules.legend();
    const said = numbering
      .cited(draft.evidence.slice(0, SENTENCES_PER_EDGE))
      .filter(({ reading, span }) => this.isProven(reading.pointer(span)));
    const subject = this.node(draft.subject, draft.subjectShelf);
    const object = this.node(draft.object, draft.objectShelf);
    if (said.length === 0 || !subject || !object || subject.code === object.code) return null;

    const mechanism = shortened(hyphenated(draft.mechanism ?? "")) || null;
    const operator = operatorFor(draft, mechanism !== null, legend);
    const tuple = { subject: subject.code, operator, object: object.code, mechanism };
    const gist = edgeGist(tuple, legend);
    // Leaving out the mechanism weakens the operator, but does not make it a new edge.
    const meant = edgeGist({ ...tuple, operator: operatorFor(draft, true, legend) }, legend);
    if (this.isKnown(gist) || this.isKnown(meant)) return null;
    this.gists.add(gist);

    const sources = [...new Set(said.flatMap((sentence) => this.sourcesBehind(sentence)))].filter((one) =>
      this.isProven(one),
    );
    const narrowest = sources.filter(
      (outer) => !sources.some((inner) => inner !== outer && contains(outer, inner)),
    );
    const pointers = [
      ...said.map(({ reading, span }) => reading.pointer(span)),
      ...narrowest.slice(0, SOURCES_PER_EDGE),
    ];
    const asked = OperatorName.max(40).safeParse(hyphenated(draft.operator)).data;
    const lacking =
      asked &&
      !signedBy(asked, legend) &&
      !legend.operators.some(({ name, symbol }) => name === asked || symbol === draft.operator.trim());
    const wants = lacking ? asked : undefined;
    return { tuple, hash: edgeHash(tuple, legend), gist, pointers, nodes: [subject, object], by, wants };
  }

  /** Whether a passage of the holdings stands behind a model's sentence. */
  hasSource(sentence: Numbered): boolean {
    return this.sourcesBehind(sentence).some((pointer) => pointer.startsWith("doc:"));
  }

  private isProven(pointer: string): boolean {
    const { kind, id } = parsePointer(pointer);
    return kind !== "turn" || !this.view.state.turns.get(id)?.unproven;
  }

  private isKnown(gist: string): boolean {
    return this.gists.has(gist) || this.view.state.edges.where("gist", gist).length > 0;
  }

  /** The node that a label names, by code, label or alias, singular or plural; failing that, a new one, on that shelf. */
  private node(label: string, shelf: string | null | undefined): MapNode | null {
    const { main, state } = this.view;
    const code = codeFor(label);
    if (!code) return null;
    for (const name of spellingsOf(code)) {
      const known = main.registry.get(name) ?? main.registry.get(main.nodeNames.get(name)?.code ?? "");
      const node = known ?? state.nodes.get(name) ?? this.newNodes.get(name);
      // "AIDS" is no plural of "aid".
      const mistaken = name !== code && [label, node?.label ?? ""].some((words) => /\p{Lu}S$/u.test(words));
      if (node && !mistaken) return nodeAt(this.view, canonical(this.view, node.code)) ?? node;
    }
    const dewey = deweyFor(shelf);
    const node = { code, label: clip(label, LABEL_CHARACTERS), aliases: [], ...(dewey && { dewey }) };
    this.newNodes.set(code, node);
    return node;
  }

  /** A reply is no evidence for itself. What stands behind its sentence is what the verifier found, and what it cites. */
  private sourcesBehind({ reading, span }: Numbered): string[] {
    const turn = this.view.state.turns.get(reading.id);
    const rulings = (this.fresh.get(reading.id) ?? turn?.verified?.verification)?.rulings ?? [];
    const relevant = rulings.filter(
      ({ claim, verdict }) => verdict !== "unsupported" && overlaps(parsePointer(claim).span ?? span, span),
    );
    const citations = (turn?.answer?.citations ?? []).filter((citation) => overlaps(citation, span));
    return [
      ...relevant.flatMap(({ evidence }) => evidence),
      ...citations.flatMap(({ pointers }) => pointers.filter((pointer) => pointer.startsWith("doc:"))),
    ];
  }
}

/** A code, then its singular and plural, then the same without a leading article. */
function spellingsOf(code: string): string[] {
  const forms = [code, code.replace(/^(?:the|an?)-/, "")].flatMap((name) => [
    name,
    `${name.replace(/(?<=s|x|ch|sh)$/, "e").replace(/(?<=[^aeiou])y$/, "ie")}s`,
    name.replace(/(?<=\w{3}[^su])s$/, ""),
    name.replace(/(?<=\w{2})ies$/, "y").replace(/(?<=ss|x|ch|sh)es$/, ""),
  ]);
  return [...new Set(forms)];
}

/** When unsure, claim less: an unknown operator is the default, and one that needs a mechanism gives way without it. */
function operatorFor(draft: EdgeDraft, hasMechanism: boolean, legend: Legend): string {
  const written = draft.operator.trim();
  const chosen = operatorsForAgents(legend).find(
    ({ name, symbol }) => name === hyphenated(written) || symbol === written,
  );
  const operator = chosen ?? signedBy(hyphenated(written), legend) ?? operatorNamed(legend, DEFAULT_OPERATOR);
  return (hasMechanism ? null : operator?.["without-mechanism"]) ?? operator?.name ?? DEFAULT_OPERATOR;
}

/** A signed operator by the words in which it is read, or a common word for it. The default would lose the sign. */
function signedBy(words: string, legend: Legend): Operator | undefined {
  const meant = OTHER_NAMES.find(([pattern]) => pattern.test(words))?.[1];
  return operatorsForAgents(legend).find(
    ({ name, reads, sign }) => sign && (name === meant || hyphenated(reads) === words),
  );
}

function shortened(mechanism: string): string {
  const start = firstBytes(mechanism, MECHANISM_BYTES);
  return start === mechanism ? mechanism : start.replace(/-[^-]*$/, "");
}
