import { flattened } from "../core/words.ts";
import type { CslName } from "./csl.ts";

/** Names as people write them, read into their parts. */

const INSTITUTION =
  /(?<![\p{L}-])(?:academy|academies|administration|agency|alliance|association|authority|bureau|centers|centres|cent(?:er|re)(?= (?:for|of|on|de)\b|$)|coalition|collaborat(?:ion|ive|ors)|college|commission|committee|company|consortium|corporation|council|department|directorate|federation|foundation|gmbh|government|group|hospital|inc|initiative|institut[eo]?s?|institution|investigators|laborator(?:y|ies)|library|llc|ltd|minist(?:ry|ère|erio|erium)|museum|nations|network|observatory|office|organi[sz]ation|panel|parliament|partnership|program(?:me)?|project|secretariat|services|society|société|survey|task force|team|union|universi\p{L}+|world bank|(?:national|federal|central|european|international) \p{L}+|\p{L}+(?:gesellschaft|institut|samt)|(?<=\p{L} )(?:for|of the)(?= \p{L}))(?![\p{L}-])|(?:大学|大學|研究所|研究院|委员会|委員会|学会|协会|協会|中心|组织|대학교|연구원)$/iu;
/** Words that go on an institution's name after "and" or a comma, and that are nobody's name. */
const SUBJECT =
  /^(?:the|of|for|on|and|&|u\.?s\.?|affairs|aeronautics|agriculture|arts|atmospheric|blood|budget|business|care|climate|clinical|commerce|control|crime|cultur(?:e|al)|development|diseases?|drugs?|economic|education(?:al)?|electronics?|energy|engineer(?:s|ing)|environment(?:al)?|evaluation|excellence|exchange|families|fisheries|food|forestry|health(?:care)?|human|humanities|industr(?:y|ial)|infectious|innovation|kidney|labou?r|lung|management|media|medic(?:ine|ines|al)|mental|oceanic|pensions|policy|prevention|products|protection|public|quality|research|resources|rural|safety|sciences?|scientific|securit(?:y|ies)|skills|social|space|sport|standards|statistics|strategy|technolog(?:y|ies)|trade|training|transport|urban|welfare|wildlife|inc\.?|ltd\.?|llc)$/i;
const SUFFIX = /^(?:[JS]n?r\.?|II|III|IV|2nd|3rd|4th)$/;
const PARTICLE =
  /^(?:van|von|vom|zu[mr]?|de[lnrs]?|della|degli|d[aiou]|d[ao]s|l[ae]|los|las|te[nr]?|op|af|bin|ibn|al|el|['’]t)$/;
const CAPITAL_PARTICLE = /^(?:Van|Von|De[lnr]?|Della|D[aiu]|Dos|L[ae]|St\.)$/;
const INITIALS = /^(?:\p{Lu}-?){1,3}$|^(?:\p{Lu}\.[ -]?)+\p{Lu}?$/u;
const CJK = /^[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Hang}ー ]+$/u;
const OTHERS = /,? (?:et al\.?|and others)$/;

/** One name. Braces around it, as in BibTeX, keep it whole. */
export function nameOf(author: string): CslName {
  const written = flattened(author);
  const braced = /^\{([^{}]+)\}$/.exec(written)?.[1];
  if (braced || isInstitution(written) || / (?:and|&) /.test(written)) return { literal: braced ?? written };
  const parts = written.split(",").flatMap((part) => part.trim() || []);
  const apart = parts.slice(1).find((part) => SUFFIX.test(part));
  const [first = "", second, third] = parts.filter((part) => part !== apart);
  if (third) return { literal: written };
  const words = (second ?? first).split(" ");
  const suffix = apart ?? (words.length > (second ? 1 : 2) && SUFFIX.test(words.at(-1) ?? "") && words.pop());
  const name = second ? { family: first, given: words.join(" ") } : personIn(words);
  return name ? { ...name, ...(suffix && { suffix }) } : { literal: written };
}

/** Null for a name of one word. */
function personIn(words: string[]): CslName | null {
  if (words.length < 2) return null;
  const split = (at: number): [string, string] => [words.slice(0, at).join(" "), words.slice(at).join(" ")];
  if (CJK.test(words.join(""))) return { family: split(1)[0], given: split(1)[1] };
  const initials = words.findLastIndex((word) => !INITIALS.test(word)) + 1;
  // "Smith JA" ends in initials. "J. LI" and "WEI LI" end in a surname in capitals.
  if (initials > 0 && initials < words.length && /\p{Ll}/u.test(split(initials)[0])) {
    const [family, given] = split(initials);
    return {
      family,
      given: given
        .replace(/(\p{Lu})\.? ?/gu, "$1. ")
        .replaceAll(" -", "-")
        .trim(),
    };
  }
  const particle = words.findIndex(
    (word, at) => at < words.length - 1 && (PARTICLE.test(word) || (at > 0 && CAPITAL_PARTICLE.test(word))),
  );
  const [given, family] = split(particle < 0 ? words.length - 1 : particle);
  return { family, ...(given && { given }) };
}

/** The names in a list, each as it is written there. */
export function splitNames(list: string): string[] {
  return flattened(list)
    .replace(OTHERS, "")
    .split(/[;；、，]/)
    .flatMap((run) => {
      const pieces = run.trim().split(/(,? (?:and|&) |, ?)(?![^{]*\})/);
      const names: string[] = [];
      let isPaired = false;
      for (let at = 0; at < pieces.length; at += 2) {
        const [joint = "", piece = "", last = ""] = [pieces[at - 1], pieces[at], names.at(-1)];
        const isComma = joint.trim() === ",";
        const isGiven: boolean = isComma && !isPaired && isGivenNameOf(last, piece);
        const goesOn: boolean = isGiven || (isComma && SUFFIX.test(piece)) || continues(last, piece);
        if (last && goesOn) names[names.length - 1] = last + joint + piece;
        else names.push(piece);
        isPaired = goesOn && (isPaired || (isGiven && !SUFFIX.test(piece)));
      }
      return names;
    })
    .flatMap((name) => name.trim() || []);
}

/** "Lovelace, Ada" is one person. "Ada Lovelace, Mary Somerville" and "Smith JA, Okoro LB" are two. */
function isGivenNameOf(before: string, after: string): boolean {
  if ([before, after].some((one) => isInstitution(one) || one.startsWith("{"))) return false;
  if (CJK.test(before)) return before.length + after.length <= 4;
  if (INITIALS.test(after)) return true;
  const bare = before.split(/,? /).filter((word) => !PARTICLE.test(word.toLowerCase()) && !SUFFIX.test(word));
  if (bare.length <= 1) return true;
  return !bare.some((word) => INITIALS.test(word)) && !/\S \p{L}{2}/u.test(after);
}

/** Whether two pieces of a list are parts of one institution's name. */
function continues(before: string, after: string): boolean {
  const isSubject = (text: string): boolean => text.split(/,? /).every((word) => SUBJECT.test(word));
  if (isInstitution(before)) return isSubject(after) || (/^(?:national )/i.test(before) && isTail(after));
  return isSubject(before) && (isInstitution(after) || isSubject(after));
}

function isTail(text: string): boolean {
  return (
    SUBJECT.test(text.split(" ")[0] ?? "") && !/ (?:of|for) /.test(text) && !/^(?:the|u\.?s)/i.test(text)
  );
}

function isInstitution(text: string): boolean {
  return INSTITUTION.test(text);
}

/** Older releases cut an institution in two at "and", and left some lists of people uncut. */
export function namesOf(authors: string[]): CslName[] {
  const whole: string[] = [];
  for (const author of authors) {
    const last = whole.at(-1);
    if (last && continues(last, author))
      whole[whole.length - 1] = `${last.replace(" and ", ", ")} and ${author}`;
    else whole.push(author);
  }
  return whole.flatMap((author) => (isInstitution(author) ? author : splitNames(author))).map(nameOf);
}

/** What a name is cited and sorted by. */
export function familyOf(name: CslName): string {
  return name.literal ?? (spaced(name["non-dropping-particle"], name.family) || (name.given ?? ""));
}

/** "Ann van Loam", or "García Márquez, Gabriel" where that order would hide the surname. */
export function writtenName(name: CslName): string {
  const family = familyOf(name);
  if (name.literal || !name.family) return family;
  const given = spaced(name.given, name["dropping-particle"]);
  if (CJK.test(family + given)) return spaced(family, given);
  const natural = spaced(given, family, name.suffix);
  if (!given || familyOf(nameOf(natural)).endsWith(family)) return natural;
  return [family, given, name.suffix].filter(Boolean).join(", ");
}

function spaced(...parts: (string | undefined)[]): string {
  return parts.reduce<string>(
    (text, part = "") => (!text || !part || /\p{Ll}['’-]$/u.test(text) ? text + part : `${text} ${part}`),
    "",
  );
}
