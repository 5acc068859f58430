import { paragraphs } from "../../../base/core/words.ts";
import { fileUrl } from "../../../base/forge/address.ts";
import type { Display, ForgeAddress } from "../../../base/forge/forge.ts";
import { BODY_BYTES, fit } from "../../../base/forge/outbound.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { turnMarker } from "../../../kernel/reconciler/own-comments.ts";
import { RECORD_BRANCH, turnPath } from "../../../kernel/record/paths.ts";
import type { Turn } from "../../../kernel/record/rows.ts";
import { unreadFileAdvice } from "../../attachments/advice.ts";
import { tallyText } from "../../findings/text.ts";
import { type PullOf, replyText } from "./reply.ts";

const FOOTER_BYTES = 20_000;
/** Left free for the marker, the notice of a cut, and what the outbound filter adds. */
const SLACK_BYTES = 4000;

/** The one comment that shows a reply or a notice. A reply that is too long is cut, with a link to all of it. */
export function commentFor(view: LibraryView, forge: ForgeAddress, reply: Turn, pullOf: PullOf): Display {
  const { body, sources, remarks, gallery, signature } = replyText(view, reply, pullOf);
  const asked = view.state.turns.get(reply.answers ?? "");
  const advice = asked && unreadFileAdvice(view, forge, asked, reply);
  const { tally } = reply;
  const waiting =
    signature && tally && tally.findings + tally.proposals > 0 && `As of this reply: ${tallyText(tally)}`;
  const footer = paragraphs(
    sources && `**Sources**\n\n${fit(sources, FOOTER_BYTES / 2)}`,
    (remarks || signature) && "---",
    advice,
    fit(remarks, FOOTER_BYTES / 2),
    waiting && `<sub>${waiting}</sub>`,
    signature && `<sub>${signature}</sub>`,
    gallery && `---\n\n${fit(gallery, FOOTER_BYTES / 2)}`,
  );
  const room = BODY_BYTES - SLACK_BYTES - Buffer.byteLength(footer);
  const cut =
    Buffer.byteLength(body) > room &&
    `*This is too long for a comment. [Read all of it on the record](${fileUrl(forge, RECORD_BRANCH, turnPath(reply.id))}).*`;
  return { marker: turnMarker(reply.id), text: paragraphs(fit(body, room), cut, footer) };
}
