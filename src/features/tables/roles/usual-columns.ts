/** A paper seldom answers the usual columns in their own words: it gives its sample size as "48 men were randomised". */

const NUMBER = String.raw`(?:(?<![\p{L}\d.])\d[\d,.]*|\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred))`;
const PEOPLE =
  "participants|patients|subjects|volunteers|adults|children|infants|men|women|males|females|people|persons|individuals|students|respondents|residents|physicians|mice|rats|animals";
const ENROLLED =
  /\b(?:randomi[sz]ed|randomly|enrolled|recruited|participated|took part|included|assigned|allocated)\b/i;
const GIVEN = /\b(?:receiv|administer|given|assigned|randomi[sz]|supplement|treated|inject|took)/i;
const form = (source: string): RegExp => new RegExp(source, "iu");
const COUNTED = form(
  String.raw`${NUMBER} (?:(?!of |in |years|months|weeks|days)[\p{L}-]+ ){0,3}(?:${PEOPLE})\b|\bn ?= ?\d`,
);

/** The whole of a column's name; then the sign that an answer must have, and those that speak for it. */
const COLUMNS: [string, ...RegExp[]][] = [
  [
    `n|sample(?: size)?|(?:(?:number|no) of |how many )?(?:${PEOPLE})|population`,
    COUNTED,
    ENROLLED,
    /\btotal of\b|\b(?:were|we) (?:enrolled|recruited|random)/i,
  ],
  [
    "doses?|dosage|dosing",
    form(String.raw`\d ?(?:[mµμ]?g|mcg|I?U|units|Gy)\b(?! ?/ ?[mdµμ]?l\b)`),
    GIVEN,
    /\b(?:doses?|dosage|daily|twice|per day|placebo)\b/i,
  ],
  [
    "(?:(?:main|primary) )?(?:outcomes?|end ?points?)(?: measures?)?",
    /\b(?:main|primary|principal) (?:\w+ )?(?:outcome|end[ -]?point)/i,
    /\b(?:outcome|end[ -]?point|measure)s? (?:was|were|is)\b/i,
  ],
  [
    "(?:(?:study|trial|treatment) )?(?:duration|length)|follow[ -]?up|how long",
    form(
      String.raw`(?:\b(?:for|over|during|lasted|lasting) (?:an? |the )?${NUMBER} |${NUMBER}-)(?:day|week|month|year)s?\b(?![ -]old)`,
    ),
    /\b(?:follow(?:ed|[ -]up)|period|lasted|duration|trial|intervention)\b/i,
    GIVEN,
  ],
  [
    "(?:study |trial )?design|(?:study|trial) type|type of study",
    /\b(?:randomi[sz]ed|cross-?over|cross-sectional|cohort study|case[- ](?:control|study)|systematic review|meta-analysis|controlled experiment|qualitative study)\b/i,
    /\b(?:blind|masked|controlled|prospective|retrospective|parallel)/i,
    /\b(?:we (?:conducted|performed)|this (?:was|study|trial)|design)\b/i,
  ],
  [
    "(?:adverse|side)[ -](?:events?|effects?|reactions?)|harms?",
    /\b(?:adverse|side)[ -](?:events?|effects?|reactions?)|\btolerated\b/i,
    /\b(?:occurred|reported|noted|observed|experienced)\b/i,
  ],
];

/** None for any other column, such as "dose of light", which is matched by its words. */
export function signsOf(column: string): RegExp[] {
  const name = column.replace(/^(?:what (?:was|were|is|are) )?(?:the )?|\W+$/gi, "");
  const [, ...signs] = COLUMNS.find(([names]) => form(`^(?:${names})$`).test(name)) ?? [""];
  return signs;
}
