import { parsePointer, pointerTo } from "../../base/core/pointer.ts";
import { sliceText } from "../../base/core/span.ts";
import { retractionsAt } from "../../kernel/disclosure/retracted.ts";
import { bytesFor } from "../../kernel/disclosure/withdrawn.ts";
import type { Library } from "../../kernel/library/library.ts";
import type { Ruling } from "../../kernel/record/events/agents.ts";
import { blobPath } from "../../kernel/record/paths.ts";
import { bodyOf } from "../drafts/artifact-file.ts";
import type { ProposedArtifact } from "../drafts/record.ts";
import { entailerOf } from "../verification/kind-of-check.ts";
import { isUpheld, verdictWords } from "../verification/tally.ts";
import { type Passage, passagesOf } from "./passages.ts";
import { StatementTables } from "./record.ts";

/** One ruling on a passage, as it is now worded. */
export interface Check {
  result: string;
  supported: boolean;
  model: string;
  /** The local model that judged it, where `offline` did more than compare wording. */
  entailment?: string;
  date: string;
}

export interface Checks {
  /** For each passage, oldest first. */
  ofPassages: Check[][];
  /** Checks of the draft, or of a reply behind it, that gave no result. */
  failures: { cause: string; model: string; date: string }[];
  /** The entries that hold checks of any version. */
  entries: number[];
}

/** A ruling belongs to the words that it was made on. It lapses when they change, or when their citation does. */
export async function checksOf(
  library: Library,
  passages: Passage[],
  versions: ProposedArtifact[],
  behind: Set<string>,
): Promise<Checks> {
  const { state, repository } = library;
  const filed = versions.map((one) => ({
    from: parsePointer(one.from).id,
    passages: passagesOf(bodyOf(one)),
  }));
  const known = new Set([...passages, ...filed.flatMap((one) => one.passages)].map(({ bare }) => bare));
  const places = new Map<string, number[]>();
  for (const [at, { bare }] of passages.entries()) if (!places.get(bare)?.push(at)) places.set(bare, [at]);
  const found: Checks = { ofPassages: passages.map(() => []), failures: [], entries: [] };
  for (const { text, verification, entry, time } of state.of(StatementTables).checks.all()) {
    const { kind, id, span } = parsePointer(text);
    const bytes =
      kind === "blob"
        ? await repository.read(state.head.get().commit ?? "", blobPath(id))
        : bytesFor("record", library, pointerTo(kind, id));
    const { binding: model, rulings, unscored } = verification;
    const date = time.slice(0, 10);
    const checked = bytes && !behind.has(id) ? passagesOf(span ? sliceText(bytes, span) : String(bytes)) : [];
    const shared = checked.filter(({ bare }) => known.has(bare)).length;
    if (!behind.has(id) && shared === 0) continue;
    const isOurs = behind.has(id) || shared >= checked.length / 2;
    if (isOurs) found.entries.push(entry);
    if (isOurs && unscored && !unscored.cause.startsWith("no-"))
      found.failures.push({ cause: unscored.cause, model, date });
    // Filing spells out a reply's own citations.
    const spelt = new Set(
      filed.flatMap((one) => (one.from === id ? one.passages : [])).map(({ whole }) => whole),
    );
    for (const ruling of rulings) {
      const claim = parsePointer(ruling.claim).span;
      for (const { bare, whole } of bytes && claim ? passagesOf(sliceText(bytes, claim)) : [])
        for (const at of places.get(bare) ?? []) {
          const now = passages[at]?.whole ?? "";
          if (now !== whole && !spelt.has(now)) continue;
          const entailment = entailerOf(ruling);
          found.ofPassages[at]?.push({
            ...resultOf(library, ruling, model),
            model,
            ...(entailment && { entailment }),
            date,
          });
          found.entries.push(entry);
        }
    }
  }
  return found;
}

function resultOf(library: Library, ruling: Ruling, model: string): Pick<Check, "result" | "supported"> {
  const [lost] = retractionsAt(library, ruling.evidence);
  const words = verdictWords(ruling, model).replace("your own", "the author's own").replace("your", "the");
  const dissent = ruling.secondOpinion ? ` (an offline check found it ${ruling.secondOpinion.verdict})` : "";
  return {
    result: (lost ? `${words}, on a source since ${lost.fate}` : words) + dissent,
    supported: isUpheld(ruling) && !ruling.kind && !ruling.fromNotes && !lost,
  };
}
