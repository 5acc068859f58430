import { isDeepStrictEqual } from "node:util";
import { parseDocument } from "yaml";
import { type Entry, listingOf } from "./entries.ts";
import { type Merged, mergeLines, type Sides } from "./merge-lines.ts";
import type { Conflict } from "./record.ts";

/** The files that are lists of named things. Both sides add at the end, so they are merged name by name. */
export const LISTS: Record<string, { collection: string; noun: string }> = {
  "legend.yml": { collection: "operators", noun: "operator" },
  "roles.yml": { collection: "roles", noun: "role" },
};

const PROPOSE_IT =
  "To have ours as well, add it with `/propose operator`, under a name and a symbol that are free.";
const NEVER_CHANGES = `An operator's name, symbol and symmetry never change. ${PROPOSE_IT}`;

type Settled = { text: string | null; conflicts: Omit<Conflict, "place">[] };

/** Null when a side cannot be read as such a list. */
export function mergeEntries(path: string, sides: Sides, take: boolean): Merged | null {
  const { collection = "", noun = "" } = LISTS[path] ?? {};
  const yours = listingOf(sides.yours, collection);
  const ours = yours && listingOf(sides.ours, collection, yours.indent);
  if (!yours || !ours) return null;
  const given = listingOf(sides.given, collection, yours.indent) ?? { head: "", entries: [], foot: "" };
  const named = (entries: Entry[], name: unknown): Entry | undefined =>
    entries.find((one) => one.name === name);
  const around = (part: "head" | "foot"): Merged =>
    mergeLines({ given: given[part], yours: yours[part], ours: ours[part] }, { isYaml: true, take });
  const [head, foot] = [around("head"), around("foot")];
  const conflicts = [...head.conflicts, ...foot.conflicts.map((one) => ({ ...one, place: "the end" }))];

  const entries = yours.entries.flatMap((hers): Entry[] => {
    const [was, now] = [named(given.entries, hers.name), named(ours.entries, hers.name)];
    // Edges depend on an operator, so it stays even when it is no longer shipped.
    if (!now && (!was || noun === "operator")) return [hers];
    const settled = settle(was, hers, now, take);
    conflicts.push(...settled.conflicts.map((one) => ({ place: `the ${noun} ${hers.name}`, ...one })));
    return settled.text === null ? [] : [{ ...hers, text: settled.text }];
  });

  const fresh = ours.entries.filter(({ name }) => !named(given.entries, name) && !named(yours.entries, name));
  const rivalOf = ({ fields }: Entry): Entry | undefined =>
    yours.entries.find((hers) => "symbol" in fields && hers.fields.symbol === fields.symbol);
  for (const entry of fresh) {
    const weaker = named(fresh, entry.fields["without-mechanism"]);
    const rival = rivalOf(entry) ?? (weaker && rivalOf(weaker));
    if (rival) {
      const fixed = `Your ${rival.name} has a symbol that ours needs. ${NEVER_CHANGES}`;
      conflicts.push({ place: `the ${noun} ${entry.name}`, yours: rival.text, ours: entry.text, fixed });
      continue;
    }
    const before = ours.entries.slice(0, ours.entries.indexOf(entry));
    const last = before.findLast(({ name }) => named(entries, name));
    entries.splice(entries.findIndex(({ name }) => name === last?.name) + 1, 0, entry);
  }
  return { text: head.text + entries.map(({ gap, text }) => gap + text).join("") + foot.text, conflicts };
}

function settle(given: Entry | undefined, yours: Entry, ours: Entry | undefined, take: boolean): Settled {
  const kept: Settled = { text: yours.text, conflicts: [] };
  const taken: Settled = { text: ours?.text ?? null, conflicts: [] };
  const whole = { yours: yours.text, ours: ours?.text ?? "" };
  if (given?.text === ours?.text || isDeepStrictEqual(yours.text, ours?.text)) return kept;
  if (ours && !isDeepStrictEqual(fixedPartsOf(yours), fixedPartsOf(ours)))
    return { ...kept, conflicts: [{ ...whole, fixed: NEVER_CHANGES }] };
  if (given && isUnedited(given, yours)) return taken;
  if (given && ours) {
    const merged = mergeLines({ given: given.text, ...whole }, { isYaml: true, take });
    if (parseDocument(merged.text).errors.length === 0) return merged;
  }
  if (isDeepStrictEqual(yours.fields, ours?.fields)) return kept;
  return take ? taken : { ...kept, conflicts: [whole] };
}

function fixedPartsOf({ fields }: Entry): unknown[] {
  return [fields.symbol, /^(true|yes|y|on)$/i.test(String(fields.symmetric))];
}

/** Laying an entry out differently is no edit. A comment of hers is one. */
function isUnedited(given: Entry, yours: Entry): boolean {
  const comments = ({ text }: Entry): string[] => text.match(/#.*\S/g) ?? [];
  return isDeepStrictEqual([given.fields, comments(given)], [yours.fields, comments(yours)]);
}
