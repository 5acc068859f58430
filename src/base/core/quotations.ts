import { plainText } from "./plain-text.ts";

const IN_MARKS = /“([^“”]+)”|"([^"\n]+)"|「([^「」]+)」|«([^«»]+)»/g;
/** What a scholar may do to a quotation: leave something out, or put in a word of her own. */
const GAPS = /…|\.\s?\.\s?\.|\[[^\]]*\]/;
/** Fewer letters than this are a term being named, and not a quotation. */
const LEAST_LETTERS = 20;

/** What is presented as quoted in the words that lead up to a citation: text in quotation marks, or a block quote. */
export function quotationsBefore(lead: string): string[] {
  const paragraphs = lead.trimEnd().split(/\n\s*\n/);
  const paragraph = paragraphs.at(-1) ?? "";
  const marked = inMarks(paragraph);
  const block = /(?:^|\n) {0,3}>([\s\S]*)/.exec(paragraph)?.[1];
  const quoted = marked.length > 0 || block === undefined ? marked : [block];
  return quoted.filter((words) => letters(words).length >= LEAST_LETTERS);
}

/** Whether the words stand in the text, in order, whatever their punctuation and case. */
export function standsIn(quotation: string, text: string): boolean {
  const source = letters(text);
  let at = 0;
  const pieces = quotation.replace(/\\([[\]])/g, "$1").split(GAPS);
  for (const piece of pieces.map(letters)) {
    at = source.indexOf(piece, at);
    if (at < 0) return false;
    at += piece.length;
  }
  return true;
}

function letters(text: string): string {
  return plainText(text)
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}

/** What a sentence puts in quotation marks. */
export function quotationsIn(sentence: string): string[] {
  return inMarks(sentence).filter((words) => letters(words).length >= LEAST_LETTERS);
}

function inMarks(text: string): string[] {
  return [...text.matchAll(IN_MARKS)].map((match) => match.slice(1).join(""));
}
