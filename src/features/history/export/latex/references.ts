import type { RootContent } from "hast";
import { fromHtml } from "hast-util-from-html";
import type { Cited } from "../../../../kernel/library/catalogue.ts";
import { formatted } from "../citeproc.ts";
import { CONTROLS } from "../paper/blocks.ts";
import { namesOf } from "../paper/mentions.ts";
import type { Cite, Paper, Warn } from "../paper/paper.ts";
import type { Style } from "../style.ts";
import { escaped } from "./body.ts";

const COMMANDS: [RegExp, string][] = [
  [/^i |font-style:\s*italic/, "textit"],
  [/font-style:\s*normal/, "textup"],
  [/^b /, "textbf"],
  [/^sup /, "textsuperscript"],
  [/^sub /, "textsubscript"],
  [/small-caps/, "textsc"],
];
const SAMPLE_PAGE = "98765";

/** What makes natbib follow a CSL style, which BibTeX cannot read. */
export interface Styled {
  /** For the preamble. */
  settings: string;
  list: string;
  /** It writes "2021, 419", and not "2021, p. 419". */
  hasBarePages: boolean;
  /** For a note style, which natbib cannot follow, each citation in full. */
  notes: Map<Cite, string> | undefined;
}

export function styledBy(style: Style, paper: Paper, keyOf: (key: string) => string, warn: Warn): Styled {
  const { cites, references, alone } = formatted(paper, style, warn);
  const isDated = style.kind === "author-date";
  const labelOf = (work: Cited): { names: string; between: string; year: string } => {
    const cited = isDated ? textOf(alone({ key: work.key })).replace(/^[([]|[)\]]$/g, "") : "";
    const [, names, between = "", year] =
      /^(.+?)(,?) (\d{4}[a-z]*|\p{Ll}\. ?\p{L}\.(?:-[a-z]+)?)$/u.exec(cited) ?? [];
    return { names: names ?? namesOf(work), between, year: year ?? String(work.year ?? "n.d.") };
  };
  // A citation of a work that has no \bibitem would be printed as a question mark.
  const left = paper.works.filter((work) => !references.some((one) => one.work === work));
  const entries = [
    ...references.flatMap(({ html, work }) => (work ? { work, tex: texOf(nodesOf(html)) } : [])),
    ...left.map((work) => ({ work, tex: escaped(`${namesOf(work)}, ${work.title}.`) })),
  ].map((entry) => ({ ...entry, ...labelOf(entry.work) }));
  const items = entries.map(
    ({ work, tex, names, year }) =>
      `\\bibitem[{${escaped(names)}}(${escaped(year)})]{${keyOf(work.key)}}\n${tex.trim()}${work.note ? escaped(` [${work.note}]`) : ""}`,
  );
  const key = entries[0]?.work.key ?? "";
  const sample = alone({ key, pages: SAMPLE_PAGE });
  const brackets = textOf(sample).startsWith("[") ? "square" : "round";
  const label = /csl-left-margin">([^<]*?)1([^<]*)</.exec(references[0]?.html ?? "");
  const settings =
    style.kind === "numeric"
      ? [
          `\\usepackage[${sample.startsWith("<sup>") ? "super" : `numbers,${brackets}`},comma,sort&compress]{natbib}`,
          `\\renewcommand{\\bibnumfmt}[1]{${escaped(label?.[1] ?? "")}#1${escaped(label?.[2]?.trim() ?? ".")}}`,
        ]
      : [
          `\\usepackage[${brackets}]{natbib}`,
          `\\setcitestyle{aysep={${entries.some(({ between }) => between) ? "," : ""}}}`,
        ];
  return {
    settings: settings.join("\n"),
    list: [`\\begin{thebibliography}{${items.length}}`, ...items, "\\end{thebibliography}"].join("\n\n"),
    notes:
      style.kind === "note"
        ? new Map([...cites].map(([cite, html]) => [cite, texOf(nodesOf(html))]))
        : undefined,
    hasBarePages: isDated && textOf(sample).includes(`, ${SAMPLE_PAGE}`),
  };
}

function nodesOf(html: string): RootContent[] {
  return fromHtml(html.trim().replace(/\s*\n\s*/g, ""), { fragment: true }).children;
}

function textOf(html: string): string {
  const inside = (node: RootContent): string =>
    node.type === "text" ? node.value : "children" in node ? node.children.map(inside).join("") : "";
  return nodesOf(html).map(inside).join("").replace(CONTROLS, "\ufffd");
}

/** natbib numbers the list itself, so the style's own number is left out. */
function texOf(nodes: RootContent[]): string {
  const parts = nodes.map((node) => {
    if (node.type === "text")
      return escaped(node.value.replace(CONTROLS, "\ufffd")).replace(/\/(?=\w)/g, "/\\allowbreak{}");
    if (node.type !== "element") return "";
    const look = `${node.tagName} ${node.properties.style ?? ""} ${node.properties.className ?? ""}`;
    const inner = texOf(node.children);
    if (look.includes("csl-left-margin") && /^\D{0,5}\d+\D{0,5}$/.test(inner)) return "";
    if (/csl-(?:block|indent|left-margin)/.test(look)) return ` ${inner} `;
    return COMMANDS.reduce((tex, [sign, name]) => (sign.test(look) ? `\\${name}{${tex}}` : tex), inner);
  });
  return parts.join("");
}
