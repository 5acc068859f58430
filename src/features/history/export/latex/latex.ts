import { hyphenated } from "../../../../base/core/words.ts";
import { bibtexOf } from "../../../holdings/bibliography.ts";
import { namesOf } from "../paper/mentions.ts";
import type { Paper, Warn } from "../paper/paper.ts";
import type { Style } from "../style.ts";
import { blocksTex, escaped } from "./body.ts";
import { styledBy } from "./references.ts";
import { texFor } from "./signs.ts";

const SHOWN_CHARACTERS = 10;

/** A whole LaTeX file, and the BibTeX that is to lie beside it as `bibName`.bib. */
export async function latexOf(
  paper: Paper,
  style: Style | null,
  bibName: string,
  warn: Warn,
): Promise<{ tex: string; bib: string }> {
  const isNumeric = style?.kind === "numeric";
  const keys = new Map(
    paper.works.map(({ key, id }) => [
      key,
      /^[\w:./+-]+$/.test(key) ? key : `${hyphenated(key).replace(/[^\w-]/g, "")}-${id.slice(0, 6)}`,
    ]),
  );
  const keyOf = (key: string): string => keys.get(key) ?? key;
  const entries = paper.works.map(async (work) => {
    const entry = (await bibtexOf([{ ...work, key: keyOf(work.key) }])).trim();
    // With no author, natbib would cite the first three letters of the key.
    const cited = `${namesOf(work).replace(/[{}]/g, "")} ${work.year ?? "n.d."}`;
    const label = `\n  key = {{${escaped(cited)}}},`;
    return /^\s*(?:author|editor|key) *=/m.test(entry) ? entry : entry.replace(/,$/m, () => `,${label}`);
  });
  const bib = (await Promise.all(entries))
    .map((entry) => `${entry}\n`)
    .join("\n")
    .normalize();
  const styled = style && bib ? styledBy(style, paper, keyOf, warn) : null;
  const byBibtex = `\\bibliographystyle{${isNumeric ? "unsrtnat" : "plainnat"}}\n\\bibliography{${bibName}}`;
  const references = styled
    ? `% To have BibTeX make this list from the .bib file, delete it, and take the % off the next two lines.\n${byBibtex.replace(/^/gm, "% ")}\n${styled.list}`
    : byBibtex;
  const body = [
    `\\title{${escaped(paper.title)}}\n\\author{}\n\\date{}`,
    "\\begin{document}\n\\maketitle",
    blocksTex(paper.blocks, {
      keyOf,
      isNumeric,
      hasBarePages: styled?.hasBarePages ?? false,
      notes: styled?.notes,
      open: [],
    }),
    ...(bib ? [references] : []),
    "\\end{document}\n",
  ]
    .join("\n\n")
    .normalize();
  const steps = bib && !styled ? "pdflatex, bibtex, and pdflatex twice more" : "pdflatex, twice";
  const natbib = styled?.settings ?? "\\usepackage[round]{natbib}";
  return { tex: `% Compile with ${steps}.\n${preamble(body + bib, natbib, warn)}\n\n${body}`, bib };
}

function preamble(content: string, natbib: string, warn: Warn): string {
  const characters = [...new Set(content)].sort().map((character) => ({
    character,
    point: (character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0"),
    tex: texFor(character),
  }));
  const unknown = characters.filter(({ tex }) => tex === undefined).map(({ character }) => character);
  if (unknown.length > 0)
    warn(
      `pdflatex has no font for ${unknown.slice(0, SHOWN_CHARACTERS).join(" ")}${unknown.length > SHOWN_CHARACTERS ? " and more" : ""}, and prints their code numbers. Compile with xelatex, and name a font at the top of the file, where it says how.`,
    );
  return [
    "\\documentclass[11pt]{article}",
    "\\usepackage{iftex,amsmath,amssymb,bm,array,booktabs,longtable}",
    "\\ifPDFTeX",
    "  \\usepackage[T1]{fontenc}",
    "  \\usepackage{lmodern}",
    ...characters.flatMap(({ point, tex }) =>
      tex === null
        ? []
        : `  \\DeclareUnicodeCharacter{${point}}{${tex ?? `\\mbox{[U+${point}]}\\allowbreak`}}`,
    ),
    "\\else",
    "  \\usepackage{fontspec}",
    "  % For Chinese, Japanese or Korean, compile with xelatex, and take the % off the next line.",
    "  % \\usepackage{xeCJK}\\setCJKmainfont{Noto Serif CJK SC}",
    "  % For another script, name a font that has it.",
    "  % \\setmainfont{Noto Serif}",
    ...characters.flatMap(({ character, point, tex }) =>
      tex?.startsWith("\\ensuremath")
        ? `  \\catcode"${point}=\\active\\protected\\def ${character}{${tex}}`
        : [],
    ),
    "\\fi",
    "\\usepackage[margin=1in]{geometry}",
    natbib,
    "\\usepackage[hidelinks]{hyperref}",
    "\\setlength{\\emergencystretch}{3em}",
    // The packages that strike text out are not in a basic installation.
    ...(content.includes("\\struck{") ? ["\\newcommand{\\struck}[1]{[struck out: #1]}"] : []),
  ].join("\n");
}
