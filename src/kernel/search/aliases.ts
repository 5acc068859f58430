import { accountOf, twinsOf } from "../disclosure/personal.ts";
import type { LibraryView } from "../library/view.ts";
import { codeFor, namesOf } from "../map/node.ts";
import { phraseOf, termsOf, UNSPACED } from "./terms.ts";

const MOST = { pieces: 80, piecesInName: 8, nodes: 8, names: 8 };
/** A word, or one character of a script without spaces. */
const PIECE = new RegExp(`[${UNSPACED}]|(?:(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}+#])+`, "gu");

export interface Aliased {
  /** The terms of a name that the query uses. */
  terms: string[];
  /** The other names of that node, as `phraseOf` gives them. */
  phrases: string[];
  /** The query again, with each of those names in place of the one used. */
  reworded: string[];
}

/** The approved nodes that a query names. A personal node is passed over: its aliases are as private as its label. */
export function aliasesIn(view: LibraryView, query: string): Aliased[] {
  const { registry, nodeNames } = view.main;
  if (nodeNames.first(1).length === 0) return [];
  const said = new Set(termsOf(query));
  const runs = possibleNames(query);
  const codes = new Set(nodeNames.among(runs.map(({ code }) => code)).map(({ code }) => code));
  return [...codes]
    .sort()
    .slice(0, MOST.nodes)
    .flatMap((code) => {
      const nodes = twinsOf(view, code).flatMap((twin) => registry.get(twin) ?? []);
      const names = nodes.flatMap(namesOf).filter((name) => termsOf(name).length > 0);
      const used = names.filter((name) => termsOf(name).every((term) => said.has(term)));
      const others = names.filter((name) => !used.includes(name)).slice(0, MOST.names);
      if (others.length === 0 || nodes.some((node) => accountOf(view, node.code) !== null)) return [];
      const run = runs.findLast((one) => used.some((name) => codeFor(name) === one.code));
      const reworded = run ? others.map((name) => query.slice(0, run.from) + name + query.slice(run.to)) : [];
      return { terms: used.flatMap(termsOf), phrases: others.map(phraseOf), reworded };
    });
}

/** The code of each short run of words, in the singular and the plural. */
function possibleNames(query: string): { code: string; from: number; to: number }[] {
  const pieces = [...query.matchAll(PIECE)].slice(0, MOST.pieces);
  return pieces.flatMap(({ index: from }, first) =>
    pieces.slice(first, first + MOST.piecesInName).flatMap((last) => {
      const to = last.index + last[0].length;
      const code = codeFor(query.slice(from, to));
      const codes = code ? [code, code.endsWith("s") ? code.slice(0, -1) : `${code}s`] : [];
      return codes.map((code) => ({ code, from, to }));
    }),
  );
}
