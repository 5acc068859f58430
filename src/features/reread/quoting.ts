import { parsePointer, pointerTo } from "../../base/core/pointer.ts";
import { wordsOf } from "../../kernel/disclosure/quoted-turns.ts";
import { edgesDrawnFrom } from "../../kernel/disclosure/retracted.ts";
import { textFor } from "../../kernel/disclosure/withdrawn.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { shortSeq } from "../../kernel/map/filing.ts";
import type { Reread } from "../../kernel/record/events/proposals.ts";
import type { ProposedEdge } from "../../kernel/record/rows.ts";
import { bodyOf } from "../drafts/artifact-file.ts";
import { Citing } from "../drafts/citing.ts";
import { DraftTables } from "../drafts/record.ts";
import { lostSentences } from "./changes.ts";

/** A shorter sentence could be in a draft by chance. */
const LEAST_WORDS = 4;

type Quoting = Pick<Reread, "edges" | "drafts">;

/** Finds the edges and drafts that quoted a sentence, from any copy of a master, that its new text does not have. */
export function quotingFinder(view: LibraryView): (master: string, fresh: string) => Quoting {
  const { state, main } = view;
  const isRefused = (key: string): boolean => state.items.get(key)?.status === "rejected";
  const drafts = state
    .of(DraftTables)
    .proposed.all()
    .filter(({ artifact }) => !isRefused(`artifact:${artifact}`))
    .map((draft) => ({ ...draft, words: spaced(bodyOf(draft)), phrases: new Citing(bodyOf(draft)).phrases }));

  return (master, fresh) => {
    const copies = main.manifest.copies.where("master", master).map(({ id }) => id);
    const drawn = edgesDrawnFrom(view, copies).filter(({ hash }) => !isRefused(`edge:${hash}`));
    if (drawn.length + drafts.length === 0) return { edges: [], drafts: [] };
    const lost = new Map(
      copies.map((id) => [id, lostSentences(textFor("person", view, pointerTo("doc", id)), fresh)]),
    );
    const isChanged = (pointer: string): boolean => {
      const { id, span } = parsePointer(pointer);
      return (lost.get(id) ?? []).some(({ start, end }) => !span || (start < span.end && span.start < end));
    };
    const edges = drawn.filter((edge) => quotedBy(view, edge).some(isChanged));
    const sentences = [...lost.values()].flat().map(({ text }) => spaced(text));
    const whole = sentences.filter((sentence) => sentence.trim().split(" ").length >= LEAST_WORDS);
    const all = sentences.join("\n");
    const quoting = drafts.filter(
      ({ sources, words, phrases }) =>
        sources.pointers.some(isChanged) ||
        edges.some(({ hash }) => sources.edges.includes(hash)) ||
        phrases.some((phrase) => all.includes(phrase)) ||
        whole.some((sentence) => words.includes(sentence)),
    );
    return {
      edges: edges.map(({ hash, seq }) => ({ hash, seq: shortSeq(seq) })),
      drafts: quoting.map(({ kind, name, version }) => ({ kind, name, version })),
    };
  };
}

/** Its own quotations from the holdings or, if it has none, those of the replies that it was drawn from. */
function quotedBy({ state }: LibraryView, { pointers }: ProposedEdge): string[] {
  const own = pointers.filter((pointer) => pointer.startsWith("doc:"));
  if (own.length > 0) return own;
  return state.turns
    .among(pointers.map((pointer) => parsePointer(pointer).id))
    .flatMap(({ answer }) => answer?.citations.flatMap((citation) => citation.pointers) ?? []);
}

function spaced(text: string): string {
  return ` ${wordsOf(text).join(" ")} `;
}
