import { plainText } from "../../base/core/plain-text.ts";
import { sentencesOf } from "../../base/core/sentences.ts";
import { wordsOf } from "../../kernel/disclosure/quoted-turns.ts";

/** A sentence, a heading or a table's cell. */
export interface Passage {
  text: string;
  /** Its words and signs, without case or punctuation. */
  whole: string;
  /** The same without its citations, which change their form between a reply and a draft. */
  bare: string;
}

const CITATION =
  /\((?=[^()]*(?:\p{L}[.,]? (?:1[5-9]|20)\d\d\b|\bpp?\. ?\w|“))\s*(?:see |e\.g\.,? |cf\. |van |de |von )?(?:[\p{Lu}“]|pp?\. )(?:[^()]|\([^()]*\))*\)|\[(?:[\d,;–\s-]+|[^\]]*@[^\]]+|\^[^\]]+)\]/gu;
/** "p < 0.05" is not "p > 0.05", nor "−3" "3". */
const SIGN = /[<>≤≥=≠±%+]|(?<![\p{L}\d])[-−](?=\d)/gu;

export function passagesOf(markdown: string): Passage[] {
  return sentencesOf(markdown)
    .flatMap(({ text }) => text.split(/ \| /))
    .flatMap((written) => {
      const text = plainText(written);
      const bare = keyOf(text.replace(CITATION, " "));
      return bare ? { text, whole: keyOf(text), bare } : [];
    });
}

function keyOf(text: string): string {
  return wordsOf(text.replace(SIGN, (sign) => ` sign${sign.replace("−", "-").codePointAt(0)} `)).join(" ");
}
