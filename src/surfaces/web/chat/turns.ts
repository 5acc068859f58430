import { randomUUID } from "node:crypto";
import { html, raw } from "hono/html";
import { markdownHtml } from "../../../base/core/markdown-html.ts";
import { clip, plain } from "../../../base/core/markdown-text.ts";
import { parsePointer } from "../../../base/core/pointer.ts";
import { count, paragraphs } from "../../../base/core/words.ts";
import { turnsBefore } from "../../../features/conversation/conversations.ts";
import { withCitations } from "../../../features/conversation/display/citations.ts";
import {
  notesOn,
  overrideLines,
  proposalsAfter,
  remarksOn,
  warningsOn,
} from "../../../features/conversation/display/reply.ts";
import { offersIn } from "../../../features/conversation/offers/text.ts";
import { within } from "../../../kernel/disclosure/personal-turns.ts";
import { bytesFor, turnText } from "../../../kernel/disclosure/withdrawn.ts";
import { describeBinding } from "../../../kernel/library/governance/binding.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { proceedingsOf } from "../../../kernel/library/proceedings.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { isLive } from "../../../kernel/reconciler/claims.ts";
import { turnNumber } from "../../../kernel/record/paths.ts";
import type { Turn } from "../../../kernel/record/rows.ts";
import { citation, type Html, notice, passageUrl, prose } from "../layout.ts";
import { scoreChip } from "./score.ts";

/** The turns before this one, with the way to those that are earlier still. */
export function pageOfTurns(library: Library, id: string, before: number): Html {
  const { turns, more } = turnsBefore(library, id, before);
  const earlier: Html | "" = more
    ? html`<p><a href="/c/${id}?before=${turnNumber(turns[0]?.id ?? "t1")}">Earlier turns</a></p>`
    : "";
  return html`${earlier}${turnsHtml(library, turns)}`;
}

export function turnsHtml(library: Library, turns: Turn[]): Html {
  const busy = turns.some((turn) => turn.owed && isLive(turn, library.machine.now()));
  return html`<div id="turns" data-busy="${String(busy)}">${turns.map((turn) => turnHtml(within(library, turn.conversation), turn))}</div>`;
}

function turnHtml(view: LibraryView, turn: Turn): Html {
  const { id, kind, actor, withdrawn, failure } = turn;
  const text = turnText(view.state, turn);
  if (withdrawn)
    return html`<article id="${id}" class="turn notice"><p>This turn (${id}) was withdrawn.</p></article>`;
  if (turn.answer) return replyHtml(view, turn);
  if (kind === "notice")
    return html`<article id="${id}" class="turn notice ${failure ? "problem" : ""}">${notice(null, paragraphs(text, notesOn(view, turn)))}</article>`;
  // With no response, there is nowhere else to tell her that a key was removed.
  const untold = turn.response || turn.owed ? "" : notesOn(view, turn);
  const how = { aside: "aside", imported: "imported" }[kind as string];
  return html`<article id="${id}" class="turn ${actor.kind === "agent" ? "reply" : "hers"}">
  ${byline(actor.name, [how, turn.replaces && "edited", turn.said.slice(0, 10), id])}
  <div class="words">${kind === "command" ? html`<p class="command">${text}</p>` : prose(text)}</div>
  ${untold && html`<div class="notes">${notice(null, untold)}</div>`}
</article>${kind === "command" ? voices(view, turn) : ""}`;
}

function replyHtml(view: LibraryView, reply: Turn): Html {
  const { id, actor, answer, sitting } = reply;
  const remarks = remarksOn(view, reply).map(
    (remark) =>
      html`<div>${byline(`The ${remark.actor.name}`, [describeBinding(remark.answer?.binding ?? "")])}${prose(turnText(view.state, remark))}</div>`,
  );
  const edges = proposalsAfter(view, reply).map(
    ({ proposal, edges }) =>
      html`<a href="/proposals/${proposal.number}">${count(edges, "edge")} proposed</a>`,
  );
  // What the librarian was asked may be her very words.
  const consultations = view.state.turns.get(reply.answers ?? "")?.withdrawn ? [] : (answer?.consulted ?? []);
  const offers = offersIn(turnText(view.state, reply), answer).map(
    (line) =>
      html`<p><button type="button" class="quiet offer" data-offer="${line}">Put <code>${clip(line, 60)}</code> in the message box</button></p>`,
  );
  const minutes = sitting && view.state.turns.get(proceedingsOf(view, reply)?.minutes ?? "");
  const notes = paragraphs(warningsOn(reply), ...overrideLines(view, reply), notesOn(view, reply));
  return html`<article id="${id}" class="turn reply ${sitting ? "sitting" : ""}">
  ${byline(`The ${actor.name}`, [!sitting && describeBinding(answer?.binding ?? ""), id])}
  ${consultations.map((consultation) => consulted(view, consultation))}
  <div class="words">${cited(view, reply)}</div>
  ${minutes ? html`<details id="minutes-${id}" class="voices"><summary>The full minutes</summary><div class="words">${cited(view, minutes)}</div></details>` : ""}
  ${offers}
  <footer>
    ${scoreChip(view, reply)}
    <p class="onward">${edges}<a href="/seen/${id}">What did it see?</a></p>
    ${notes && html`<div class="notes">${notice(null, notes)}</div>`}
  </footer>
  ${remarks.length > 0 ? html`<div class="gallery" role="group" aria-label="From the gallery"><p class="lane">From the gallery · not checked</p>${remarks}</div>` : ""}
</article>`;
}

/** A sitting, as each seat speaks. Once it has a result, its minutes quote them all, and this is folded. */
function voices(view: LibraryView, command: Turn): Html | "" {
  const { turns } = view.state;
  const sitting = proceedingsOf(view, command);
  const steps = sitting && !sitting.silent ? sitting.steps : [];
  const spoken = steps.flatMap(({ seat, speech, absent }) => {
    const turn = turns.get(speech ?? "");
    if (!seat || (!absent && (!turn || turn.withdrawn))) return [];
    const words = turn
      ? html`${cited(view, turn)}<p class="onward"><a href="/seen/${turn.id}">What did it see?</a></p>`
      : html`<p>Absent. ${absent?.message}</p>`;
    return html`<div class="voice">${byline(seat.name, [describeBinding(seat.binding)])}<div class="words">${words}</div></div>`;
  });
  if (spoken.length === 0) return "";
  return html`<details id="voices-${command.id}" class="voices" ${sitting?.result ? "" : "open"}><summary>Voice by voice (${spoken.length})</summary>${spoken}</details>`;
}

function byline(name: string, details: (string | false | undefined)[]): Html {
  return html`<p class="byline"><b>${name}</b> <span>${details.filter(Boolean).join(" · ")}</span></p>`;
}

function consulted(
  view: LibraryView,
  { question, passages }: { question: string; passages: string[] },
): Html {
  const sources = new Set(passages.map((pointer) => parsePointer(pointer).id)).size;
  const found = passages.map((pointer) => html`<li>${citation(view, pointer)}</li>`);
  return html`<details class="tool"><summary>Consulted the store: “${question}”, ${count(sources, "source")}</summary>${
    sources > 0 ? html`<ul>${found}</ul>` : html`<p>Nothing there bears on it.</p>`
  }</details>`;
}

/** A citation's link carries a secret that lasts for one rendering, so a model cannot write one of its own. */
function cited(view: LibraryView, turn: Turn): Html {
  const secret = `/${randomUUID()}/`;
  const pointers: string[] = [];
  const markdown = withCitations(
    view,
    bytesFor("person", view, `turn:${turn.id}`) ?? Buffer.alloc(0),
    turn.answer?.citations ?? [],
    ({ pointer }, words) => `[${plain(words)}](${secret}${pointers.push(pointer) - 1})`,
  );
  const linkFor = (url: string): string | null => {
    const pointer = url.startsWith(secret) ? pointers[Number(url.slice(secret.length))] : undefined;
    return pointer ? passageUrl(pointer) : null;
  };
  return raw(markdownHtml(markdown, { linkFor, headingLevel: 2 }));
}
