import { plain } from "../../../base/core/markdown-text.ts";
import { type Span, sliceText } from "../../../base/core/span.ts";
import { paragraphs } from "../../../base/core/words.ts";
import type { Answer } from "../../../kernel/record/events/conversation.ts";
import { BLANK } from "./blanks.ts";
import type { Offer } from "./check.ts";

const CONCERNS_NAMED = 6;
export const FENCE = "```";

interface Reply {
  text: string;
  answer: Answer;
}

/** Puts the offers under a reply, in code's own words, which are framing. */
export function withOffers(reply: Reply, offers: Offer[]): Reply {
  if (offers.length === 0) return reply;
  const { answer } = reply;
  const fences = reply.text.match(/^ {0,3}```/gm)?.length ?? 0;
  let text = reply.text + (fences % 2 === 1 ? `\n${FENCE}` : "");
  const own = Buffer.byteLength(text);
  const spans = offers.map((offer): Span => {
    text += `\n\n${introduction(offer)}\n\n${FENCE}\n`;
    const start = Buffer.byteLength(text);
    text += `${offer.line}\n${FENCE}`;
    return { start, end: start + Buffer.byteLength(offer.line) };
  });

  const end = Buffer.byteLength(text);
  const framing = [...answer.framing, { start: own, end }];
  return { text, answer: { ...answer, framing, offers: spans } };
}

function introduction({ line, command, concerns }: Offer): string {
  const more = concerns.length - CONCERNS_NAMED;
  const named = [...concerns.slice(0, CONCERNS_NAMED).map(plain), ...(more > 0 ? [`${more} more`] : [])];
  return paragraphs(
    "**Only an offer: nothing has been done.** Send it only if it is what you want.",
    [
      `\`/${command.name}\` ${command.does.replace(/(, such as|:) `.*/, "")}.`,
      named.length > 0 && `This one names ${named.join("; ")}.`,
      command.needs && !command.anyoneMay && "It is for an administrator.",
      BLANK.test(line) && "First put your own words in place of each `<fill in: …>`.",
    ]
      .filter(Boolean)
      .join(" "),
  );
}

/** The commands that a reply offers. There are none once its words are withheld. */
export function offersIn(text: string, answer: Answer | undefined): string[] {
  const bytes = Buffer.from(text);
  return (answer?.offers ?? []).map((span) => sliceText(bytes, span)).filter(Boolean);
}
