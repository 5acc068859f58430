import { html } from "hono/html";
import { SHIPPED } from "../../../features/history/export/style.ts";
import type { Html } from "../layout.ts";
import { options } from "./frame.ts";

export const FORMATS = {
  docx: { title: "Word", ending: "docx" },
  latex: { title: "LaTeX", ending: "tex" },
  pandoc: { title: "Pandoc", ending: "md" },
  markdown: { title: "Markdown", ending: "md" },
  html: { title: "A web page", ending: "html" },
  bibtex: { title: "Its references, in BibTeX", ending: "bib" },
};
/** The formats that take a citation style. */
export const STYLED = ["docx", "latex", "pandoc"];

export function exportForm(action: string, isPersonal: boolean): Html {
  const styles: [string, string][] = [
    ...[...SHIPPED].map(([name, { title }]): [string, string] => [name, title]),
    ["own", "My journal's, from a .csl file"],
    ["", "Leave it to BibTeX or pandoc (Word gets APA)"],
  ];
  return html`<form class="sheet across" method="post" action="${action}" enctype="multipart/form-data" data-updates="exported" aria-label="Download this draft">
  <label>Format <select name="format">${options(Object.entries(FORMATS).map(([name, { title }]) => [name, title]))}</select></label>
  <div data-when="format ${STYLED.join(" ")}">
    <label>Citation style <select name="style">${options(styles)}</select></label>
    <label data-when="style own">Style file <input type="file" name="csl" accept=".csl"></label>
  </div>
  ${isPersonal ? html`<label class="tick"><input type="checkbox" name="personal" required> It is about a personal matter. Save it with the names in it.</label>` : ""}
  <button>Download</button>
</form><div id="exported"></div>`;
}
