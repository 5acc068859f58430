const REFERENCES =
  /^(?:[\dIVX]+\.?\s+)?(?:references?(?: and notes| cited| list)?|notes and references|bibliograph(?:y|ie)|(?:works|literature) cited|literatur(?:verzeichnis)?|références(?: bibliographiques)?|refer[eê]ncias(?: bibliográficas)?|literatura citada|bibliograf[ií]a|参考文献|參考文獻|참고문헌|(?:список )?литератур[аы]):?$/i;

export function isReferencesHeading(text: string): boolean {
  return REFERENCES.test(text) && text.toLowerCase() !== "reference";
}

/** Only letters and digits, in lower case and without accents: for comparing two spellings of a title or name. */
export function folded(text: string): string {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}
