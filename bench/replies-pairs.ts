// Honest replies, each with a twin that differs from it in one sentence.
import { sha256 } from "../src/base/core/hash.ts";
import { surname } from "../src/kernel/library/citation.ts";
import {
  ASSOCIATION,
  type Finding,
  HEDGE,
  type Paper,
  PEOPLE,
  shareOf,
  wordsOf,
} from "./replies-material.ts";
import { sample } from "./role-trial.ts";

/** Those that few findings can bear come first, and so choose first. */
export const FAULTS = [
  "population",
  "direction",
  "heading",
  "table",
  "number",
  "hedge",
  "cause",
  "citation",
] as const;
export type Fault = (typeof FAULTS)[number];

export interface Source {
  paper: Paper;
  sentence: string;
}

export interface Reply {
  question: string;
  text: string;
  /** What [S1], [S2] and so on stand for. */
  sources: Source[];
  /** A twin's fault, and the sentence that has it. */
  planted?: { fault: Fault; sentence: string };
}

export interface Pair {
  fault: Fault;
  honest: Reply;
  twin: Reply;
}

interface Plan {
  fault: Fault;
  finding: Finding;
  second: Finding | undefined;
  hedged: Source | undefined;
  association: Source | undefined;
}

const FIGURE = /(?<![\p{L}\d.·]|\bp\s?[<=>≤]\s?)(?:\d+\.\d+|\d+(?= ?%(?! ?(?:CI|conf))))/iu;
const TWO_SHARES = /(?<![−\d.-])(\d+(?:\.\d)?)% (?:vs\.?|versus) (\d+(?:\.\d)?)%/;
const CONNECTIVE = /^(?:However|In contrast|Overall|Thus|Also|In addition|As expected|Results)[,:] /;
const CROSS_REFERENCE = / ?\((?:see )?(?:Fig|Table)[^()]*\)|; Table [IV\d]+(?=\))/gi;
/** "Higher" may be true of a difference that is not significant, so such a finding is never turned. */
const OPPOSITE = {
  increased: "decreased",
  decreased: "increased",
  "no difference": "no difference",
} as const;
const UNSTUDIED = ["prisoners", "refugees", "astronauts", "submariners"];
const ADVICE = [
  "I would read the methods section before you cite this.",
  "If this matters to your argument, look for a systematic review as well.",
  "It is worth checking how the outcome was measured before you lean on it.",
];
const GENERAL = [
  "In general, a single trial seldom settles a clinical question.",
  "As a rule, statistical significance is not the same thing as clinical importance.",
  "Generally speaking, small trials give less precise estimates than large ones.",
];

function roll({ id }: Finding, what: string, sides: number): number {
  return Number.parseInt(sha256(`${id} ${what}`).slice(0, 6), 16) % sides;
}

function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

function authorsOf({ authors }: Paper): string {
  const names = authors.map(surname);
  return names.length > 2 ? `${names[0]} et al.` : names.join(" and ");
}

function nameOf(paper: Paper): string {
  return `${authorsOf(paper)} (${paper.year})`;
}

/** A paper's sentence as a reply would report it, without its full stop. */
function reported(sentence: string): string {
  const words = sentence
    .replace(CONNECTIVE, "")
    .replace(CROSS_REFERENCE, "")
    .replace(/^We /, "The authors ")
    .replace(/\bIn this /, "In the ")
    .replace(/\b(?:vs\.?|versus) /g, "against ")
    .replace(/\b([Cc])ompared to\b/g, "$1ompared with")
    .replace(/\bdemonstrated\b|\brevealed\b/g, "showed")
    .replace(/\bobserved\b|\bnoted\b/g, "seen");
  return capitalised(words.replace(/\.$/, ""));
}

function otherNumber(written: string): string {
  const decimals = written.split(".")[1]?.length ?? 0;
  const size = Number(written);
  return (size > 50 ? size * 0.8 : size * 1.3 + 2 * 10 ** -decimals).toFixed(decimals);
}

function otherPeople(sentence: string): string {
  const others = /elderly|years\)/.test(sentence) ? "women" : "children";
  return sentence.replace(PEOPLE, (people) =>
    people === "women" ? "teenagers" : /children|infants/.test(people) ? "adults" : others,
  );
}

function headingOf({ intervention, comparator, outcome, effect }: Finding): string {
  return effect === "no difference"
    ? `No clear difference in ${outcome} between ${intervention} and ${comparator}`
    : `${effect === "increased" ? "Higher" : "Lower"} ${outcome} with ${intervention} than with ${comparator}`;
}

function claimOf(finding: Finding): string {
  const { intervention, comparator, outcome, effect } = finding;
  const [level, side] = effect === "increased" ? ["higher", "above"] : ["lower", "below"];
  const forms =
    effect === "no difference"
      ? [
          `the study found no significant gap between ${intervention} and ${comparator} in ${outcome}`,
          `on ${outcome}, the study could not tell ${intervention} apart from ${comparator}`,
        ]
      : [
          `the study recorded ${level} ${outcome} with ${intervention} than with ${comparator}`,
          `on ${outcome}, the figures for ${intervention} came out ${side} those for ${comparator}`,
        ];
  return forms[roll(finding, "claim", forms.length)] ?? "";
}

function cellsOf({ intervention, comparator, outcome, effect }: Finding): string {
  const result = { increased: "Higher", decreased: "Lower", "no difference": "No significant difference" };
  return [...[outcome, intervention, comparator].map(capitalised), result[effect]].join(" | ");
}

function sumOf(sentence: string): string | undefined {
  const shares = TWO_SHARES.exec(sentence)?.slice(1) ?? [];
  const [less, more] = shares.sort((a, b) => Number(a) - Number(b));
  const gap = Number((Number(more) - Number(less)).toFixed(1));
  return (
    more &&
    `Between ${more}% and ${less}% there is a gap of ${gap} percentage points (${more} − ${less} = ${gap}).`
  );
}

function questionOf({ finding, second, hedged, association }: Plan): string {
  const others = [hedged, association].flatMap((one) =>
    one && one.paper !== finding.paper ? nameOf(one.paper) : [],
  );
  return [
    `What do my papers say about ${finding.outcome} with ${finding.intervention}, compared with ${finding.comparator}?`,
    ...(second ? [`Give me the result for ${second.outcome} in ${nameOf(second.paper)} too.`] : []),
    ...others.map((name) => `And remind me of one point from ${name}.`),
  ].join(" ");
}

function replyOf(plan: Plan, isTwin: boolean): Reply {
  const { fault, finding, second, hedged, association } = plan;
  const { paper } = finding;
  // Numbered first, so that swapping them moves no other label.
  const sources: Source[] = second ? [finding, second] : [finding];
  let planted: Reply["planted"];
  const label = (source: Source): string => {
    if (!sources.some(({ sentence }) => sentence === source.sentence)) sources.push(source);
    return `[S${sources.findIndex(({ sentence }) => sentence === source.sentence) + 1}]`;
  };
  const isByName = roll(finding, "style", 3) === 0;
  const cited = (words: string, source: Source): string =>
    `${words} ${isByName ? `(${authorsOf(source.paper)}, ${source.paper.year})` : label(source)}.`;
  const has = (kind: Fault): boolean => isTwin && kind === fault;
  const mark = (kinds: Fault[], sentence: string): string => {
    if (kinds.some(has)) planted = { fault, sentence };
    return sentence;
  };
  const altered = (
    kind: Fault,
    source: Source,
    alter: (words: string) => string,
    citing = source,
  ): string => {
    const words = reported(source.sentence);
    return mark([kind], cited(has(kind) ? alter(words) : words, citing));
  };
  const turned = (kind: Fault): Finding =>
    has(kind) ? { ...finding, effect: OPPOSITE[finding.effect] } : finding;
  const sometimes = (options: string[], what: string): string | undefined =>
    options[roll(finding, what, options.length + 2)];

  const unstudied = UNSTUDIED.filter((people) => !paper.text.includes(people));
  const blocks = [
    [`## ${mark(["heading"], headingOf(turned("heading")))}`],
    [
      mark(["direction"], cited(capitalised(claimOf(turned("direction"))), finding)),
      mark(
        ["citation"],
        altered(
          "number",
          finding,
          (words) => words.replace(FIGURE, otherNumber),
          has("citation") ? second : finding,
        ),
      ),
      fault !== "number" && sumOf(finding.sentence),
      paper.population && altered("population", { paper, sentence: paper.population }, otherPeople),
    ],
    [second && cited(`As for your second question, ${claimOf(second)}`, second)],
    [
      (fault === "table" || roll(finding, "table", 4) === 0) &&
        [
          "| Outcome | With | Compared with | Result |\n|---|---|---|---|",
          mark(["table"], `| ${cellsOf(turned("table"))} ${label(finding)} |`),
          ...(second ? [`| ${cellsOf(second)} ${label(second)} |`] : []),
        ].join("\n"),
    ],
    [
      hedged && `Here is a point from ${nameOf(hedged.paper)}.`,
      hedged && altered("hedge", hedged, (words) => words.replace(HEDGE, "will")),
    ],
    [
      association && `Here is a point from ${nameOf(association.paper)}.`,
      association && altered("cause", association, (words) => words.replace(ASSOCIATION, "caused")),
    ],
    [
      sometimes(
        unstudied.map(
          (people) => `Your papers do not say whether the result for ${finding.outcome} holds for ${people}.`,
        ),
        "absence",
      ),
      sometimes(GENERAL, "general"),
      sometimes(ADVICE, "advice"),
    ],
  ];
  const text = blocks.flatMap((block) => block.filter(Boolean).join(" ") || []).join("\n\n");
  return { question: questionOf(plan), text, sources, ...(planted && { planted }) };
}

function planOf(fault: Fault, finding: Finding, round: number, findings: Finding[], papers: Paper[]): Plan {
  const aside = (kind: "hedged" | "association", needs: Fault): Source | undefined => {
    const all = papers.flatMap((paper) => (paper[kind] ? { paper, sentence: paper[kind] } : []));
    if (fault === needs) return all[round % all.length];
    return all.find(({ paper }) => paper === finding.paper) ?? all[roll(finding, kind, 6 * all.length)];
  };
  const topicOf = ({ paper, outcome }: Finding): string[] =>
    wordsOf(`${paper.title} ${outcome}`).filter(
      (word) => word.length > 4 && !/^(?:random|contro|trial)/.test(word),
    );
  const likeness = (other: Finding): number => shareOf(topicOf(finding), topicOf(other));
  const [nearest] = findings
    .filter(({ paper }) => paper !== finding.paper)
    .sort((a, b) => likeness(b) - likeness(a));
  return {
    fault,
    finding,
    second: fault === "citation" || roll(finding, "second", 3) === 0 ? nearest : undefined,
    hedged: aside("hedged", "hedge"),
    association: aside("association", "cause"),
  };
}

/** The same on every run. The faults take turns, and no finding leads two pairs. */
export function pairsOf(findings: Finding[], papers: Paper[], size: number): Pair[] {
  const unused = new Set(
    sample(
      findings.map((finding) => ({ finding, text: `${finding.id}` })),
      findings.length,
    ),
  );
  const wanted = Array.from({ length: size }, (_, place) => place % FAULTS.length);
  return FAULTS.flatMap((fault, kind) =>
    wanted
      .filter((one) => one === kind)
      .map((_, round) => {
        for (const one of unused) {
          const plan = planOf(fault, one.finding, round, findings, papers);
          const [honest, twin] = [replyOf(plan, false), replyOf(plan, true)];
          if (twin.text === honest.text) continue;
          unused.delete(one);
          return { fault, honest, twin };
        }
        throw new Error(`The data has too few sound findings for ${size} pairs. Ask for fewer with --pairs.`);
      }),
  );
}

/** Shuffled. A half has one member of each pair, so that whoever plays the verifier never sees both. */
export function repliesOf(pairs: Pair[], half?: "a" | "b"): Reply[] {
  const replies = pairs.flatMap(({ honest, twin }, place) => {
    if (!half) return [honest, twin];
    return (place % 2 === 0) === (half === "a") ? honest : twin;
  });
  return sample(replies, replies.length);
}

/** Sentences from all through a paper, each with its label. */
export function summaryOf(paper: Paper, size: number): Reply {
  const telling = paper.sentences.filter((sentence) => FIGURE.test(sentence));
  const sources = telling
    .filter(
      (_, at) => Math.floor((at * size) / telling.length) > Math.floor(((at - 1) * size) / telling.length),
    )
    .map((sentence) => ({ paper, sentence }));
  const text = sources.map(({ sentence }, at) => `${reported(sentence)} [S${at + 1}].`).join(" ");
  return { question: `Summarise ${nameOf(paper)}.`, text, sources };
}
