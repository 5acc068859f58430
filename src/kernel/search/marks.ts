/** What is noted of a turn in its label. No word begins with this sign, so a mark never matches one. */
export const MARKS = {
  asks: "§asks",
  mostlyAsks: "§only",
  names: "§names",
  onSelf: "§self",
  tellsTime: "§when",
};

const QUESTION = /[?？]/;
const AFTER_A_SENTENCE = /(?<=[.!?])\s+|(?<=[。！？])/;
/** A capital inside a sentence. One after a comma or after the first word is more often a greeting. */
const PROPER_NAME = /(?<=\s\p{Ll}{1,30} ["“'‘]?)\p{Lu}\p{L}/u;
const MOSTLY = 0.35;

/** The marks of how a turn speaks. */
export function mannerMarks(text: string): string[] {
  const questions = text.split(AFTER_A_SENTENCE).filter((sentence) => QUESTION.test(sentence));
  return [
    questions.length > 0 && MARKS.asks,
    questions.join("").length > MOSTLY * text.length && MARKS.mostlyAsks,
    PROPER_NAME.test(text) && MARKS.names,
    /\b(?:i|my|we|our)\b|[我私]/i.test(text) && MARKS.onSelf,
  ].filter((mark) => mark !== false);
}

/** Any part may be empty: a month of any year, or a whole year. */
export function dateMark(year: string, month = "", day = ""): string {
  return `§${year}m${month}d${day}`;
}
