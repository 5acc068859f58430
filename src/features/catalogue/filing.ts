import type { CslName } from "../../base/citations/csl.ts";
import { hyphenated } from "../../base/core/words.ts";
import { authorsOf } from "../../kernel/library/description.ts";
import type { Work } from "../../kernel/library/manifest.ts";

/** What a work is filed under, and found by. */

/** As in "van Gogh", "de la Cruz", "d’Alembert" and "al-Farabi". With a capital, it is part of the name. */
const PARTICLES = /^(?:['’]?\p{Ll}+(?: +|['’-]))+(?=\p{Lu})/u;
const SIGNS = /^[^\p{L}\p{N}]+/u;
const ARTICLE = /^(?:the|an?) +[^\p{L}\p{N}]*(?=[\p{L}\p{N}])/iu;
/** Letters from which Unicode can take no accent. */
const PLAIN: Record<string, string> = {
  ø: "o",
  ł: "l",
  đ: "d",
  ð: "d",
  ı: "i",
  ß: "ss",
  æ: "ae",
  œ: "oe",
  þ: "th",
};

/** Its authors, or failing those its editors. */
export function creatorsOf(work: Work): CslName[] {
  const authors = authorsOf(work);
  return authors.length > 0 ? authors : (work.csl?.editor ?? []);
}

export function filedName({ literal, family, given = "" }: CslName): string {
  if (literal || !family) return filedTitle(literal ?? given);
  // A space sorts before any letter, and two before one, so "Li, Zhen" comes before "Li Chen, An" and "Liang".
  return `${family.replace(PARTICLES, "").replace(SIGNS, "").replace(/['’]/g, "")}  ${given}`;
}

export function filedTitle(title: string): string {
  return title.replace(SIGNS, "").replace(ARTICLE, "");
}

/** Without case or accents, and with a hyphen before each word. */
export function plainWords(text: string): string {
  return `-${hyphenated(text.toLowerCase().replace(/[øłđðıßæœþ]/g, (letter) => PLAIN[letter] ?? letter))}`;
}
