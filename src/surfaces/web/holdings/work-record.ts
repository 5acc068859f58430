import { html } from "hono/html";
import { withoutMarkup } from "../../../base/citations/tex.ts";
import { type Field, fieldsOf } from "../../../features/catalogue/fields.ts";
import { NAMES, TYPES } from "../../../features/holdings/intake/correctable.ts";
import { disclosed } from "../../../kernel/disclosure/disclose.ts";
import { madeKey } from "../../../kernel/library/citation-keys.ts";
import type { Work } from "../../../kernel/library/manifest.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { type Html, timeOf, workUrl } from "../layout.ts";

const HINTS: Record<string, string> = {
  author: "One to a line. Put an institution in {braces}.",
  issued: "2019, 2019-03 or 2019-03-05",
};
const LONG = ["title", "abstract", "note", "annote"];
const TYPE_WORDS: Record<string, string> = {
  "article-journal": "journal article",
  "article-magazine": "magazine article",
  "article-newspaper": "newspaper article",
  "paper-conference": "conference paper",
  article: "preprint",
};
const ADDRESSES: Record<string, string> = { doi: "https://doi.org/", arxiv: "https://arxiv.org/abs/" };

/** The record, and the form in which she corrects it. */
export function record(view: LibraryView, work: Work, outcome: Html | false): Html {
  const fields = fieldsOf(work).map((field) => ({ ...field, value: disclosed(view, field.value) }));
  const key = madeKey(view.main.manifest.works.get(work.id) ?? work);
  const rows = fields
    .map((field) => (field.name === "key" ? { ...field, value: field.value || key } : field))
    .filter(({ name, value }) => value && name !== "title")
    .map((field) => html`<dt>${field.label}</dt><dd>${shown(field)}</dd>`);
  const isSuggested = work.describedBy === "model";
  const inputs = fields
    .filter(({ isCorrectable }) => isCorrectable)
    .map((field) => input(field, isSuggested));
  const last = view.main.manifest.corrections.where("work", work.id).findLast(({ retag }) => !retag);
  return html`<section id="record"><h2>Record</h2>${outcome}<dl class="record">${rows}</dl>
${last && html`<p class="meta">Last corrected on ${timeOf(last.time, "day")}: ${disclosed(view, last.reason)}</p>`}
<details><summary>Correct the record</summary>
<form class="record-form" method="post" action="${workUrl(work.id)}/correct" data-updates="work-head record waiting">${inputs}
<div class="across"><label>Why (optional) <input name="reason" maxlength="500" autocomplete="off"></label></div>
<p class="across"><button>${view.forge ? "Propose the correction" : "Save the correction"}</button> <span class="meta">Empty a field to remove it. The earlier values stay in the library’s history.</span></p>
</form></details></section>`;
}

function typeWords(type: string): string {
  return (Object.hasOwn(TYPE_WORDS, type) && TYPE_WORDS[type]) || type.replace(/[-_]/g, " ");
}

function shown({ name, value }: Field): Html | string {
  if (name === "type") return typeWords(value);
  if (NAMES.includes(name)) return value.replace(/[{}]/g, "").replaceAll("\n", "; ");
  const address = Object.hasOwn(ADDRESSES, name)
    ? ADDRESSES[name] + value.split("/").map(encodeURIComponent).join("/")
    : name === "URL" && /^https?:\/\//i.test(value) && value;
  return address
    ? html`<a href="${address}" rel="noreferrer" target="_blank">${value}</a>`
    : withoutMarkup(value);
}

function input({ name, label, value }: Field, isSuggested: boolean): Html {
  const confirms = name === "title" && isSuggested;
  const hint = confirms
    ? "A model suggested it. To save is to confirm it."
    : Object.hasOwn(HINTS, name) && HINTS[name];
  const isLong = LONG.includes(name) || value.length > 200;
  const hasLines = isLong || NAMES.includes(name) || value.includes("\n");
  const types = [...new Set([value, ...TYPES])].sort((a, b) =>
    typeWords(a).localeCompare(typeWords(b), "en"),
  );
  const control =
    name === "type"
      ? html`<select name="type">${types.map((type) => html`<option value="${type}" ${type === value && "selected"}>${typeWords(type)}</option>`)}</select>`
      : hasLines
        ? html`<textarea name="${name}" rows="${name === "abstract" ? 5 : Math.min(6, value.split("\n").length + 1)}">${value}</textarea>`
        : html`<input name="${name}" value="${value}" autocomplete="off">`;
  return html`<div class="${isLong ? "across" : ""}"><label>${label} ${control}</label>${hint && html`<span class="meta">${hint}</span>`}${
    !confirms && html`<input type="hidden" name="was:${name}" value="${value}">`
  }</div>`;
}
