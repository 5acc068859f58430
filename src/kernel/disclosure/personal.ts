import type { LibraryView } from "../library/view.ts";
import { shortSeq } from "../map/filing.ts";
import { codeFor, MapNode } from "../map/node.ts";
import { edgeAt, inPlainWords, type Tuple } from "../map/tuple.ts";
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

export function isPersonal(view: LibraryView, { subject, object, mechanism }: Tuple): boolean {
  const marked = personalNodes(view);
  return (
    marked.length > 0 &&
    (mentions(mechanism ?? "", marked) || [subject, object].some((end) => accountOf(view, end) !== null))
  );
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
