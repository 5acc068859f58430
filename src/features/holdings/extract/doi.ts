const DOI = /(?<![\d.])10\.\d{4,9}\/[^\s\p{Cc}"“”‘’|,，。⁰¹²³⁴-⁹]+/gu;
const MAX_MENTIONS = 50;
const PAIRS: Record<string, string> = { ")": "(", "]": "[", "}": "{", ">": "<" };
/** Funders, whole journals, the figures and supplements of an article, and the blanks left in templates. */
const NOT_A_WORK =
  /^10\.13039\/|\(ISSN\)|\/issn\.[\dX-]+$|\.[gtse]\d{3}$|\/(?:fig|table|supp)-\d+$|[-.]supplement$|\/elife\.\d+\.(?:\d{3}|sa\d)$|\/-\/DC|x{4}|n{5}|^10\.0{4}\/|\/0+(?:\.0+)?$|^10\.1145\/(?:1122445\.1122456|1234567890)$|\.DOI$|[-/_]$/i;

/** What follows is no word, address, date or ISSN, but more of the same. */
const GOES_ON =
  /^\.? (?!www\.|\d{4}-\d{3}[\dX]\b|97[89]-|\d\d?\.\d\d?\.\d{4})(?:[a-z\d]+[._-][a-z\d._-]*\d[a-z]?|\d{2,}(?=\.?$))\.?(?:\s|$)/;

export interface Mention {
  doi: string;
  /** The text on either side of it. */
  before: string;
  after: string;
}

/** Each DOI in a text that could be a work's, without the punctuation around it. */
export function doisIn(source: string): Mention[] {
  const text = source
    .replace(/%2F/gi, "/")
    .replace(/[\u200b\u2060\u00ad]/g, "")
    .replace(/(?<=doi\W{0,3}|doi\. ?org\/ ?)10 ?\. ?(?=\d{4,9} ?\/)/gi, "10.")
    .replace(/(10\.\d{4,9}) ?\/ ?/g, "$1/")
    .replace(/(10\.\d{4,9}\/\S+?)\/-\/DCSupplemental/g, "$1")
    // Typesetters put their own hyphens into a DOI.
    .replace(/10\.\d{4,9}\/\S+/g, (doi) => doi.replace(/(?<=\w)[‐‑–−](?=\w)/g, "-"));
  return [...text.matchAll(DOI)]
    .slice(0, MAX_MENTIONS)
    .map((match) => {
      const doi = trimmed(match[0]);
      return { doi, before: text.slice(0, match.index), after: text.slice(match.index + doi.length) };
    })
    .filter(({ doi }) => /\/./.test(doi) && !NOT_A_WORK.test(doi));
}

function trimmed(found: string): string {
  let doi = found
    .slice(0, 300)
    .replace(
      /(?:\]\\?\(|\?|#(?=.)|&(?!lt|gt)|;?https?:|©|(?<=\d)(?:Received|Accepted|Published|Copyright|Available)).*$/,
      "",
    );
  // A bracket that it did not open ends it, whatever follows.
  if (/^[^[]*\]/.test(doi)) doi = doi.slice(0, doi.indexOf("]"));
  for (;;) {
    const last = doi.at(-1) ?? "";
    const opener = PAIRS[last];
    const isStray = opener ? doi.split(opener).length < doi.split(last).length : /[.;:'*`\\([]/.test(last);
    if (!isStray) return doi.replace(/\/(?:full|abstract|e?pdf|meta)$|\.pdf$/i, "");
    doi = doi.slice(0, -1);
  }
}

/**
 * A line can end anywhere in a DOI, so it is made whole from those in the file's metadata and links.
 * Null if it seems to go on and they do not settle it, since a DOI cut short is a wrong one.
 */
export function whole(mention: Mention, claimed: Mention[], linked: Mention[]): Mention | null {
  const { doi, after } = mention;
  const joined = (doi + after.slice(0, 300).replace(/\s/g, "")).toLowerCase();
  const [longer] = [...claimed, ...linked]
    .map((known) => known.doi)
    .filter((known) => known.length > doi.length)
    .filter((known) => joined.startsWith(known.toLowerCase()) || known.toLowerCase().startsWith(joined))
    .sort((a, b) => b.length - a.length);
  if (longer) return { ...mention, doi: longer };
  // A link proves no end: programs make one of whatever stands on the first line.
  if (claimed.some((known) => isSameDoi(known.doi, doi))) return mention;
  if (!GOES_ON.test(after)) return mention;
  // Hardly any DOI ends without a figure.
  const rest = /\/\D+$/.test(doi) && /^(\.?) (\S+)/.exec(after);
  return rest ? { ...mention, doi: trimmed(`${doi}${rest[1]}${rest[2]}`) } : null;
}

export function isSameDoi(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}

/** The one DOI that a list holds, or null if it holds rivals. A chapter's DOI outranks its book's, which it extends. */
export function soleDoi(dois: string[]): string | null {
  const [longest] = dois.toSorted((a, b) => b.length - a.length);
  const isExtended = (doi: string): boolean =>
    isSameDoi(doi, longest?.slice(0, doi.length) ?? "") &&
    !/^[a-z\d]/i.test(longest?.slice(doi.length) ?? "");
  return longest && dois.every(isExtended) ? longest : null;
}
