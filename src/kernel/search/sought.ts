import { fold } from "./terms.ts";

/** What a query wants of a paper. A few words that ask nothing want `anything`. */
export type Sought = "findings" | "methods" | "aims" | "limitations" | "anything";

/** In a long message, the question itself usually comes last. */
const LONGEST = 600;
const QUESTION =
  /[?？]|^(?:what|which|who|how|why|when|where|whether|do|does|did|is|are|was|were|can|has|have|tell me|explain|describe|summari[sz]e)\b/;
/** "In the zinc trial, how …" */
const PREAMBLE = /^.*[.,:?] (?=(?:what|which|who|how|why|when|where) )/;
/** Where the opening of a query, which says what is asked, gives way to its subject. */
const SUBJECT = / (?:of|on|in|for|among|between|with|after|than|to|by|from|at|or|versus|vs) .*/;
const YES_OR_NO = /^(?:do|does|did|is|are|was|were|can|has|have) .*/;
/** What researchers do, with or without its ending. */
const DONE =
  "\\b(?:us|giv|administer|measur|assess|evaluat|recruit|enroll?|includ|exclud|select|collect|defin|analy[sz]|calculat|perform|conduct|allocat|assign|randomi[sz]|blind|mask|record|follow|treat|deliver|design|chos|choos|obtain|test|receiv|participat)(?:e|ed|en)?\\b|\\b(?:carried out|done|eligible|(?:take|took) (?:part|place))\\b";
const RESEARCHERS =
  "(?:they|(?:the|this|that) (?:\\S+ ){0,4}(?:authors|researchers|investigators|study|trial|paper))";
const OF_METHOD =
  /\b(?:method\w*|metodo\w*|design|protocol|procedures?|criteria|eligib\w+|randomi[sz]ation|allocation|blinding|recruitment|sample|sampling|setting|statistical|instruments?|dos(?:e|age|ing)|regimen|(?:primary|secondary|main) (?:outcomes?|end ?points?))\b|方法/;
const ASKS_WHAT_WAS_DONE = new RegExp(
  [
    `^(?:how|where|when|who) (?:was|were|took|could)\\b`,
    `^(?:how|where|when|what|which)(?: \\S+){0,3} (?:did|do|does) ${RESEARCHERS} (?!.*\\b(?:find|show|conclude|report|say|observe|see|reveal|suggest)\\b)`,
    `^(?:how (?:many|long|often|much)|who|(?:what|which)(?: (?!was |were |is |are )\\S+){1,4} (?:was|were|did|is|are)) .*(?:${DONE})`,
    `^(?:what|was|were) .*(?:${DONE})\\W*$`,
    `^(?:was|were) (?:the )?(?:\\S+ ){1,3}(?:blinded|masked|randomi[sz]ed)\\b`,
  ].join("|"),
);

/** The first that fits counts. Most look only at the `opening`, since further on "design" or "dose" may be a topic. */
const SIGNS: [Sought, of: "opening" | "whole", RegExp][] = [
  ["limitations", "opening", /\b(?:limitac?\w+|weakness\w*|shortcomings?|caveats?|threats)\b|局限/],
  ["limitations", "whole", /\b(?:limitations|weaknesses|caveats)\W*$/],
  [
    "aims",
    "opening",
    /\b(?:aim(?:s|ed)?|objectives?|objetivos?|purpose|goals?|hypothes\w+|rationale|motivat\w+|research questions?)\b|目的/,
  ],
  [
    "aims",
    "whole",
    new RegExp(`^why (?:was|were|did) ${RESEARCHERS}|${RESEARCHERS} (?:aim|set out|want|try|seek)\\w* to\\b`),
  ],
  [
    "anything",
    "opening",
    /\b(?:fund\w+|sponsor\w*|conflicts?|competing|regist\w+|defin(?:e|ition)|meant|known|background|mechanisms?|previous)\b/,
  ],
  ["findings", "opening", /\b(?:results?|findings?|conclu\w+|efficacy|impact|influence)\b/],
  ["methods", "opening", OF_METHOD],
  ["methods", "whole", ASKS_WHAT_WAS_DONE],
  // A reason or a definition may stand anywhere.
  ["anything", "whole", /^why\b|^what(?:'s| is| are) (?:\S+ ){0,2}\S+$|\b(?:stand for|mean)\W*$/],
];

/** A question that shows no other sign asks what was found. */
export function soughtBy(query: string): Sought {
  const whole = fold(query.slice(-LONGEST)).replace(/\s+/g, " ").trim().replace(PREAMBLE, "");
  if (!QUESTION.test(whole)) return "anything";
  const texts = { whole, opening: whole.replace(YES_OR_NO, "").replace(SUBJECT, "") };
  return SIGNS.find(([, of, form]) => form.test(texts[of]))?.[0] ?? "findings";
}
