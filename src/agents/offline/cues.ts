export type Operator =
  | "related"
  | "isomorphic"
  | "subset"
  | "element"
  | "causes"
  | "correlates"
  | "contradicts"
  | "disjoint"
  | "orthogonal";

/** Words that stand between two things and say how they are related. */
export interface Cue {
  pattern: RegExp;
  operator: Operator;
  /** The object comes first, as in "is caused by". */
  reversed: boolean;
  /** It could also be a noun or an adjective, as in "an increase" or "with reduced sleep". */
  ambiguous: boolean;
}

function cue(operator: Operator, words: string, traits: Partial<Cue> = {}): Cue {
  const pattern = new RegExp(`(?<![\\w-])(?:${words})(?![\\w-])`, "g");
  return { pattern, operator, reversed: false, ambiguous: false, ...traits };
}

/** The finite forms of regular verbs. */
function forms(verbs: string): string {
  return verbs
    .trim()
    .split(/\s+/)
    .map((verb) => (verb.endsWith("e") ? `${verb}[sd]?` : `${verb}(?:e?s|ed)?`))
    .join("|");
}

const BE = "(?:is|are|was|were)";
const ADJECTIVES = "(?:(?!not?\\b)[\\w-]+ ){0,3}?";
const EFFECTS =
  forms(`cause increase decrease reduce lower raise improve worsen enhance impair inhibit suppress promote
  induce trigger prevent produce stimulate activate block boost delay disrupt accelerate attenuate alleviate ameliorate
  exacerbate aggravate affect influence alter modulate regulate mediate determine facilitate elevate diminish shorten
  lengthen prolong strengthen weaken damage restore reverse relieve protect drive slow minimize mitigate eliminate
  upregulate downregulate benefit limit enable generate`);

/** Where two cues begin at the same word, the earlier in this list wins. */
export const CUES: Cue[] = [
  cue(
    "disjoint",
    "(?:has|have|had) no (?:\\w+ )?(?:effects?|influence|impact|bearing) on|play(?:s|ed)? no (?:\\w+ )?(?:role|part) in",
  ),
  cue("orthogonal", `${BE} (?:\\w+ly )?(?:orthogonal to|independent of)`),
  cue(
    "isomorphic",
    "(?:isomorphic|analogous|structurally (?:identical|equivalent)) (?:to|with)|(?:has|have|shares?) the same (?:structure|form) as",
  ),
  cue(
    "contradicts",
    `${forms("contradict refute")}|(?:incompatible|inconsistent|at odds) with|conflicts with|rules out`,
  ),
  cue(
    "element",
    "(?:is|was) (?:an?|one) (?:\\w+ )?(?:instance|example|member) of|(?:is|was) one of|are (?:examples|instances|members) of",
  ),
  cue(
    "subset",
    `${BE} (?:an? |one )?(?:kind|type|form|subset|subtype|subclass|class|species|variety|special case|branch)s? of`,
  ),
  cue(
    "correlates",
    "(?:associated|correlated|correlates?|covar(?:y|ies)|var(?:y|ies|ied)|coincides?|goes|go hand in hand) (?:\\w+ly )?with|(?:linked|correlated|proportional|tied) (?:to|with)|(?<=(?:ly|was|were) )related (?:to|with)",
  ),
  cue(
    "correlates",
    `(?:${BE}|be|as) (?:an? |the )?${ADJECTIVES}(?:predictors?|risk factors?|(?:bio)?markers?|indicators?|determinants?|prognostic (?:factor|marker)s?) (?:of|for|in)|predictive of`,
  ),
  cue(
    "correlates",
    `(?:show(?:s|ed)?|ha[sd]|have) (?:an? )?${ADJECTIVES}(?:associations?|correlations?|relationships?) with`,
  ),
  cue(
    "correlates",
    `(?:${BE}|be) (?:\\w+ly )?(?:more|less) (?:common|frequent|prevalent) (?:in|among)|(?:${BE}|be) (?:\\w+ly )?(?:higher|lower|elevated) (?:in|among)|(?:${BE}|be) at (?:an? )?(?:high|higher|increased|greater|lower) risk (?:of|for)|${BE} (?:\\w+ly )?(?:more|less) likely to (?:have|develop|report|experience)`,
  ),
  cue(
    "correlates",
    "(?:had|have|has|showed|exhibited) (?:an? )?(?:\\w+ly )?(?:higher|lower|greater|increased|decreased|reduced|better|worse|poorer)",
  ),
  cue("correlates", forms("predict"), { ambiguous: true }),
  cue(
    "related",
    "(?:related|connected|relevant) (?:to|with)|relates? to|depends? (?:on|upon)|interacts? with|involved in",
  ),
  cue(
    "causes",
    `(?:${BE}|be|been) (?:\\w+ly )?(?:(?=\\w+ed )(?:${EFFECTS}) by|driven by|due to|attributable to|explained by)|(?:results?|stems?|arises?) from`,
    { reversed: true },
  ),
  cue(
    "causes",
    "(?:leads?|led|contribut(?:es?|ed)|gives? rise|gave rise) to|result(?:s|ed) in|(?<=(?:can|may|to|will|ly) )result in|(?:brings?|brought) about|protect(?:s|ed)? (?:against|from)|responsible for|interferes? with",
  ),
  cue(
    "causes",
    `(?:has|have|had|exerts?|exerted) (?:an? )?${ADJECTIVES}(?:effects?|impact|influence) (?:on|in)|play(?:s|ed)? an? ${ADJECTIVES}role in|${BE} (?:an?|the) ${ADJECTIVES}cause of`,
  ),
  cue(
    "causes",
    `(?:effective|efficacious) (?:\\w+ )?(?:in|for|at|against)(?: (?:reducing|improving|preventing|treating|lowering|increasing|controlling))?`,
  ),
  cue("causes", EFFECTS, { ambiguous: true }),
];

/** "A link between X and Y": both things follow the cue. */
export const BETWEEN =
  /\b(?:(associations?|correlations?)|relationships?|links?|connections?) (?:\w+ ){0,2}?between /;

/** Chinese has no spaces to find phrases by, so only a clause that is all subject, cue and object is read. */
export const CHINESE_CUES: [RegExp, Operator][] = [
  [/^(.{1,12}?)[对對](.{1,12}?)(?:没有|沒有|无|無)影[响響]$/u, "disjoint"],
  [/^(.{1,12}?)[与與和](.{1,12}?)(?:呈?[正负負]|显著|密切)?相[关關]$/u, "correlates"],
  [/^(.{1,12}?)[与與和](.{1,12}?)有[关關]$/u, "related"],
  [/^(.{1,12}?)是一[种種](.{1,12})$/u, "subset"],
  [
    /^(.{1,12}?)(?:通[过過](?<how>.{2,12}?))?(?:会|會|能|可以)?(?:导致|導致|引起|造成|促进|抑制|降低|提高|增加|减少|延长|缩短)了?(.{1,12})$/u,
    "causes",
  ],
];
