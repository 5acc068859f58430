import type { HonoRequest } from "hono";
import { html } from "hono/html";
import { pointerTo } from "../../../base/core/pointer.ts";
import { count } from "../../../base/core/words.ts";
import type { Note, Version } from "../../../features/catalogue/dossier.ts";
import { flagCalled } from "../../../features/catalogue/flags.ts";
import { disclosed } from "../../../kernel/disclosure/disclose.ts";
import { titleOf, type Work } from "../../../kernel/library/manifest.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { type Html, passageUrl, prose, timeOf, workUrl } from "../layout.ts";
import { pageOf, pager } from "../paging.ts";
import { figure } from "./filters.ts";
import { pagingAt } from "./work-citations.ts";

/** A work's files, with the flags from reading each. */
export function files(view: LibraryView, versions: Version[], request: HonoRequest): Html {
  const paging = pagingAt(request, "files");
  const cards = pageOf(versions, paging).map(
    ({ file, expression, otherNames, copy, earlier, flags, added, withdrawn }) => {
      const facts = [
        expression?.pages && count(expression.pages, "page"),
        `${figure(Math.ceil(file.bytes / 1024))} KiB`,
        otherNames.length > 0 && `also came as ${disclosed(view, otherNames.join(", "))}`,
      ];
      const raised = flags.map(
        ({ label, detail, means, warns }) =>
          html`<li><b class="${warns ? "flag" : ""}">${label}${detail && `: ${detail}`}</b> ${means}</li>`,
      );
      const readings = earlier.map(
        ({ id }, place) =>
          html`<a href="${passageUrl(pointerTo("doc", id))}">Earlier reading ${place + 1}</a>`,
      );
      return html`<li><p>${disclosed(view, file.name)}</p>
<p class="onward"><span>${facts.filter(Boolean).join(" · ")}${added && html` · added ${timeOf(added, "day")}`}</span>${
        copy && html`<a href="${passageUrl(pointerTo("doc", copy.id))}">Its text</a>`
      }${file.path && html`<a href="/masters/${file.id}" target="_blank">The original</a>`}${readings}</p>
${withdrawn && html`<p class="problem">This file was retracted: ${disclosed(view, withdrawn)}</p>`}
${raised.length > 0 ? html`<ul class="flags">${raised}</ul>` : html`<p class="meta">Reading it raised no flag.</p>`}</li>`;
    },
  );
  const { label, means } = flagCalled("without-text");
  return html`<section id="files"><h2>Versions and files</h2>
${!versions.some(({ copy }) => copy) && html`<p class="meta"><b class="flag">${label}</b> ${means} <a href="/holdings/add">Add its file</a></p>`}
${versions.length > 0 && html`${pager(paging, versions.length, "files")}<ul class="cards">${cards}</ul>`}</section>`;
}

export function notes(
  view: LibraryView,
  work: Work,
  all: Note[],
  request: HonoRequest,
  outcome: Html | false,
): Html {
  const paging = pagingAt(request, "notes");
  const form = (label: string, button: string, note?: Note): Html =>
    html`<form class="note-form" method="post" action="${workUrl(work.id)}/note" data-updates="notes waiting">${
      note && html`<input type="hidden" name="replaces" value="${note.work.id}">`
    }<label>${label} <textarea name="note" rows="${note ? 6 : 3}">${note?.text}</textarea></label><button class="quiet">${button}</button></form>`;
  const cards = pageOf(all, paging).map((note) => {
    const text = note.text && disclosed(view, note.text);
    const address = workUrl(note.work.id);
    // Words that are veiled here must not be saved in the place of hers.
    const mayEdit = text !== null && text === note.text;
    return html`<li>${text ? html`<div class="words">${prose(text)}</div>` : html`<p><a href="${address}">${disclosed(view, titleOf(note.work))}</a></p>`}
<p class="onward">${note.added && timeOf(note.added, "day")}${text && html`<a href="${address}?retract#retract">Retract this note</a>`}</p>
${mayEdit && html`<details><summary>Edit this note</summary>${form("Its new wording", "Save the note", note)}</details>`}</li>`;
  });
  return html`<section id="notes"><h2>Your notes</h2>${outcome}
${all.length > 0 && html`${pager(paging, all.length, "notes")}<ul class="cards">${cards}</ul>`}
${form("A new note", "Add the note")}<p class="meta">Searches and models can find a note. It is cited as yours, and never as the authors’ words.</p></section>`;
}
