import type { Direction } from "./direction.ts";

/** Words that stand between two things and say how they are related. */
export interface Cue {
  words: string;
  operator: string;
  direction?: Direction;
  /** The object comes first, as in "is caused by". */
  reversed?: boolean;
}

/** A regular verb in the present or the past. */
function forms(verbs: string): string {
  return verbs
    .split(" ")
    .map((verb) => (verb.endsWith("e") ? `${verb}[sd]?` : `${verb}(?:e?s|ed)?`))
    .join("|");
}

/** Adverbs that neither hedge nor turn a statement round. */
const FIRMLY =
  "(?:(?:also|(?:significant|strong|independent|consistent|close|direct|marked|substantial|great|effective|clear|dramatical)ly|(?<=ly )and(?= \\w+ly)) )*";
const BE = `(?:is|are|was|were|(?:has|have) been) ${FIRMLY}`;
const DOES = `(?:${BE}(?:shown|found|known) to )?${FIRMLY}`;
const LINKED = `(?:(?:found|shown) to be )?(?:and )?${FIRMLY}(?:associated with|(?:correlated|linked) (?:with|to))`;
const RAISES = forms("increase raise elevate boost prolong lengthen promote stimulate");
const LOWERS = forms("decrease reduce lower shorten inhibit suppress prevent diminish attenuate halve");
/** Better pain is less pain and better sleep is more, so these give no sign. */
const CHANGES = forms(
  "improve worsen enhance impair affect influence delay disturb disrupt slow alleviate relieve harm damage cure",
);
const BRINGS = `${forms("cause")}|induces?|(?:leads?|led|contribute[sd]?) to|result(?:s|ed) in`;

/** Any of the verbs above, as a whole word. */
export const CUE_VERB = `(?:${RAISES}|${LOWERS}|${CHANGES}|${BRINGS})\\b`;

export const CUES: Cue[] = [
  { words: `${DOES}(?:${RAISES})`, operator: "causes", direction: 1 },
  { words: `${DOES}(?:${LOWERS})`, operator: "causes", direction: -1 },
  { words: `${DOES}(?:${CHANGES})`, operator: "causes", direction: null },
  { words: `${DOES}(?:${BRINGS})`, operator: "causes" },
  {
    words: `${BE}(?:safe and )?(?:effective|more effective than placebo) (?:in|at|for) (?:reducing|preventing|lowering)`,
    operator: "causes",
    direction: -1,
  },
  { words: `${BE}(?:caused|affected|influenced) by`, operator: "causes", reversed: true },
  {
    words: `(?:has|have|had) no (?:significant )?(?:effect|influence|impact) on|did not ${FIRMLY}(?:${RAISES}|${LOWERS}|${CHANGES})|(?:does|do) not (?:affect|influence|(?:increase|reduce)(?= the risk of))`,
    operator: "causes",
    direction: 0,
  },
  { words: `${BE}not ${LINKED}`, operator: "correlates", direction: 0 },
  { words: `${BE}positively ${LINKED}`, operator: "correlates", direction: 1 },
  { words: `${BE}(?:inversely|negatively) ${LINKED}`, operator: "correlates", direction: -1 },
  { words: `${BE}${LINKED}|${FIRMLY}(?:correlates with|predicts)`, operator: "correlates" },
  {
    words: `${BE}an? (?:(?:independent|strong|important|major|significant|known) )*(?:risk factor for|predictor of)`,
    operator: "correlates",
    direction: null,
  },
  { words: `${BE}an effective (?:treatment|therapy) for`, operator: "related" },
  { words: "contradicts", operator: "contradicts" },
  { words: "(?:has|have) the same structure as", operator: "isomorphic" },
  { words: "(?:is|are) an? (?:kind|type|form) of", operator: "subset" },
  { words: "is an (?:example|instance) of", operator: "element" },
];

/** Chinese has no spaces to find phrases by, so only a clause that is all subject, cue and object is read. */
export const CHINESE_CUES: [RegExp, string][] = [
  [/^(.{1,12}?)[与與和](.{1,12}?)(?:呈?[正负負]|显著|密切)?(?<![不没沒])相[关關]$/u, "correlates"],
  [/^(.{1,12}?)是一[种種](.{1,12})$/u, "subset"],
  [
    /^(.{1,12}?)(?:通[过過](?<how>.{2,12}?)|(?!.*通[过過]))(?:会|會|能|可以)?(?:导致|導致|引起|造成|促进|抑制|降低|提高|增加|减少|延长|缩短)了?(.{1,12})$/u,
    "causes",
  ],
];
