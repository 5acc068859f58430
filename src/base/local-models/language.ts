import type { LocalModel } from "./models.ts";

const words = (list: string): Set<string> => new Set(list.split(/\s+/));

/** The commonest words of English, without those that are as common next door: "a", "in", "is", "was", "do". */
const ENGLISH =
  words(`the of and to that with for are were this these from by not be been it its on or at which
  what how why who when where does did has have had than between there their they we you can about after`);

/** The same for other languages in the Latin alphabet, without those that a paper in English uses: "et", "de", "van". */
const OTHERS = words(`der das und ist nicht ein eine einer eines einen dem mit zu zum zur auf für im sich
  sind wird werden wurde wie wer warum welche bei nach über auch oder ich hat sagt gibt
  le les une est sont dans pour que qui avec sur pas du au aux ce cette quel quelle quels il
  el los las una del es por para con qué cómo cuál más sobre entre como se
  os uma um não são é em com da dos das na nas ao foi qual quais pelo pela
  di che della delle degli dei gli nel nella sono è più
  het een niet zijn wat voor och att är inte og ikke på
  się jest nie czy jak že je jsou ve bir için yang dan và của không sunt quod`);

/** Common elsewhere, but also met in English ("de novo", "cells die"), so that one alone proves nothing. */
const SHARED = words("de o do die den von la van en un");

/** Short enough to cost nothing, and long enough to tell. */
const SAMPLE_CHARACTERS = 2000;

/**
 * A text is English unless it shows that it is not: by its script, its common words or, where it has none, its
 * accents. So "aspirin stroke risk" is English, and so is a sentence that names Müller or α-tocopherol.
 */
export function isEnglish(text: string): boolean {
  const sample = text.slice(0, SAMPLE_CHARACTERS).normalize("NFC");
  // A Chinese or Japanese word is about two characters, and no space ends it.
  const all = sample.match(
    /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{1,2}|[\p{sc=Latin}\p{M}]+|\p{L}{2,}/gu,
  );
  if (!all) return true;
  const count = (test: (word: string) => boolean): number => all.filter(test).length;
  if (count((word) => !/\p{sc=Latin}/u.test(word)) * 3 > all.length) return false;
  // Capitals mark an abbreviation (OS, MIT) or a name (Los Angeles), except at the start of a sentence.
  const common = all.map((word, at) =>
    at === 0 && all.length > 3 && /\p{Ll}/u.test(word) ? word.toLowerCase() : word,
  );
  const english = all.filter((word) => ENGLISH.has(word.toLowerCase())).length;
  const others = new Set(common.filter((word) => OTHERS.has(word)));
  const foreign = common.filter((word) => others.has(word)).length;
  const accented = count((word) => /^\p{Ll}/u.test(word) && /[^\p{ASCII}]/u.test(word));
  if (english > 0) return foreign <= english || others.size < 2;
  const hints = new Set(common.filter((word) => SHARED.has(word))).size + accented;
  return foreign * 2 + hints < 2 || (foreign * 2 + hints) * 6 < all.length;
}

/** Whether a model may judge a text. One that knows only English gives confident nonsense for any other language. */
export function readsIt(model: Pick<LocalModel, "multilingual">, text: string): boolean {
  return model.multilingual || isEnglish(text);
}
