import { html } from "hono/html";
import { sha256 } from "../../../base/core/hash.ts";
import { keyTo } from "../../../features/tables/formats.ts";
import { cellKey } from "../../../features/tables/record.ts";
import type { Row, ShownCell, Table } from "../../../features/tables/rows.ts";
import { type Html, passageUrl, workUrl } from "../layout.ts";
import { hidden } from "./frame.ts";

/** A correction is posted to `action`. */
export function grid({ columns, rows }: Table, action: string): Html {
  const line = (row: Row): Html =>
    html`<tr><th scope="row"><a href="${workUrl(row.id)}">${row.work}</a>${row.note && html`<p class="caution">${row.note}</p>`}</th>${row.cells.map((one) => cell(row, one, action))}</tr>`;
  return html`<table class="evidence" tabindex="0" aria-label="The evidence">
<thead><tr><th scope="col">Work</th>${columns.map((column) => html`<th scope="col">${column}</th>`)}</tr></thead>
<tbody>${rows.map(line)}</tbody>
</table><p class="meta">${keyTo(rows)}</p>`;
}

function cell(row: Row, { column, status, value, text, note, quotations }: ShownCell, action: string): Html {
  const id = `cell-${sha256(cellKey(row.id, column)).slice(0, 12)}`;
  const [first, ...others] = quotations;
  const more = others.map(
    ({ pointer, page }, at) =>
      html`<a href="${passageUrl(pointer)}">passage ${at + 2}${page && `, p. ${page}`}</a>`,
  );
  const isByRules = status === "by-rules";
  const takeBack = html`<button class="quiet" name="undo" value="yes">Take it back</button>`;
  return html`<td id="${id}" class="cell ${status}" data-column="${column}">
  ${first ? html`<a href="${passageUrl(first.pointer)}" title="${first.text}">${isByRules ? `“${first.text}”` : text}</a>${first.page && html` <span class="meta">p. ${first.page}</span>`}` : html`<span>${text}</span>`}
  ${isByRules ? html`<p class="meta">chosen by plain rules</p>` : ""}${note && html`<p class="meta">${note}</p>`}${more.length > 0 ? html`<p class="onward">${more}</p>` : ""}
  <details><summary aria-label="Correct it: ${column} for ${row.work}">Correct it</summary>
    <form class="inline" method="post" action="${action}" data-updates="${id} filed">${hidden({ work: row.id, column })}
      <input name="value" value="${value}" aria-label="Your value" autocomplete="off"><button>Save</button>${status === "corrected" ? takeBack : ""}
    </form>
  </details>
</td>`;
}
