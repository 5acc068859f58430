import { nodeNamed } from "../../../kernel/disclosure/personal.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { compareSeq, type Pin } from "../../../kernel/map/filing.ts";
import { codeFor, type MapNode, NodeCode } from "../../../kernel/map/node.ts";
import type { Tuple } from "../../../kernel/map/tuple.ts";
import { edgeNumber } from "./foreign-names.ts";
import type { ForeignEdge, Problem } from "./reading.ts";

const LABEL_CHARACTERS = 200;
const EDGE_BY_HASH = /^edge[:-]([0-9a-f]{64})$/i;

/** A file of this import, and the edge that it is here. Null when it was refused. */
export interface Placed {
  file: ForeignEdge;
  pin: Pin | null;
}

/** The library's node of that name or alias, or else a new one. */
export function nodeFor(view: LibraryView, written: string): { node: MapNode; isNew: boolean } | Problem {
  const words = written.normalize("NFC");
  const code = nodeNamed(view, words) ?? NodeCode.safeParse(words).data ?? codeFor(words);
  if (!code) return { problem: "one of its nodes has no letter or digit" };
  const label = [...words.replace(/[-_\s]+(?=\S)/g, " ").trim()].slice(0, LABEL_CHARACTERS).join("");
  const isNew = !view.main.registry.get(code) && !view.state.nodes.get(code);
  return { node: { code, label, aliases: [] }, isNew };
}

/** The tuple as it was written, between this library's ends, and with its mechanism hyphenated. */
export function tupleBetween(subject: string, object: string, written: Tuple): Tuple {
  const words = written.mechanism?.normalize("NFC").match(/[\p{L}\p{M}\p{N}]+/gu);
  return { ...written, subject, object, mechanism: words?.join("-") ?? null };
}

/** The successor in `NODE SUPERSEDES 003`: the one other edge about that node, among the files that came with it. */
export function edgeAbout(view: LibraryView, written: string, old: Pin, placed: Placed[]): Pin | Problem {
  const codeOf = (words: string): string | null => {
    const found = nodeFor(view, words);
    return "problem" in found ? null : found.node.code;
  };
  const code = codeOf(written);
  const about = placed.flatMap(({ file: { written: ends }, pin }) =>
    code && pin && pin.hash !== old.hash && [ends.subject, ends.object].map(codeOf).includes(code) ? pin : [],
  );
  const [found, ...others] = new Map(about.map((pin) => [pin.hash, pin])).values();
  if (found && others.length === 0) return found;
  return {
    problem: `it names a node as the successor, and ${found ? "several" : "none"} of the other files are about that node; put the new edge, or its number, before SUPERSEDES`,
  };
}

export function namesAnEdge(written: string): boolean {
  return edgeNumber(written) !== null || EDGE_BY_HASH.test(written);
}

/**
 * The edge that an end of a supersession names. A hash means the same everywhere. A number is another library's, so it
 * is looked for only among the files that came with it.
 */
export function edgeNamed(
  { state }: LibraryView,
  written: string,
  { pins }: ForeignEdge,
  placed: Placed[],
): Pin | Problem {
  const number = edgeNumber(written);
  const pin = number ? pins.find(({ seq }) => compareSeq(seq, number) === 0) : undefined;
  const hash = pin?.hash ?? EDGE_BY_HASH.exec(written)?.[1];
  if (!hash && !number)
    return { problem: "its operator joins two edges, and its ends are not edges' numbers" };
  const hashed = hash && (placed.find((one) => one.pin?.hash === hash)?.pin ?? state.edges.get(hash));
  if (hashed) return { seq: hashed.seq, filed: hashed.filed, hash: hashed.hash };
  const numbered = placed.filter(
    ({ file }) => number && compareSeq(file.seq, number) === 0 && (!pin || pin.filed === file.filed),
  );
  const [found, ...others] = new Map(numbered.map((one) => [one.pin?.hash, one.pin])).values();
  const named = `it names ${number ? `edge ${written.replace(/^\D+/, "")}` : "an edge"}`;
  if (others.length > 0) return { problem: `${named}, and several of these files have that number` };
  if (found === null) return { problem: `${named}, which was refused` };
  return found ?? { problem: `${named}, which is not among these files; import them together` };
}
