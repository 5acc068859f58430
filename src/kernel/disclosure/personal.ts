import { parsePointer } from "../../base/core/pointer.ts";
import type { LibraryView } from "../library/view.ts";
import { shortSeq } from "../map/filing.ts";
import { codeFor, MapNode } from "../map/node.ts";
import { edgeAt, edgeHash, inPlainWords, type Tuple } from "../map/tuple.ts";
import type { Turn } from "../record/rows.ts";
import type { RecordState } from "../record/state.ts";
import { repeating } from "./quoted-turns.ts";
import { isWithheldNode, isWithheldTuple, WITHHELD } from "./withheld-edges.ts";

/** What stands wherever a personal label or edge would. */
export const PERSONAL = "a personal matter";
/** What stands for a personal name inside other words. */
export const UNNAMED = "(personal)";

/**
 * The account to which a personal node is linked; null for any other. A node whose name holds a personal one, as
 * "chronic migraine" holds "migraine", is as personal as that.
 */
export function accountOf(view: LibraryView, code: string): string | null {
  const marked = personalNodes(view);
  const node = marked.length > 0 ? knownNode(view, code) : null;
  if (!node) return null;
  const names = namesOf(node).join(" ||||| ");
  return (
    (marked.find((one) => one.code === code) ?? marked.find((one) => mentions(names, [one])))?.personal ??
    null
  );
}

export function isPersonal(view: LibraryView, tuple: Tuple): boolean {
  const marked = personalNodes(view);
  return (
    marked.length > 0 &&
    (mentions(tuple.mechanism ?? "", marked) ||
      [tuple.subject, tuple.object].some((end) => accountOf(view, end) !== null) ||
      turnsUnder(view, tuple).some((turn) => isPersonalTurn(view, turn)))
  );
}

/** The turns that an edge was drawn from. It may give one away without naming what makes it personal. */
export function turnsUnder({ state, main }: LibraryView, tuple: Tuple): Turn[] {
  const pointers = state.edges.get(edgeHash(tuple, main.rules.legend()))?.pointers ?? [];
  return state.turns.among([...new Set(pointers.map((pointer) => parsePointer(pointer).id))]);
}

/**
 * A turn is judged whole, since the words around a name give it away; and together with what it responds to, since
 * a reply may say only "she". A later reply of the conversation that repeats it is as personal.
 */
export function isPersonalTurn(view: LibraryView, turn: Turn): boolean {
  if (personalNodes(view).length === 0) return false;
  const { turns, texts, conversations } = view.state;
  const exchange = new Map([[turn.id, turn]]);
  for (const one of exchange.values()) {
    const sitting = one.sitting ? turns.where("sitting", one.sitting) : [];
    const earlier = turns.among([one.answers, one.about, one.replaces].flatMap((id) => id ?? []));
    for (const other of [...earlier, ...sitting, ...importedQuestionOf(view.state, one)])
      exchange.set(other.id, other);
  }
  const words = [...exchange.values()].flatMap(({ id, alias, conversation }) => [
    texts.text(`turn:${id}`),
    // An issue's title is part of its opening post.
    (alias?.startsWith("thread:") && conversations.get(conversation)?.title) || "",
  ]);
  if (isPersonalText(view, words.join(" ||||| "))) return true;
  const said = turn.actor.kind === "person" ? [] : turns.where("conversation", turn.conversation);
  return said.some(
    (one) => one.actor.kind === "person" && repeating(view.state, one)(turn) && isPersonalTurn(view, one),
  );
}

/** An imported reply does not say what it answers, so it is taken to answer the last person who spoke. */
export function importedQuestionOf({ turns }: RecordState, turn: Turn): Turn[] {
  if (turn.kind !== "imported" || turn.actor.kind !== "agent") return [];
  const all = turns.where("conversation", turn.conversation);
  const before = all.slice(
    0,
    all.findIndex(({ id }) => id === turn.id),
  );
  return before.filter(({ actor }) => actor.kind === "person").slice(-1);
}

/** A node as its file should now be, whether or not the registry has it yet. */
export function nodeAt(view: LibraryView, code: string): MapNode | null {
  const [node, personal] = [knownNode(view, code), accountOf(view, code)];
  return node && personal ? { ...node, personal } : node;
}

/** The nodes that are marked. A mark on the record holds before its merge, and outranks the node's file. */
export function personalNodes(view: LibraryView): MapNode[] {
  const accounts = new Map<string, string | null | undefined>([
    ...view.main.registry.where("veiled", true).map(({ code, personal }) => [code, personal] as const),
    ...view.state.map.personal.all().map(({ code, account }) => [code, account] as const),
  ]);
  return [...accounts].flatMap(([code, personal]) => {
    const node = personal && knownNode(view, code);
    return node && personal ? { ...node, personal } : [];
  });
}

/** The codes of all the nodes that hold this one's name, itself included. It reads the whole registry. */
export function nodesNaming({ state, main }: LibraryView, named: MapNode): string[] {
  const all = [...main.registry.all(), ...state.nodes.all()];
  return [
    ...new Set(
      all.filter((node) => mentions(namesOf(node).join(" ||||| "), [named])).map(({ code }) => code),
    ),
  ];
}

function knownNode({ state, main }: LibraryView, code: string): MapNode | null {
  const known = main.registry.get(code) ?? state.nodes.get(code);
  if (!known) return null;
  const { personal: _, ...node } = MapNode.parse(known);
  return node;
}

/** The code of the node that some words name: by code, label, hanzi form or alias. */
export function nodeNamed({ state, main }: LibraryView, words: string): string | null {
  const code = codeFor(words) ?? "";
  return (main.registry.get(code) ?? main.nodeNames.get(code) ?? state.nodes.get(code))?.code ?? null;
}

/** The node that stands for this one, after each approved `/same-node`. A ring of them stands for its least code. */
export function canonical({ main }: LibraryView, code: string): string {
  const chain: string[] = [];
  for (let next = code; ; ) {
    if (chain.includes(next)) return chain.slice(chain.indexOf(next)).sort()[0] ?? next;
    chain.push(next);
    const same = main.registry.get(next)?.["same-as"];
    if (!same || !main.registry.get(same)) return next;
    next = same;
  }
}

/** Every code that means the same node as this one, the canonical one first. */
export function twinsOf(view: LibraryView, code: string): string[] {
  const twins = new Set([canonical(view, code)]);
  for (const twin of twins) for (const node of view.main.registry.where("sameAs", twin)) twins.add(node.code);
  return [...twins];
}

export function isPersonalText(view: LibraryView, text: string): boolean {
  return mentions(text, personalNodes(view));
}

function mentions(text: string, nodes: MapNode[]): boolean {
  return withoutNames(text, nodes) !== text;
}

function namesOf({ code, label, hanzi, aliases }: MapNode): string[] {
  return [code, label, hanzi ?? "", ...aliases];
}

export function withoutNames(text: string, nodes: MapNode[]): string {
  const patterns = nodes
    .flatMap(namesOf)
    .map((name) =>
      name
        .normalize("NFC")
        .match(/[\p{L}\p{M}\p{N}]+/gu)
        ?.join("[^\\p{L}\\p{N}]{1,4}"),
    )
    .filter((pattern) => pattern !== undefined)
    .sort((a, b) => b.length - a.length)
    // Chinese and Japanese are written without spaces, so only other scripts have a word's edge to look for.
    .map((pattern) =>
      /[\p{sc=Han}\p{sc=Kana}\p{sc=Hira}]/u.test(pattern)
        ? pattern
        : `(?<![\\p{L}\\p{N}])${pattern}s?(?![\\p{L}\\p{N}])`,
    );
  if (patterns.length === 0) return text;
  // An address is left whole: a login that is also a label is no secret, and a link must still work.
  const found = new RegExp(`(https?://[^\\s)]+)|${patterns.join("|")}`, "giu");
  const normal = text.normalize("NFC");
  const result = normal.replace(found, (_, address?: string) => address ?? UNNAMED);
  return result === normal ? text : result;
}

/** For agents, and for a decoding that is recorded. All that people are shown goes through `labelOf`. */
export function decodedLabel(view: LibraryView, code: string): string {
  const { state, main } = view;
  const edge = state.edges.get(edgeAt(code) ?? "");
  if (edge) return `edge ${shortSeq(edge.seq)}`;
  return (
    main.registry.get(code)?.label ??
    (isWithheldNode(view, code) ? WITHHELD : (state.nodes.get(code)?.label ?? code))
  );
}

export function labelOf(view: LibraryView, code: string): string {
  return accountOf(view, code) === null ? decodedLabel(view, code) : PERSONAL;
}

export function readAloud(view: LibraryView, tuple: Tuple): string {
  if (isWithheldTuple(view, tuple)) return WITHHELD;
  return isPersonal(view, tuple)
    ? PERSONAL
    : inPlainWords(tuple, view.main.rules.legend(), (code) => labelOf(view, code));
}
