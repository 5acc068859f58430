const TITLE =
  /^(?:[\dIVX]{1,4}\.? ?)?(?:(?:selected |list of |notes and )?references(?: cited| and notes)?|reference list|(?:select(?:ed)? )?bibliograph(?:y|ie)|works cited|literature cited|cited literature|further reading|sources|literatur(?:verzeichnis)?|literatura citada|r[eé]f[eé]rences|refer[eê]ncias(?: bibliogr[aá]ficas)?|bibliograf[ií]a|参考文献|參考文獻|引用文献):?$/i;

const ENTRY_MARKS = [
  /\p{Lu}\p{Ll}{1,30},? (?:\p{Lu}\.[ -]?){1,3}(?=[,:;(&\d]| ?and )|(?<=[,\]] |and )(?:\p{Lu}\.[ -]?){1,3} \p{Lu}\p{Ll}|\p{Lu}\p{Ll}{1,30} \p{Lu}{1,3}(?=[,:]| \(\d)/gu,
  /\bpp\. ?\d|\b\d{1,4} ?(?:\(\d{1,3}\) ?)?[:,] ?\d{1,5} ?[-–] ?\d{1,5}\b|\bdoi\b|\barXiv\b|\bIn:|\bProc(?:\.|eedings)|\bvol\. ?\d|\bPress\b|https?:/gi,
  /\b(?:1[6-9]|20)\d\d[a-z]?\b/g,
];

/** Whether a heading, or a line standing by itself, announces a bibliography. */
export function isBibliographyTitle(line: string): boolean {
  return line.length < 50 && TITLE.test(line.replace(/[*_]/g, "").trim().normalize());
}

/** Whether text is as thick with authors, page ranges and years as only a list of references is. */
export function readsAsReferences(text: string): boolean {
  const [authors = 0, details = 0, years = 0] = marksIn(text);
  return authors > 0 && details > 0 && years > 0 && (authors + details + years) * 70 > text.length;
}

/** The laxer test, for the pages that follow a bibliography's heading. */
export function mayBeReferences(text: string): boolean {
  return marksIn(text).reduce((sum, count) => sum + count) * 200 > text.length;
}

function marksIn(text: string): number[] {
  return ENTRY_MARKS.map((mark) => text.match(mark)?.length ?? 0);
}
