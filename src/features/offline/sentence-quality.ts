import { readsAsReferences } from "../../kernel/search/bibliography.ts";
import { STOP_WORDS } from "../../kernel/search/stop-words.ts";
import type { Wanted } from "./question.ts";

const APPARATUS =
  /\S@\S|©|^(?:key ?words|index terms|ccs concepts|acm reference|received|accepted|published|correspond(?:ence|ing)|copyright|citation|(?:how to )?cite this|doi|isbn|issn|https?:)\b|\b(?:all rights reserved|creative commons|downloaded from|permission to make|conceived and designed|competing interests|(?:work|study|research) (?:was|is) (?:\w+ )?(?:funded|supported) by)\b|(?:\. ?){5}|^\[\d{1,3}\] \p{Lu}/iu;
const FRONT_MATTER =
  /^(?:how to cite|como citar|cómo citar|to cite this|palavras-chave|palabras clave|mots[- ]clés|schlüsselwörter|schlagwörter|关键词|(?:abstract|resumo) [-–] \(|subjects \p{Lu}\p{Ll}+ \p{Lu}|(?:academic )?editors?:|funding:|data availability|fonte:|source:)|\b(?:is (?:currently )?an? (?:\w+ ){0,3}(?:professor|student|candidate|researcher|lecturer) (?:at|in|of|with)|received (?:his|her|funding) |grant (?:agreement|no\b)|(?:his|her) research interests|we (?:would like to )?thank|open[- ]access article|terms (?:&|and) conditions)|\p{Ll}{4} → \p{Lu}\p{Ll}{3}/iu;
const CAPTION =
  /^(?:fig(?:ure|ura|\.)?|tab(?:le|ela|la|elle|leau)|abbildung|quadro|gráfico|[图表]) ?[\dIVX]+(?:\.\d+)?(?:[.:]| [-–—|]| \p{Lu})/iu;
const AFFILIATION = /\b(?:Department|Institute|Universi\w+|Faculty|Laboratory|School of)\b/;
const SIGNPOST =
  /\b(?:(?:in|see) (?:the (?:next|following) )?(?:section|chapter|sect\.)|(?:section|chapter) [\dIVX.]+ (?:\w+s)\b|(?:is|are) (?:\w+ )?(?:shown|listed|presented|summari[sz]ed|given|described) in (?:table|fig)|organi[sz]ed as follows)|^(?:fig(?:ure|ura|\.)|tab(?:le|ela|la)) ?[\dIVX]+/i;
/** What the authors set out to do, which is seldom what a reader is asking for. */
const INTENTION =
  /\b(?:(?:purpose|aim|goal|objective) of (?:this|the|our)|our (?:goal|aim)|we (?:now|next|first|will|need|aim|want)|(?:aim(?:s|ed)?|sought) to)\b|^to (?:analy[sz]e|assess|determine|evaluate|investigate)\b|^(?:background|objectives?|aims?|purpose|objetivos?)[:.]|\b(?:objetivo|objetivou)\b/i;
const REFERS_BACK =
  /^(?:it(?! (?:is|was|has been) (?:\w+ ){1,2}(?:that|to)\b)|its|they|their|he|she|th(?:is|ese)(?! (?:paper|study|article|work|book|note))|that|those|such|both|thus|hence|therefore|so|instead|the (?:latter|former|other|same)|as a result|for (?:example|instance)|in other words)\b|^(?:这|它|因此)/i;

/** Numbers that name something: "[3]", "Table 2", "Run 1". */
const LABEL = /\[[\d,– -]+\]|(?<=[^.] |\()\p{Lu}\p{Ll}+\.? \d[\d.]*|^(?:Fig\S*|Table|Experiments?) \d+/gu;
const FIGURE =
  /(?<![\p{L}\d[.-])(?!(?:19|20)\d\d\b)\d[\d,.]{0,12}(?:[ -]?[%\p{L}±)]|\.$)|(?<!the |of )\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|twenty|half|third|quarter|twice|hundred|thousand|million)\b(?!-li)/iu;
const FINDING =
  /\b(?:found|(?:find|show|reveal|conclude|indicate|suggest|demonstrate)(?:s|e?d)? that|showed|we have shown|revealed|(?:our|the|these) (?:results|findings)(?! (?:are|were) (?:compared|obtained|presented|discussed))|we observed|verificou-se|observou-se|encontrou|evidenciou-se|significantly|(?:no|statistically) significant|no (?:clear )?evidence)\b|^(?:results?|conclusions?|resultados|conclusão|conclusões|ergebnisse|interpretation|findings|overall|in (?:summary|conclusion))[:.,]|发现|表明/i;
const SIGNS: Record<Wanted, RegExp> = {
  quantity: FIGURE,
  aim: INTENTION,
  list: /\b(?:includ(?:e[sd]?|ing)|such as|namely|(?:main|major|top|most \w+) (?:\w+ ){1,3}(?:is|are|was|were))\b|\w\w: \p{Ll}|(?:, [^,]{3,40}){2},? (?:and|or|e|und) /iu,
  date: /\b(?:1[5-9]|20)\d\d\b|\b(?:hours?|days?|weeks?|months?|years?) (?:before|after|ago)\b/,
  definition: /\b(?:defined as|refers? to|is called|known as|stands for)\b/i,
  reason:
    /\b(?:because|due to|owing to|since|by \w+ing|caused by|leads? to|reasons?|mechanism|so that|therefore|as a result|explain\w*)\b|因为|通过/i,
  method: /\b(?:we (?:\w+ed|use|chose)|(?:was|were) \w+ed|using|by means of)\b/i,
  finding: FINDING,
  overview:
    /\b(?:th(?:is|e present) (?:paper|study|article|work|book)|is presented|we (?:present|propose|show|describe|report|found|introduce|conducted|identified))\b|\bour (?:results|findings|study)\b/i,
};

/** Whether a sentence is about the paper and not its subject: its licence, funding, keywords or authors. */
export function isApparatus(text: string): boolean {
  return APPARATUS.test(text) || FRONT_MATTER.test(text);
}

/** From 0 to 1, how fit a sentence is to be shown by itself. Headings, references and table debris get 0. */
export function fitness(text: string): number {
  const words = text.split(" ");
  const han = text.match(/[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]/gu)?.length ?? 0;
  const length = han > 4 ? han / 1.5 : words.length;
  const ended = /[.!。！]["'”’)」]*(?: ?\[[\d,– -]+\]|\d{1,2}|[⁰¹²³⁴-⁹][⁰¹²³⁴-⁹⁻,]*)?$/.test(text);
  const share = (pattern: RegExp): number => words.filter((word) => pattern.test(word)).length / words.length;
  const grammar = words.filter((word) => STOP_WORDS.has(word.toLowerCase())).length;

  if (length < 3 || /[?？]$/.test(text) || isApparatus(text) || readsAsReferences(text)) return 0;
  if (han <= 4) {
    const isTitleCase = length > 5 && share(/^[([]?\p{Lu}/u) > 0.6 && share(/^\p{Ll}{4,}/u) < 0.15;
    if (isTitleCase || share(/\p{L}{2}/u) < 0.5) return 0;
    if (AFFILIATION.test(text) && share(/^\p{Ll}{3}/u) < 0.3) return 0;
    if (!ended && (length < 7 || grammar === 0)) return 0;
  }
  const flaws: [boolean, number][] = [
    [!ended, 0.55],
    [/^\p{Ll}+\b(?![\p{Lu}-])|^[,;)]/u.test(text), 0.55],
    [length < 8, 0.75],
    [length > 60, 0.75],
    [han <= 4 && share(/\p{L}{2}/u) < (ended ? 0.55 : 0.7), 0.75],
    [text.includes(" | "), 0.6],
    [SIGNPOST.test(text), 0.6],
    [CAPTION.test(text), 0.5],
    // A run of quoted or separated terms is a list of keywords.
    [(text.match(/[,;] ?["“‘']|\b(?:AND|OR)\b/g)?.length ?? 0) > 3, 0.5],
    [INTENTION.test(text), 0.7],
  ];
  return flaws.reduce((fit, [present, factor]) => (present ? fit * factor : fit), 1);
}

/** Whether a sentence opens with a word that points to the sentence before it. */
export function refersBack(text: string): boolean {
  return REFERS_BACK.test(text);
}

/** Whether a sentence reports a measured value, and does not merely contain a number. */
export function measures(text: string): boolean {
  return /\d ?[%±]|= ?\d|\d ?(?:mg|kg|[kcm]m|[μµn]m|ms|ml|[kMG]?Hz|[kMGT]?eV|°C|K|hours|minutes|days|years)\b/.test(
    text,
  );
}

/** Whether a sentence is worded like the sort of answer that is wanted. Citations are not figures. */
export function offers(text: string, wanted: Wanted): boolean {
  return SIGNS[wanted].test(text.replace(LABEL, ""));
}
