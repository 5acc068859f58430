import { randomUUID } from "node:crypto";
import { html, raw } from "hono/html";
import { sha256 } from "../../../base/core/hash.ts";
import { timestamp } from "../../../base/core/machine.ts";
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
import { callsBehind } from "../../../features/custody/seen.ts";
import { within } from "../../../kernel/disclosure/personal-turns.ts";
import { bytesFor, turnText } from "../../../kernel/disclosure/withdrawn.ts";
import { describeBinding } from "../../../kernel/library/governance/binding.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { proceedingsOf } from "../../../kernel/library/proceedings.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { isAtWork } from "../../../kernel/reconciler/claims.ts";
import { turnNumber } from "../../../kernel/record/paths.ts";
import type { Turn } from "../../../kernel/record/rows.ts";
import { citation, type Html, notice, passageUrl, prose, timeOf } from "../layout.ts";
import { inWords, linkCommandsInCode } from "../ways/mentions.ts";
import { withRetries } from "./retry.ts";
import { scoreChip } from "./score.ts";
import { besideButtons, turnsAtWork, underWay } from "./under-way.ts";

/** The turns before this one, or all from the one numbered `from`, with the way to those that are earlier still. */
export function pageOfTurns(library: Library, id: string, before: number, from?: number): Html {
  const { turns, earlier, total } = turnsBefore(library, id, before, from);
  const first = turnNumber(turns[0]?.id ?? "t1");
  const figure = (number: number): string => number.toLocaleString("en");
  const pager = html`<p class="pager"><span>${figure(turns.length)} of ${figure(total)} turns (${figure(earlier + 1)} to ${figure(earlier + turns.length)})</span>${
    earlier > 0 ? html`<a href="/c/${id}?before=${first}" rel="prev">Earlier turns</a>` : ""
  }</p>`;
  const atWork = before === Infinity ? turnsAtWork(library, id) : [];
  const shown = new Set(turns.map((turn) => turn.id));
  const isUnder = (turn: Turn): boolean => shown.has(turn.answers ?? "");
  const view = within(library, id);
  // A response stands under what it answers, though another message may have been sent meanwhile.
  const parts = turns
    .filter((turn) => !isUnder(turn))
    .flatMap((turn) => [
      ...[turn, ...turns.filter(({ answers }) => answers === turn.id)].map((one) =>
        part(one.id, turnHtml(view, one, atWork)),
      ),
      afterTurn(library, turn, shown),
    ]);
  const above = atWork.filter((turn) => !shown.has(turn.id));
  return html`<div id="turns" data-busy="${String(atWork.length > 0)}" data-from="${first}">${
    turns.length > 0 && turns.length < total ? part("pager", pager) : ""
  }${parts}${above.map((turn) => part(`live-${turn.id}`, underWay(library, turn)))}</div>`;
}

/** Where the turns of a conversation that has yet to begin will go. */
export const NO_TURNS = html`<div id="turns"></div>`;

/** A response whose message is on an earlier page brings that message's way on with it. */
function afterTurn(library: Library, turn: Turn, shown: Set<string>): Html | "" {
  const asked = turn.answers && !shown.has(turn.answers) ? library.state.turns.get(turn.answers) : null;
  const subject = asked?.response === turn.id && !isAtWork(library, asked) ? asked : turn;
  // Under one name, the keyboard would be left on Retry where Stop had been.
  return part(`${isAtWork(library, subject) ? "live" : "after"}-${subject.id}`, underWay(library, subject));
}

/** The page replaces a part only when its digest changes. */
function part(name: string, content: Html | ""): Html | "" {
  return (
    content &&
    html`<div data-part="${name}" data-digest="${sha256(String(content)).slice(0, 12)}">${content}</div>`
  );
}

function turnHtml(view: LibraryView, turn: Turn, atWork: Turn[]): Html {
  const { id, kind, actor, withdrawn, failure } = turn;
  const text = turnText(view.state, turn);
  if (withdrawn)
    return html`<article id="${id}" class="turn notice"><p>This turn (${id}) was withdrawn.</p></article>`;
  if (turn.answer)
    return replyHtml(
      view,
      turn,
      atWork.some(({ id }) => id === turn.answers),
    );
  const asked = view.state.turns.get(turn.answers ?? "");
  const isPast = asked && (asked.response !== id || asked.owed);
  if (kind === "notice") {
    const told = withRetries(view, paragraphs(besideButtons(view, turn, text), notesOn(view, turn)));
    return html`<article id="${id}" class="turn notice ${failure && !isPast ? "problem" : ""}">${notice(null, told.text)}${isPast ? "" : told.buttons}</article>`;
  }
  // With no response, there is nowhere else to tell her that a key was removed.
  const untold = withRetries(view, turn.response || turn.owed ? "" : notesOn(view, turn));
  const how = { aside: "aside", imported: "imported" }[kind as string];
  return html`<article id="${id}" class="turn ${actor.kind === "agent" ? "reply" : "hers"}">
  ${byline(actor.name, [how, turn.replaces && "edited", whenSaid(turn), anchor(turn)])}
  <div class="words">${kind === "command" ? html`<p class="command">${text}</p>` : prose(text)}</div>
  ${untold.text && html`<div class="notes">${notice(null, untold.text)}${untold.buttons}</div>`}
</article>${kind === "command" ? voices(view, turn) : ""}`;
}

function replyHtml(view: LibraryView, reply: Turn, isBusy: boolean): Html {
  const { id, actor, answer, sitting } = reply;
  // A sitting may be adjourned before any seat has spoken.
  const isCalledFor = callsBehind(view, reply).length > 0;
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
  return html`<article id="${id}" class="turn reply ${sitting ? "sitting" : ""} ${answer?.stopped ? "stopped" : ""}">
  ${byline(`The ${actor.name}`, [!sitting && describeBinding(answer?.binding ?? ""), timeOf(reply.said), anchor(reply)])}
  ${consultations.map((consultation) => consulted(view, consultation))}
  <div class="words">${cited(view, reply)}</div>
  ${minutes ? html`<details id="minutes-${id}" class="voices"><summary>The full minutes</summary><div class="words">${cited(view, minutes)}</div></details>` : ""}
  ${offers}
  <footer>
    ${scoreChip(view, reply, isBusy)}
    <p class="onward">${edges}${isCalledFor && html`<a href="/seen/${id}">What did it see?</a>`}</p>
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
      : html`<p>Absent. ${inWords(absent?.message ?? "")}</p>`;
    return html`<div class="voice">${byline(seat.name, [describeBinding(seat.binding)])}<div class="words">${words}</div></div>`;
  });
  if (spoken.length === 0) return "";
  return html`<details id="voices-${command.id}" class="voices" ${sitting?.result ? "" : "open data-for-now"}><summary>Voice by voice (${spoken.length})</summary>${spoken}</details>`;
}

/** An imported turn's time may be any words. Without a zone it cannot be made local, and stays as it was stated. */
function whenSaid({ said }: Turn): Html | string {
  const isExact = /^\d{4}-\d\d-\d\dT.+(?:Z|[+-]\d\d:\d\d)$/.test(said) && !Number.isNaN(Date.parse(said));
  return isExact ? timeOf(timestamp(new Date(said))) : said;
}

function anchor({ id }: Turn): Html {
  return html`<a href="#${id}">${id}</a>`;
}

function byline(name: string, details: (Html | string | false | undefined)[]): Html {
  return html`<p class="byline"><b>${name}</b> <span>${details.filter(Boolean).map((detail, place) => html`${place > 0 ? " · " : ""}${detail}`)}</span></p>`;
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
  return raw(markdownHtml(markdown, { linkFor, headingLevel: 2, finish: linkCommandsInCode }));
}
