import type { LibraryView } from "../../kernel/library/view.ts";
import { wordSet } from "../../kernel/search/stop-words.ts";
import type { Wanted } from "../reading/stretch.ts";
import { citationsIn, mentionIn, PAPER, REPORTS, worksBy, worksCalled } from "./named-work.ts";

/** What she wants of one work or several. A name is as she typed it, and empty when she gave none. */
export interface ReadingRequest {
  names: string[];
  want: { parts: Wanted[] } | { point: string } | "summary" | "outline";
}

export const ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split(" ");
const ONE = String.raw`(?:${PAPER}|source\b|one\b|work\b|reference\b|citation\b)`;
const NTH = String.raw`(?:(?:the|that|your) )?(?:${ORDINALS.join("|")}|last|\d(?:st|nd|rd|th)) ${ONE}|(?:source|reference) \[?\d\d?\b\]?`;
const THIS = `(?:this|that|the same) ${ONE}`;
const THESE =
  "them|both(?: papers| of them)?|(?:these|those)(?: two)?(?: papers| studies| sources)?|the two(?: papers| studies| sources)?";
/** A name that leans on an earlier reply. */
export const POINTING = new RegExp(`^(?:${NTH}|${THIS}|(?:the|my) ${ONE}|it|its|this|that|${THESE})$`, "i");
export const SEVERAL = new RegExp(`^(?:${THESE})$`, "i");
const POINTING_WITHIN = new RegExp(String.raw`\b(?:${NTH}|${THIS})`, "gi");

const NUMBER = String.raw`(?:[A-Z]?\d{1,5}(?:\.\d+)*[a-z]?|[IVX]{1,5}|one|two|three|four|five|six)\b`;
const COUNTED = "one two three four five six".split(" ");
const NUMBERED = new RegExp(
  String.raw`(?<!water |periodic )(?<![\p{L}\d/.-])(?<extra>supplementary )?(?<kind>tables?|tab\.|figures?|figs?\.?|pages?|pp?\.|pg\.?|p(?= \d)|sections?|§) ?(?<numbers>${NUMBER}(?:(?: ?[-–] ?| to |,? and |, )(?!(?:19|20)\d\d)${NUMBER})*)(?! ?%| (?:m|cm|mm|metres|meters|times|years|days)\b)`,
  "giu",
);
const USUAL =
  "abstract|introduction|background|(?:materials and )?methods?|methodology|results|discussion|conclusions?|limitations|references|acknowledge?ments|related work|threats to validity|appendix";
const SECTIONS = [
  /\bsection (?:on |called |titled )?["“](?<title>[^"”]+)["”]/i,
  /\bsection (?:on|called|titled|about) (?<title>.+?)(?= (?:of|in|from) |$)/i,
  new RegExp(String.raw`\b(?<title>${USUAL})\b(?: section)?`, "i"),
  /\bthe ["“]?(?<title>(?:(?!the )[\p{L}-]+ ){0,4}?[\p{L}-]+)["”]? section\b/iu,
];
const OUTLINE =
  /\b(?:outline|table of contents|contents|(?:what|which|how many|list(?: of| all)?(?: the)?|the) (?:sections|tables|figures|headings)(?: and (?:tables|figures))?)\b/i;
const SUMMARY =
  /\b(?:summari[sz]e|summary|sum up|overview|gist|synopsis|tl;?dr|main (?:points?|ideas?))\b|(?<=^what(?:['’]s| is| was) .+) about$/i;
const MORE =
  /^(?:(?:say|tell me) (?:a bit )?(?:more )?|more |what )(?:about|on)\b|^(?:expand on|elaborate on|describe|explain|read|open)\b/i;
const COMPARING =
  /\b(?:compare[sd]?|comparison|contrast|differ(?:s|ent|ences?)?|(?:dis)?agree|similarities|versus|vs)\b\.?/gi;
const PARTING = /,? (?:and|with|to|against|from|versus|vs\.?) |[,;] /i;
/** Words of asking, which stand around a name and are no part of it. */
const ASKING =
  wordSet(`what whats s which how is are was were does do did has have there in on of from for at about
  show shows give get read open print display quote see say says tell explain describe me us i we d want need like let
  look to a an the and now then also too next again short brief briefly quick full whole text contain contains content
  contents caption written reported please between with summarise summarize summary go turn here instead up`);

export function readingRequest(view: LibraryView, message: string): ReadingRequest | null {
  return numberedPart(view, message) ?? wholeOrSection(view, message) ?? onAPoint(view, message);
}

function numberedPart(view: LibraryView, message: string): ReadingRequest | null {
  const matches = [...message.matchAll(NUMBERED)].filter(({ 0: all }) => !/^\p{L}+$/u.test(all));
  const [first, last] = [matches[0], matches.at(-1)];
  if (!first || !last) return null;
  const parts = matches.flatMap(({ groups: { extra, kind = "", numbers = "" } = {} }) => {
    const part = { t: "table", f: "figure", p: "page" }[kind.charAt(0).toLowerCase()] ?? "section";
    return numbers
      .replace(" to ", "-")
      .split(/,? and |, /)
      .map((number) => `${COUNTED.indexOf(number.toLowerCase()) + 1 || number}`)
      .map((number): Wanted => ({ [part]: extra && /^\d/.test(number) ? `S${number}` : number }));
  });
  const rest = message.replace(NUMBERED, " ");
  const after = message.slice(last.index + last[0].length);
  const owner = /^ (?:of|in|from) (.+)/i.exec(after)?.[1]?.replace(/ (?:say|show|tell|report)\b.*/, "");
  const cited = namesWithin(view, rest);
  const name = trimmed(rest);
  const want = { parts };
  if (name === "" || (cited.length === 0 && isName(view, name))) return { names: [name], want };
  if (cited.length > 0) return { names: cited, want };
  if (owner) return { names: [trimmed(owner)], want };
  const mention = mentionIn(view, rest);
  if (mention) return { names: [mention.words], want };
  // "What is the mean age in Table 2?" is about the work at hand.
  const isAsked = /^(?:what|which|how|who|is|are|does|do)\b.*\b(?:in|on|does) $/i.test(
    message.slice(0, first.index),
  );
  if (isAsked) return { names: [""], want };
  const isBeside = /^[,:]? ?$/.test(after) && (name.split(" ").length === 1 || fits(view, name));
  return isBeside ? { names: [name], want } : null;
}

function wholeOrSection(view: LibraryView, message: string): ReadingRequest | null {
  const sections = SECTIONS.map((form): [RegExp, ReadingRequest["want"]] => {
    const section = form.exec(message)?.groups?.title;
    return [form, /^abstract$/i.test(section ?? "") ? "summary" : { parts: [{ section }] }];
  });
  const forms: [RegExp, ReadingRequest["want"]][] = [
    [OUTLINE, "outline"],
    ...sections,
    [SUMMARY, "summary"],
    [MORE, "summary"],
  ];
  for (const [form, want] of forms) {
    const asked = form.exec(message)?.[0];
    if (asked === undefined) continue;
    const name = trimmed(message.replace(form, " "));
    // "What were the results?" and "the conclusions of the trials" are ordinary questions.
    const isPlain = form === SUMMARY || want === "outline" || /section|abstract/i.test(asked);
    if (typeof want === "object" && !isPlain && /^(?:what|which|how)\b(?!.* (?:in|does) the )/i.test(message))
      continue;
    if (name === "" && form !== MORE && (isPlain || /^(?:and|show|give|read|now)\b/i.test(message)))
      return { names: [""], want };
    const names = namesOnly(view, name);
    if (names) return { names, want };
    if (isPlain && name && (fits(view, name) || /^\p{Lu}\p{Ll}+$/u.test(name)))
      return { names: [name], want };
  }
  const names = namesOnly(view, trimmed(message.replace(COMPARING, " and ")));
  const isCited = names?.every((name) => citationsIn(view, name).length > 0 && fits(view, name));
  return names && (isCited || message.search(COMPARING) >= 0) ? { names, want: "summary" } : null;
}

/** A comparison on a point, or a question about a work that the librarian could not identify. */
function onAPoint(view: LibraryView, message: string): ReadingRequest | null {
  const isComparing = message.search(COMPARING) >= 0;
  const [, subjects = "", topic = ""] =
    /^(.+?) (?:say about|on|about|regarding|in terms of|with respect to) (.+)$/i.exec(message) ?? [];
  const listed = namesOnly(view, trimmed(subjects.replace(COMPARING, " and ")));
  if (listed && (listed.length > 1 || (isComparing && SEVERAL.test(listed[0] ?? ""))))
    return { names: listed, want: { point: topic } };
  const names = namesWithin(view, message);
  const [only = ""] = names;
  const isSubject = new RegExp(String.raw`\b(?:did|does|do) @ ${REPORTS}\b|according to @`, "i").test(
    message.replace(only, "@"),
  );
  const isAboutWorks =
    names.length > 1
      ? names.some((name) => POINTING.test(name) || fits(view, name))
      : POINTING.test(only)
        ? /^(?:what|which|how|who|why|when|where|is|are|was|were|do|does|did)\b/i.test(message)
        : isSubject && !fits(view, only);
  if (names.length === 0 || !isAboutWorks) return null;
  const rest = names.reduce((text, name) => text.replace(name, " "), message).replace(COMPARING, " ");
  return { names, want: trimmed(rest) ? { point: rest.replace(/ +/g, " ").trim() } : "summary" };
}

function namesWithin(view: LibraryView, text: string): string[] {
  return [...(text.match(POINTING_WITHIN) ?? []), ...citationsIn(view, text)];
}

/** The works of a list, if it has nothing else in it. */
function namesOnly(view: LibraryView, text: string): string[] | null {
  if (text === "") return null;
  const cited = citationsIn(view, text);
  const rest = cited.reduce((left, name) => left.replace(name, " "), text);
  if (trimmed(rest.replace(new RegExp(PAPER, "g"), "")) === "" && cited.length > 0) return cited;
  const names = text.split(PARTING).map(trimmed).filter(Boolean);
  if (isName(view, text) && (fits(view, text) || names.length === 1)) return [text];
  return names.length > 1 && names.every((name) => isName(view, name)) ? names : null;
}

/** Whether words are meant as a work's name. One or two words of a title are only a topic. */
function isName(view: LibraryView, name: string): boolean {
  return (
    POINTING.test(name) ||
    /^["“].+["”]$|^\S+ et al\.?$/.test(name) ||
    citationsIn(view, name)[0] === name ||
    (new RegExp(`^(?:(?!of |in |on )\\S+ ){1,5}${PAPER}$|^${PAPER} (?:by|on|about) `, "i").test(name) &&
      (fits(view, name) || /\b(?:paper|article|preprint)\b/i.test(name))) ||
    worksBy(view, bare(name)).length > 0 ||
    (name.split(" ").length > 2 &&
      worksCalled(view, name).some(({ title }) => title.toLowerCase().includes(name.toLowerCase())))
  );
}

function fits(view: LibraryView, name: string): boolean {
  return worksCalled(view, nameIn(view, name)).length > 0;
}

/** "The zinc trial" is the work with both words in its title, or else with "zinc". */
export function nameIn(view: LibraryView, name: string): string {
  return worksCalled(view, name).length > 0 ? name : bare(name);
}

function bare(name: string): string {
  return name.replace(new RegExp(`(?:['’]s)? ${PAPER}$|^${PAPER} (?:by|on|about) |['’]s$`, "i"), "");
}

/** Without the words of asking at either end. */
function trimmed(text: string): string {
  const words = text.split(" ").filter(Boolean);
  const isOwn = (word: string): boolean =>
    (word.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).some((one) => !ASKING.has(one));
  const [from, to] = [words.findIndex(isOwn), words.findLastIndex(isOwn) + 1];
  const [name, withArticle] = [from, from - 1].map((at) =>
    words
      .slice(Math.max(0, at), to)
      .join(" ")
      .replace(/[,:;]$/, ""),
  );
  return withArticle && POINTING.test(withArticle) ? withArticle : (name ?? "");
}
