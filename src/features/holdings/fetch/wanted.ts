import { doisIn } from "../extract/doi.ts";

/** A work as someone named it. */
export type Wanted = Identifier | { kind: "url"; id: string };
export type Identifier =
  | { kind: "doi" | "pmid" | "pmcid" | "openalex"; id: string }
  | { kind: "arxiv"; id: string; version: string };

const ARXIV =
  /^(?:arxiv:\s*|10\.48550\/arxiv\.)?(?:(\d\d(?:0[1-9]|1[0-2])\.\d{4,5})|([a-z]+(?:-[a-z]+)?)(?:\.[a-z-]{2,})?(\/\d\d(?:0[1-9]|1[0-2])\d{3}))(v\d+)?$/i;
/** Without them, the path of a file that is not there could be taken for an old arXiv number, and sent out. */
const ARCHIVES =
  /^(?:(?:acc|ao|astro|atom|chem|hep|math|plasm|quant)-(?:ph|phys|sci)|adap-org|alg-geom|bayes-an|chao-dyn|cmp-lg|comp-gas|cond-mat|cs|dg-ga|funct-an|gr-qc|(?:hep|mtrl|nucl)-(?:ex|lat|th)|math|nlin|patt-sol|physics|q-alg|q-bio|solv-int|supr-con)$/i;
/** Sites whose addresses hold an identifier, and how it is written by itself. Their pages need not be fetched. */
const SITES: [RegExp, string][] = [
  [/^(?:dx\.|www\.)?doi\.org\/(10\..+)$/i, "$1"],
  [/^(?:www\.|export\.)?arxiv\.org\/(?:abs|pdf|html)\/(.+?)(?:\.pdf)?\/?$/i, "arxiv:$1"],
  [/^(?:pubmed\.ncbi\.nlm\.nih\.gov|(?:www\.)?ncbi\.nlm\.nih\.gov\/pubmed)\/(\d+)\/?$/i, "pmid:$1"],
  [/^(?:www\.)?europepmc\.org\/(?:article|abstract)\/med\/(\d+)\/?$/i, "pmid:$1"],
  [/^(?:(?:www\.|pmc\.)?ncbi\.nlm\.nih\.gov|(?:www\.)?europepmc\.org)\/(?:\w+\/)+(pmc\d+)(?:\/.*)?$/i, "$1"],
  [/^openalex\.org\/(?:works\/)?(w\d+)$/i, "openalex:$1"],
];
const LABEL = /^(?:doi|arxiv|pmid|pmcid):?$/i;
const CLOSERS: Record<string, string> = { ")": "(", "]": "[", ">": "<" };

/** Null for what is no identifier. */
export function wantedBy(typed: string): Wanted | null {
  const text = bare(typed);
  const address = /^(?:https?:\/\/)?([^?#]*)/i.exec(text)?.[1] ?? "";
  const [site, form = ""] = SITES.find(([pattern]) => pattern.test(address)) ?? [];
  const named = identifier(site ? decoded(address).replace(site, form) : text);
  if (named) return named;
  const url = /^www\.[^/]+\.[a-z]+\//i.test(text) ? `https://${text}` : text;
  return /^[a-z][a-z\d+.-]+:\/\//i.test(url) ? { kind: "url", id: url } : null;
}

function identifier(written: string): Wanted | null {
  const text = written.replace(/^doi[:\s]\s*/i, "").replace(/^(arxiv|pmid|pmcid)\s+/i, "$1:");
  const [, modern, archive, number, version = ""] = ARXIV.exec(text) ?? [];
  const arxiv = modern ?? (archive && ARCHIVES.test(archive) && `${archive.toLowerCase()}${number}`);
  if (arxiv) return { kind: "arxiv", id: arxiv, version: version.toLowerCase() };
  const doi = (/^10\.\d+%2f/i.test(text) ? decoded(text) : text).replace(/[‐‑–−]/g, "-");
  // A part that is only dots would lead out of a service's path.
  if (/^10\.\d{4,9}\/[^\s"\\\p{Cc}]{1,300}$/u.test(doi) && !/\/\.\.?(?:\/|$)/.test(doi))
    return { kind: "doi", id: doi.toLowerCase() };
  const [, pmid, pmcid, openalex] =
    /^(?:pmid:?\s*(\d{1,9})|(?:pmcid:\s*)?(pmc\d{1,9})|openalex:(w\d+))$/i.exec(text) ?? [];
  if (pmid) return { kind: "pmid", id: pmid };
  if (pmcid) return { kind: "pmcid", id: pmcid.toUpperCase() };
  return openalex ? { kind: "openalex", id: openalex.toUpperCase() } : null;
}

/** Without the punctuation of the sentence or the Markdown that it was copied from. */
function bare(typed: string): string {
  let text = typed
    .replace(/[\u200b\u2060\u00ad]/g, "")
    .trim()
    .replace(/^\[[^\]]*\]\((\S+)\)[.,;]?$/, "$1")
    .replace(/^[<(["'“‘`]+/, "");
  for (;;) {
    const last = text.at(-1) ?? "";
    const opener = CLOSERS[last];
    if (!(opener ? text.split(opener).length < text.split(last).length : /[.,;:"'”’`]/.test(last)))
      return text;
    text = text.slice(0, -1);
  }
}

export function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** `PMID: 123` comes as two words, and is one name. */
export function withLabelsJoined(words: string[], isFile: (word: string) => boolean = () => false): string[] {
  const joined: string[] = [];
  for (const word of words) {
    const last = joined.at(-1) ?? "";
    if (LABEL.test(last) && !isFile(last) && wantedBy(`${last} ${word}`))
      joined.splice(-1, 1, `${last} ${word}`);
    else joined.push(word);
  }
  return joined;
}

/** The names in a list that was typed or pasted. */
export function namesListed(text: string): string[] {
  return withLabelsJoined(text.split(/\s+/).filter((word) => !/^(?:[-*,;]|and|)$/.test(word)));
}

/** As `/add` takes it. */
export function written(wanted: Wanted): string {
  if (wanted.kind === "arxiv") return `arXiv:${wanted.id}${wanted.version}`;
  return `${wanted.kind === "pmid" ? "PMID:" : wanted.kind === "openalex" ? "openalex:" : ""}${wanted.id}`;
}

/** Many publishers have the DOI in an article's address, and let no program see the page. */
export function doiInAddress(address: string): Wanted | null {
  const [mention] = doisIn(decoded(address));
  return mention ? wantedBy(mention.doi.replace(/^(10\.1101\/[\d.]+)v\d+.*/, "$1")) : null;
}
