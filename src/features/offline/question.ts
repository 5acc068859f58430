import { plainText } from "../../base/core/plain-text.ts";
import { type Sought, soughtBy } from "../../kernel/search/sought.ts";
import { indexForm, termsOf } from "../../kernel/search/terms.ts";

export type Wanted =
  "quantity" | "date" | "definition" | "reason" | "method" | "aim" | "finding" | "overview" | "list";

/** What a question is about, and what sort of answer it asks for. */
export interface Question {
  text: string;
  sought: Sought;
  /** Each term, with how much it says about the topic: 1, or less for a word that any text might use. */
  terms: Map<string, number>;
  /** Terms that stand next to each other, as "a b". */
  pairs: string[];
  wanted: Set<Wanted>;
  /** Whether the value of a named quantity is wanted, such as a mass. */
  measure: boolean;
  /** Words for the things that a list is wanted of, such as "complications" and "risks". */
  listed: string[];
}

const LONGEST_QUESTION = 2000;
/** The weight of a term that any text might use. A term that names the topic weighs 1. */
export const COMMON_WEIGHT = 0.3;

const stems = (words: string): ReadonlySet<string> => new Set(indexForm(words).split(" "));

/** Words about the asking, the asker or the paper, which an answer has no reason to repeat. */
const IGNORED =
  stems(`hello hi hey thanks thank ok okay yes yeah sure bye goodbye cheers sorry great nice cool awesome lol
  helpful wow really actually exactly roughly briefly anyway today tonight tomorrow let got know think tell say said
  paper article author colleagues main key summary summarize overview finding conclude conclusion mean meant definition define affect
  takeaway contribution danke obrigado obrigada gracias merci 你好 谢谢`);
const COMMON =
  stems(`good bad best better new old big small large long short high low well like get go going make made
  take took give come bring brought see look want need use used work help try keep put find found show happen thing way lot kind type
  time day morning evening night week year people person part case point example reason number amount result study
  research effect influence impact role cause change differ difference compare relation relationship
  important common typical usual possible often far stay last stop start safe mention report describe discuss propose suggest
  identify recommend method remain include involve exist evidence problem question answer sense idea first next right one two
  影响 作用 研究 结果`);

const MEASURES =
  "percent\\w*|proportion|fraction|share|rate|dose|size|number|value|mass|range|prevalence|incidence|half-life|frequency|temperature|length|width|height|depth|weight|speed|velocity|duration|age|cost|accuracy|precision|sensitivity|uncertainty|concentration|density|stiffness|resolution|ratio|mortality|yield|efficiency|energy|radius|diameter|volume|distance|lifetime";
const MEASURE = new RegExp(
  `\\bwhat (?:(?:is|was|are|were) (?!an? )(?=the |\\S+'s )(?:(?!of |on |in |for |between )\\S+ ){1,5}|(?:\\w+ )?)(${MEASURES})(?= (?:of|in|for|at|among|was|is|did|does|do)\\b|\\W*$)|\\b(?:qual|cuál|quel|quelle) (?:\\S+ ){0,3}(prevalência|prevalencia|prévalence|incidência|incidencia|taxa|tasa|taux|valor|valeur|número|proporção)`,
);

/** Words that papers use for one another when they list things. */
const KINDS = [
  "complications risks harms hazards dangers",
  "challenges problems difficulties obstacles barriers issues pitfalls",
  "benefits advantages strengths",
  "limitations weaknesses drawbacks disadvantages shortcomings threats",
  "factors predictors determinants fatores",
  "symptoms signs",
  "recommendations practices guidelines",
].map((words) => words.split(" "));
const LIST = /^(?:what|which|quais|welche)(?: (?:are|were|são|sind))?(?: the| os| as| die)?((?: \S+){1,3})/;

const WANTED: [Wanted, RegExp][] = [
  [
    "quantity",
    /\bhow (?:much|many|long|often|common|frequent|large|big|high|far|fast|old|late|early|strong)\b|\bwie (?:viele?|groß|hoch|lange|oft)|\b(?:quant|cuánt)[oa]s?\b|\bcombien\b|多少|多久/,
  ],
  ["date", /^when\b|\b(?:what|which) (?:year|date)\b|什么时候/],
  [
    "definition",
    /\bwhat(?:'s| is| are) (?:an? |the )?[\p{L}\d-]+(?: (?!of |like\b)[\p{L}\d-]+){0,2} ?[?.]?$|\bdefin(?:e|ed|ition)\b|\bmeant by\b|\bwhat does .{1,40} (?:mean|stand for)\b|^(?:was (?:ist|sind)|o que (?:é|são)|¿?qué (?:es|son)|qu'est-ce qu\S+)(?: \S+){1,4}$|是什么|什么是/u,
  ],
  ["reason", /\bwhy\b|\bhow (?:does|do|can)\b(?!.*\baffect)|\bmechanism|\bwhat causes\b|\breasons?\b|为什么/],
  ["finding", /\b(?:find|found|findings?|conclu(?:de|ded|sions?)|results?|show|report)\b|发现/],
  ["overview", /\bsummar|\babout\W*$|\boverview\b|\btell me about\b|\bcontributions?\b/],
];

/** Remarks about oneself, and questions about the listener. */
const SMALL_TALK =
  /^(?:i|i'm|i am|i've|my)\b(?!.*(?:\?|\b(?:about|on|whether|how|why|what|know|understand|looking for|interested)\b))|\b(?:did|are|were|have) you (?!(?:find|found|got|any|seen|read|aware|able|sure|say|mean)\b)|\bdo you (?:like|love|enjoy|want|feel)\b/;

export function readQuestion(question: string): Question {
  // In a long message, the question itself usually comes last.
  const text = plainText(question.slice(-LONGEST_QUESTION));
  const lower = text.toLowerCase().replaceAll("’", "'");
  const terms = new Map(
    termsOf(SMALL_TALK.test(lower) ? "" : text)
      .filter((term) => !IGNORED.has(term))
      .map((term) => [term, COMMON.has(term) || /^\P{sc=Han}$/u.test(term) ? COMMON_WEIGHT : 1]),
  );
  const words = indexForm(text).split(" ");
  const pairs = words.flatMap((word, i) =>
    terms.has(word) && terms.has(words[i + 1] ?? "") ? [`${word} ${words[i + 1]}`] : [],
  );

  const wanted = new Set(WANTED.filter(([, form]) => form.test(lower)).map(([sort]) => sort));
  const measure = MEASURE.test(lower);
  if (measure) wanted.add("quantity").delete("definition");
  const opening = (LIST.exec(lower)?.[1] ?? "").split(/\W+/);
  const listed = KINDS.find((kind) => kind.some((word) => opening.includes(word))) ?? [];
  if (listed.length > 0) wanted.add("list").delete("definition");
  const sought = soughtBy(text);
  if (sought === "methods") wanted.add("method");
  if (sought === "aims") wanted.add("aim");
  return { text, sought, terms, pairs, wanted, listed, measure };
}
