import { CarrelError } from "../../../../base/core/errors.ts";
import { plain } from "../../../../base/core/markdown-text.ts";
import { parsePointer } from "../../../../base/core/pointer.ts";
import { bullets, paragraphs } from "../../../../base/core/words.ts";
import { isPersonalText, isPersonalTurn } from "../../../../kernel/disclosure/personal.ts";
import { turnsQuotedInEach } from "../../../../kernel/disclosure/quoted-turns.ts";
import { turnText } from "../../../../kernel/disclosure/withdrawn.ts";
import { describeWork } from "../../../../kernel/library/citation.ts";
import type { LibraryView } from "../../../../kernel/library/view.ts";
import type { Turn } from "../../../../kernel/record/rows.ts";
import { bodyOf, describeArtifact } from "../../../drafts/artifact-file.ts";
import type { ProposedArtifact } from "../../../drafts/record.ts";
import { type ShownTurn, shownTurn, type Transcript } from "../transcript.ts";
import { blocksOf, CONTROLS } from "./blocks.ts";
import { Citations } from "./citations.ts";
import { namesOf } from "./mentions.ts";
import { afterWork, type Block, type CiteItem, type Paper, text, type Warn } from "./paper.ts";
import { Slots, withoutSlots } from "./slots.ts";
import { withWrittenCitations } from "./written-citations.ts";

/** `edited` is its text, if she has changed its file on `main`. */
export type Draft = ProposedArtifact & { edited: string | null };

/** The transcript has chosen which turns may be shown. */
export function conversationPaper(
  view: LibraryView,
  { title, summary, turns }: Transcript,
  warn: Warn,
): Paper {
  const citations = new Citations(view, new Slots(), warn);
  const line = (value: string): string => value.replace(/\s+/g, " ").replace(CONTROLS, "\ufffd");
  const aside = (value: string): Block => ({
    type: "paragraph",
    children: [{ type: "emphasis", children: [text(line(value))] }],
  });
  const blocks = turns.flatMap(({ id, speaker, details, score }): Block[] => {
    const words = view.state.turns.among([id]).map((turn) => citedTurn(view, turn, citations));
    const scored = blocksOf(withoutSlots(score), 2, citations.slots, warn);
    return [
      { type: "heading", depth: 1, children: [text(line(speaker))] },
      aside(details),
      ...blocksOf(words.join(""), 2, citations.slots, warn),
      ...(score ? [{ type: "quote", blocks: scored } as const] : []),
    ];
  });
  return { title: line(title), blocks: [aside(summary), ...blocks], works: citations.works };
}

/** A draft that opens with its only top heading has that for its title. */
export function draftPaper(view: LibraryView, draft: Draft, warn: Warn): Paper {
  const citations = new Citations(view, new Slots(), warn);
  const reply = draft.edited === null ? replyUnder(view, draft) : null;
  const markdown = reply
    ? citedTurn(view, reply, citations)
    : withWrittenCitations(draft.edited ?? bodyOf(draft), citations);
  const blocks = blocksOf(markdown, 1, citations.slots, warn);
  const [first, ...rest] = blocks;
  const [only, more] = first?.type === "heading" && /^\s*# /.test(markdown) ? first.children : [];
  if (only?.type !== "text" || more || rest.some((one) => one.type === "heading" && one.depth === 1))
    return { title: draft.name, blocks, works: citations.works };
  const raised = rest.map((one) => (one.type === "heading" ? { ...one, depth: one.depth - 1 } : one));
  return { title: only.value, blocks: raised, works: citations.works };
}

/** A draft for the writers of Markdown and HTML, as a transcript of one turn. */
export function draftTranscript(view: LibraryView, draft: Draft, warn: Warn): Transcript {
  const reply = draft.edited === null ? replyUnder(view, draft) : null;
  const turn: ShownTurn = reply
    ? shownTurn(view, reply)
    : {
        id: "draft",
        speaker: `Version ${draft.version}`,
        byPerson: false,
        details: `Proposal ${draft.proposal}`,
        body: inAuthorAndYear(view, draft.edited ?? bodyOf(draft), warn),
        passages: [],
        score: "",
      };
  const summary = `The draft ${describeArtifact(draft)} of a Carrel library.`;
  return { id: draft.name, title: draft.name, summary, personal: 0, turns: [turn] };
}

/** A matter may have been marked as personal after the draft was filed. Returns how many drafts are about one. */
export function personalIn(view: LibraryView, draft: Draft, allowed: boolean): number {
  const reply = replyUnder(view, draft);
  const quoted = draft.edited ? turnsQuotedInEach(view.state, [{ text: draft.edited }]).flat() : [];
  if (quoted.some(({ withdrawn }) => withdrawn === "withheld"))
    throw new CarrelError(
      "not-allowed",
      "That draft's file was edited, and now quotes a withheld turn.",
      "Take those words out of the file, and commit it.",
    );
  const turns = reply ? [reply, ...quoted] : quoted;
  if (!isPersonalText(view, draft.edited ?? draft.page) && !turns.some((turn) => isPersonalTurn(view, turn)))
    return 0;
  if (allowed) return 1;
  throw new CarrelError(
    "not-allowed",
    "That draft is about a personal matter.",
    "Add --personal to export it all the same.",
  );
}

/** The reply that a draft was filed from, which knows the passage behind each citation. */
function replyUnder({ state }: LibraryView, { from }: ProposedArtifact): Turn | null {
  const { kind, id, span } = parsePointer(from);
  const turn = kind === "turn" && !span ? state.turns.get(id) : null;
  return turn?.answer ? turn : null;
}

function citedTurn({ state }: LibraryView, turn: Turn, citations: Citations): string {
  return citations.inReply(turnText(state, turn), turn.answer?.citations ?? []);
}

function inAuthorAndYear(view: LibraryView, draft: string, warn: Warn): string {
  const citations = new Citations(view, new Slots(), warn);
  const marked = withWrittenCitations(draft, citations);
  const { works } = citations;
  const written = (item: CiteItem): string => {
    const work = works.find(({ key }) => key === item.key);
    const name = [item.prefix, work && !item.named && namesOf(work), work?.year ?? "n.d."]
      .filter(Boolean)
      .join(" ");
    return plain([name, afterWork(item)].filter(Boolean).join(", "));
  };
  const parts = citations.slots
    .filled(marked)
    .map((one) =>
      one.type === "cite" ? `(${one.items.map(written).join("; ")})` : "value" in one ? one.value : "",
    );
  const list = bullets(works.map((work) => plain(describeWork(work, Infinity))).sort());
  return paragraphs(parts.join(""), works.length > 0 && `# References\n\n${list}`);
}
