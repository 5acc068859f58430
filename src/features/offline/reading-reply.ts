import { CarrelError } from "../../base/core/errors.ts";
import { code, plain } from "../../base/core/markdown-text.ts";
import { pointerTo } from "../../base/core/pointer.ts";
import { paragraphs } from "../../base/core/words.ts";
import type { Part } from "../../kernel/agents/calling/cast.ts";
import type { AgentContext } from "../../kernel/agents/calling/task.ts";
import { Numbering } from "../../kernel/agents/numbering.ts";
import { type Sources, showPassage } from "../../kernel/agents/sources.ts";
import { legible } from "../../kernel/disclosure/reading.ts";
import type { Source } from "../../kernel/library/approved-main.ts";
import type { Turn } from "../../kernel/record/rows.ts";
import { listingText, listWorks } from "../reading/catalogue.ts";
import { type OpenWork, openWork, type Stretch, stretchOf } from "../reading/stretch.ts";
import { contentsOf, contentsText, headingOf } from "../reading/text.ts";
import { catalogueRequest } from "./catalogue-request.ts";
import { paragraphsOf } from "./excerpt.ts";
import { chooseSentences } from "./extractive-answer.ts";
import { textsMeant } from "./meant-works.ts";
import { LONGEST_QUESTION } from "./named-work.ts";
import { readingListByWords } from "./reading-list.ts";
import { type ReadingRequest, readingRequest } from "./reading-request.ts";
import { type Block, quotationOf } from "./reply.ts";

/** Shared among all that one message asks for. */
const REPLY_BYTES = 24_000;
const ABSTRACT_BYTES = 5000;
const OPENING_BYTES = 1500;
const COURTESY =
  /^(?:(?:please|ok(?:ay)?|thanks|thank you|hi|hello|so|(?:can|could|would|will) you|(?:can|could|may) I (?:see|have|get))[,.!]? )+|(?:,? (?:please|thanks|for me))?[\s?.!]*$/gi;
const DATE =
  /^(?:tell me |do you know )?(?:what(?:['’]?s| is) )?(?:(?:the |today['’]?s |the current )date(?: today)?|what (?:day|date|year|month) is (?:it|this|today)(?: today| now)?|what(?:['’]?s| is) today)$/i;

interface Asking {
  agents: AgentContext;
  part: Part;
  sources: Sources;
  recent: Turn[];
  now: Date;
}

/** The answer to a request for a work's text, the catalogue or the date. Null for any other message. */
export function readingReply(asking: Asking, question: string): Block[] | null {
  if (question.length > LONGEST_QUESTION) return null;
  const { agents, part, recent, now } = asking;
  const { view } = agents;
  const message = question.replace(/`|\\(?=\p{P})/gu, "").replace(COURTESY, "");
  if (DATE.test(message))
    return [
      own(`Today is ${now.toLocaleDateString("en-GB", { dateStyle: "full", timeZone: "UTC" })} (UTC).`),
    ];
  if (!part.sees.includes("holdings")) return null;
  const filter = catalogueRequest(view, message, now.getUTCFullYear());
  if (filter) return [own(legible(listingText(view, filter, listWorks(view, filter))))];
  const request = readingRequest(view, message);
  if (!request) return null;
  const { names, want } = request;
  const page = typeof want === "object" && "parts" in want ? want.parts[0]?.page : undefined;
  const seen = new Set<string>();
  return names.flatMap((name) =>
    orWhyNot(() =>
      textsMeant(view, recent, name, page)
        .filter(({ copy }) => !seen.has(copy.id) && seen.add(copy.id))
        .flatMap((source) => answerFrom(asking, source, request)),
    ),
  );
}

function answerFrom(asking: Asking, source: Source, { names, want }: ReadingRequest): Block[] {
  const { view } = asking.agents;
  const work = openWork(view, source, "agent");
  const title = own(`**${plain(legible(headingOf(view, { ...whole(work), span: { start: 0, end: 0 } })))}**`);
  if (want === "summary") return quoted(asking, summaryOf(work));
  if (want === "outline") {
    const [first = work.outline.body] = work.outline.passages;
    const pointer = pointerTo("doc", source.copy.id, first);
    const heading = { ...own(`${title.text} ${asking.sources.label(pointer)}`), pointer };
    return [heading, own(contentsText(contentsOf(view, work, "agent")))];
  }
  if ("point" in want) return [title, ...onPoint(asking, source, want.point)];
  const room = REPLY_BYTES / names.length / want.parts.length;
  return want.parts.flatMap((wanted) => orWhyNot(() => quoted(asking, stretchOf(work, wanted, room))));
}

function whole(work: OpenWork, room = Number.POSITIVE_INFINITY): Stretch {
  return stretchOf(work, {}, room);
}

function summaryOf(work: OpenWork): Stretch {
  try {
    return stretchOf(work, { section: "abstract" }, ABSTRACT_BYTES);
  } catch (error) {
    if (!(error instanceof CarrelError)) throw error;
    return { ...whole(work, OPENING_BYTES), note: "No abstract was found in it. This is how it begins." };
  }
}

/** Text that is copied out whole claims nothing, so it is neither scored nor searched for edges. */
function quoted({ agents: { view }, sources }: Asking, stretch: Stretch): Block[] {
  const { note, rest, name } = stretch;
  const body = paragraphsOf(view, stretch)
    .filter(({ kind, text }, at) => at > 0 || kind !== "heading" || text !== plain(name))
    .map(({ kind, text, pointer }): Block => {
      if (kind === "heading") return { text: `> **${text}**`, framing: true, pointer };
      const label = sources.label(pointer);
      return {
        text: kind === "table" ? `${text}\n\n${label}` : `> ${text} ${label}`,
        framing: true,
        pointer,
      };
    });
  const next = rest?.pointer.replace(/(?<=^doc:\w{12})\w+/, "");
  return [
    own(paragraphs(`**${plain(legible(headingOf(view, stretch)))}**`, note && `*${note}*`)),
    ...(body.length > 0 ? body : [own("There is no text here.")]),
    ...(next ? [own(`There is more. To read on: ${code(`/read ${next}`)}`)] : []),
  ];
}

function onPoint(
  { agents: { view, search }, sources }: Asking,
  { work, copy }: Source,
  point: string,
): Block[] {
  const named = { id: copy.id, words: "", rest: point };
  const numbering = new Numbering();
  const shown = readingListByWords(view, search.among([work.id]), point, named).passages.map(
    ({ pointer, ...place }) => ({ ...showPassage(view, numbering, pointer), ...place }),
  );
  const pointers = numbering.pointers(chooseSentences(point, shown, true));
  return pointers.length > 0
    ? pointers.map((pointer) => quotationOf(view, pointer, sources))
    : [own("I found no sentence on that in this work. Try the words that it would use.")];
}

function orWhyNot(answer: () => Block[]): Block[] {
  try {
    return answer();
  } catch (error) {
    if (!(error instanceof CarrelError)) throw error;
    return [own(error.message)];
  }
}

function own(text: string): Block {
  return { text, framing: true };
}
