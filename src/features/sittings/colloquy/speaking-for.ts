const SAYS =
  "say|argue|answer|reply|respond|object|counter|agree|disagree|concede|tell|add|think|insist|suggest|point out|remind|call|see|ask|want|prefer";
const DOUBT = String.raw`(?<!\b(?:[Ww]hat|[Ww]hether|[Ii]f|[Hh]ow|hope) )`;
const DENIAL = String.raw`(?<!(?:\bnot|\bcannot|\bnever|n['’]t)(?: \w+){0,2} )`;

/**
 * Whether a sentence puts words in the mouth of the mind with this name. To report or dispute what it did say is not
 * that; nor is a question, or a sentence about "the Chorus" of a play. It knows only English.
 */
export function speaksFor(name: string, sentence: string): boolean {
  if (/\?["'”’)]*$/.test(sentence)) return false;
  const other = String.raw`(?<!\p{L}|\b(?:[Tt]he|[Aa]|Greek) )${name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}`;
  return [
    String.raw`${DOUBT}${other}(?:['’](?:d|ll)| would| will| might| is going to)(?: \w+ly| no doubt| of course)? (?:${SAYS})\b`,
    String.raw`${other}['’]s (?:answer|view|reply|response|objection) (?:would|will) be\b`,
    String.raw`${other} (?:(?:really|actually|surely) (?:means|meant|thinks|believes)|must (?:mean|have meant)|is trying to say)\b`,
    String.raw`^What ${other} means is\b`,
    String.raw`${DENIAL}\b(?:[Ss]peak(?:ing)? for ${other}\b|[Oo]n behalf of ${other}\b|[Oo]n ${other}['’]s behalf)`,
    String.raw`^${other}:(?! [Yy]our?\b)`,
  ].some((pattern) => new RegExp(pattern, "u").test(sentence.replaceAll("*", "")));
}
