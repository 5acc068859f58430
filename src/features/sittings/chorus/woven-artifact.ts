import { agent } from "../../../base/core/actor.ts";
import { CarrelError } from "../../../base/core/errors.ts";
import { plain } from "../../../base/core/markdown-text.ts";
import { parsePointer } from "../../../base/core/pointer.ts";
import { sliceText } from "../../../base/core/span.ts";
import { paragraphs } from "../../../base/core/words.ts";
import { isPersonalText } from "../../../kernel/disclosure/personal.ts";
import { bytesFor } from "../../../kernel/disclosure/withdrawn.ts";
import { describeReference, referenceTo } from "../../../kernel/library/citation.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import type { Citation } from "../../../kernel/record/events/conversation.ts";
import { type Manuscript, proposeArtifact } from "../../drafts/propose.ts";
import { withheldUnder } from "../../drafts/standing.ts";
import type { Outcome } from "../engine/form.ts";
import { isPresent, pointerIn, type Said } from "../engine/said.ts";
import type { Sitting } from "../engine/sitting.ts";
import type { Contribution } from "./parts.ts";

export interface Filing {
  name: string;
  /** Why it cannot be proposed, for her to read. */
  refusal: string | null;
  draft: NonNullable<Outcome["draft"]>;
}

/** The minority report is part of the text, so that it goes wherever the artifact goes. */
export function filingOf(
  { view, opening }: Sitting,
  woven: Said<{ text: string }>,
  signature: string,
  minority: Contribution[],
): Filing {
  const from = pointerIn(woven, woven.answer.text);
  const speeches = [woven, ...minority.map(({ heard }) => heard).filter(isPresent)].flatMap(
    ({ speech }) => speech ?? [],
  );
  const citations = speeches.flatMap((speech) => citationsIn(view, speech));
  const pointers = [
    ...new Set([...citations.flatMap((one) => one.pointers), ...minority.flatMap(({ sources }) => sources)]),
  ];
  const quoted = [opening.topic ?? from, ...pointers].map(parsePointer).filter(({ kind }) => kind === "turn");
  const reports = minority.map(({ page }) => page.asFile().trimEnd());
  const text = paragraphs(
    withCitationsInFull(view, from),
    "---",
    signature,
    "## Minority report",
    paragraphs(...reports) || "No voice entered one.",
  );
  const works = new Set(
    pointers.map((pointer) => describeReference({ ...referenceTo(view, pointer), page: null })),
  );
  const manuscript = (result: string | null): Manuscript => ({
    name: `chorus-${opening.number}`,
    kind: "draft",
    // Every speech is a turn of the transcript.
    private: true,
    from,
    sources: {
      pointers: [from, ...pointers],
      edges: [],
      turns: [
        ...new Set([opening.turn, ...quoted.map(({ id }) => id), ...speeches, ...(result ? [result] : [])]),
      ],
      artifacts: [],
    },
    provenance: `Woven by the chorus, whose voices are models, in sitting ${opening.number}.`,
    // An image is fetched as soon as the page is opened, and open HTML could hide the minority report.
    text: text.replace(/!(?=\[)/g, "&#33;").replace(/\\?<(?=[A-Za-z/!?])/g, "&lt;"),
    references: [...works]
      .map((work) => `- ${plain(work)}`)
      .sort()
      .join("\n"),
  });
  const refusal = refusalOf(view, manuscript(null));
  return {
    name: manuscript(null).name,
    refusal,
    draft(draft, { time, result }) {
      if (refusal) return;
      const reason = `${opening.by.name} asked the chorus to weave it, in ${opening.turn}`;
      try {
        proposeArtifact(draft, view, manuscript(result), { actor: agent("chorus"), time, reason });
      } catch (error) {
        // What was withheld or made personal in this last moment stops the filing, and not the sitting.
        if (!(error instanceof CarrelError && error.isBadInput)) throw error;
      }
    },
  };
}

function refusalOf(view: LibraryView, manuscript: Manuscript): string | null {
  const whole = paragraphs(manuscript.text, manuscript.references);
  if (isPersonalText(view, whole))
    return "It is not proposed, because it names a personal matter. `/draft` files a version without the name.";
  return withheldUnder(view.state, manuscript) && "It is not proposed, because it rests on a withheld turn.";
}

function citationsIn({ state }: LibraryView, speech: string): Citation[] {
  return state.turns.get(speech)?.answer?.citations ?? [];
}

/** Each marker such as `[S2]` becomes author, title and page. */
function withCitationsInFull(view: LibraryView, pointer: string): string {
  const { id, span } = parsePointer(pointer);
  const bytes = bytesFor("person", view, `turn:${id}`) ?? Buffer.alloc(0);
  const { start, end } = span ?? { start: 0, end: bytes.length };
  let [at, text] = [start, ""];
  for (const citation of citationsIn(view, id).filter((one) => start <= one.start && one.end <= end)) {
    const works = citation.pointers.map((source) => plain(describeReference(referenceTo(view, source))));
    if (citation.invented) works.push("no such source");
    if (citation.misquoted) works.push("misquoted");
    text += `${sliceText(bytes, { start: at, end: citation.start })}(${works.join("; ")})`;
    at = citation.end;
  }
  return text + sliceText(bytes, { start: at, end });
}
