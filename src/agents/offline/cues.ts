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
  reversed?: boolean;
  /** It could also be a noun or an adjective, as in "an increase" or "with reduced sleep". */
  ambiguous?: boolean;
}

function cue(operator: Operator, phrases: string[], traits: Partial<Cue> = {}): Cue {
  return { pattern: new RegExp(`(?<![\\w-])(?:${phrases.join("|")})(?![\\w-])`, "g"), operator, ...traits };
}

/** The finite forms of regular verbs. */
function forms(verbs: string): string {
  return verbs
    .split(/\s+/)
    .map((verb) => (verb.endsWith("e") ? `${verb}[sd]?` : `${verb}(?:e?s|ed)?`))
    .join("|");
}

const ADVERBS = "(?:(?:\\w+ly|also|still|much|even|often|(?:found|shown) to be) ){0,2}";
const BE = `(?:is|are|was|were|be|been|remains?|remained|(?:seems?|appears?) to be) ${ADVERBS}`;
const HAVE = `(?:has|have|had|shows?|showed|exhibit(?:s|ed)?|experienced?|demonstrated?s?|exert(?:s|ed)?) ${ADVERBS}`;
const ADJECTIVES = "(?:(?!not?\\b)[\\w-]+ ){0,3}?";
const MORE =
  "(?:higher|lower|greater|increased|decreased|reduced|elevated|better|worse|poorer|longer|shorter|larger|smaller|improved)";
const EFFECTS =
  forms(`cause increase decrease reduce lower raise improve worsen enhance impair inhibit suppress promote
  induce trigger prevent produce stimulate activate block boost delay disrupt disturb accelerate attenuate alleviate
  ameliorate exacerbate aggravate affect influence impact alter modulate regulate mediate determine facilitate elevate
  diminish shorten lengthen prolong extend strengthen weaken damage harm restore reverse relieve protect drive slow
  minimi[sz]e mitigate eliminate up-?regulate down-?regulate benefit enable generate confer preserve postpone yield
  normali[sz]e stabili[sz]e compromise hinder impede provoke elicit erode foster undermine modify optimi[sz]e augment potentiate precipitate abolish repair resolve cure`);

/** Where two cues begin at the same word, the earlier in this list wins. */
export const CUES: Cue[] = [
  cue("disjoint", [
    `${HAVE}no (?:\\w+ ){0,2}?(?:(?:effects?|influence|impact|bearing) on|(?:association|correlation) with)`,
    "play(?:s|ed)? no (?:\\w+ )?(?:role|part) in",
    `(?:does|do|did) not ${ADVERBS}(?:affect|influence|impact|predict|correlate with)`,
    `${BE}(?:not ${ADVERBS}(?:(?:associated|correlated) with|related to)|unrelated to)`,
  ]),
  cue("orthogonal", [`${BE}(?:orthogonal to|independent of)`]),
  cue("isomorphic", [
    "(?:isomorphic|analogous|structurally (?:identical|equivalent)) (?:to|with)",
    "(?:has|have|shares?) the same (?:structure|form) as",
  ]),
  cue("contradicts", [
    forms("contradict refute"),
    "(?:incompatible|inconsistent|at odds|conflicts) with",
    "rules out",
  ]),
  cue("element", [`${BE}(?:an? |one )?(?:\\w+ )?(?:instance|example|member)s? of`, "(?:is|was) one of"]),
  cue("subset", [
    `${BE}(?:an? |one )?(?:kind|type|form|subset|subtype|subclass|class|species|variety|special case|branch)s? of`,
  ]),
  cue("correlates", [
    `(?:associate[sd]|correlate[sd]?|(?:co)?var(?:y|ies|ied)|coincides?|go(?:es)? hand in hand|in (?:\\w+ )?correlation) ${ADVERBS}with`,
    `(?:${forms("increase decrease decline")}|rises?|rose|falls?|fell|grows?) ${ADVERBS}with`,
    "(?:linked|correlated|proportional|tied|(?<=(?:ly|was|were) )related) (?:to|with)|accompanied by",
    `(?:${BE}|as )(?:an? |the )?${ADJECTIVES}(?:predictor|(?:bio)?marker|indicator|determinant|factor)s? (?:of|for|in)`,
    `(?:${BE})?(?:more )?(?:predictive|indicative) (?:of|for)`,
    `${HAVE}(?:an? )?${ADJECTIVES}(?:association|correlation|relationship)s? with`,
    `${BE}(?:(?:more|less|most|highly) )?(?:common|frequent|prevalent|pronounced) (?:in|among)`,
    `${BE}(?:${MORE}|diminished|impaired|high|low|(?:up|down)-?regulated) (?:in|among|after|with|following|during)`,
    `${BE}at (?:an? )?${ADJECTIVES}risk (?:of|for)`,
    `${BE}(?:more|less) (?:likely (?:than ${ADJECTIVES})?to [a-z]+|(?:prone|susceptible|vulnerable) to)`,
    `${HAVE}(?:an? )?${ADVERBS}(?:${MORE}|more|less|fewer)`,
    `${BE}(?:observed|found|seen) (?:in|among|after|with)(?<=(?:${MORE}|increases?|decreases?|reductions?|improvements?) .{1,100})`,
    `(?:differ(?:s|ed)?|var(?:y|ies|ied)) ${ADVERBS}(?:by|according to|with|among|across)`,
    `${HAVE}(?:an? )?(?:high|low) (?:prevalence|incidence|risk|rates?) of`,
    `${BE}characteri[sz]ed by`,
    `${BE}(?:more|less|most) (?:often|frequently|commonly)(?: (?:reported|found|seen|observed) (?:in|among))?`,
    `${BE}(?:an? )?(?:higher|lower|greater|worse|better|poorer) (?:for|on)`,
  ]),
  cue("correlates", [forms("predict")], { ambiguous: true }),
  cue("related", [
    "(?:related|connected|relevant) (?:to|with)|relates? to|depend(?:s|ed|ent)? (?:on|upon)|interacts? with",
    `${BE}(?:involved|implicated) in`,
    `${BE}(?:essential|necessary|required|critical|crucial|important|useful|beneficial|harmful) (?:for|in)(?: [a-z]+ing)?`,
  ]),
  cue(
    "causes",
    [
      `${BE}(?:(?=\\w+ed )(?:${EFFECTS}) by|driven by|due to|attributable to|explained by)`,
      "(?:results|resulted|stems?|arises?) from|benefits? from",
    ],
    { reversed: true },
  ),
  cue("causes", [
    "(?:leads?|led|contribut(?:es?|ed)|gives? rise|gave rise) to|result(?:s|ed)? in(?<!(?:the|these|our) results in)",
    "(?:brings?|brought) about|protect(?:s|ed|ive)? (?:against|from)|responsible for|interferes? with",
    `${HAVE}(?:an? )?${ADJECTIVES}(?:effects?|impact|influence) (?:on|in)`,
    `(?:play(?:s|ed)?|has|have) an? ${ADJECTIVES}role in`,
    `${BE}(?:an?|the) ${ADJECTIVES}(?:cause|driver) of`,
    `${BE}(?:more|less|as) effective (?:than|as) ${ADJECTIVES}(?:in|for|at)(?: [a-z]+ing)?`,
    `(?:${HAVE}|(?:${forms("provide achieve offer")}) )(?:an? )?${ADJECTIVES}(?:improvement|reduction|increase|decrease|benefit)s? (?:in|of|for)`,
    `${BE}(?:an? )?${ADJECTIVES}(?:effective|efficacious) (?:\\w+ ){0,2}?(?:in|for|at|against)(?: (?:reduc|improv|prevent|treat|lower|increas|controll)ing)?`,
  ]),
  cue("causes", [EFFECTS], { ambiguous: true }),
];

/** Nouns that name a relation, with both things after them: "a link between X and Y", "the effect of X on Y". */
export const NAMED_RELATIONS: [RegExp, Operator][] = [
  [
    /\bno (?:\w+ ){0,2}?(?:association|correlation|relationship|link)s? (?:\w+ ){0,2}?between (.+?) and (.+)/i,
    "disjoint",
  ],
  [/\b(?:association|correlation)s? (?:\w+ ){0,2}?between (.+?) and (.+)/i, "correlates"],
  [/\b(?:association|correlation)s? of (.+?) with (.+)/i, "correlates"],
  [
    /\b(?:predictor|determinant|(?:risk|prognostic) factor)s? (?:of|for) (.+?) (?:is|are|was|were|included?) (?!similar|\w+ed\b)(.+)/i,
    "correlates",
  ],
  [
    /\b(?:factor|variable)s? (?:associated with|related to) (.+?) (?:is|are|was|were|included?) (?!\w+ed\b)(.+)/i,
    "correlates",
  ],
  [
    /\b(?:relation|relationship|link|connection|interaction)s? (?:\w+ ){0,2}?between (.+?) and (.+)/i,
    "related",
  ],
  [/\bevidence linking (.+?) (?:and|to|with) (.+)/i, "related"],
  [
    /\b(?:improvement|reduction|increase|decrease|decline)s? (?:in|of) (.+?) (?:after|following|with) (.+)/i,
    "correlates",
  ],
  [
    /\b(?:higher|lower|greater|increased|reduced|better|worse) (.+?) (?:in|among) (?:patients|people|those|subjects|children|women|men) with (.+)/i,
    "correlates",
  ],
  [/\b(?:effect|impact|influence)s? of (.+?) on (.+)/i, "related"],
  [
    /\b(?:role|importance|benefits?|efficacy|effectiveness) of (.+?) (?:in|for|on) (?:[a-z]+ing )?(.+)/i,
    "related",
  ],
];

/** Chinese has no spaces to find phrases by, so only a clause that is all subject, cue and object is read. */
export const CHINESE_CUES: [RegExp, Operator][] = [
  [/^(.{1,12}?)[对對](.{1,12}?)(?:没有|沒有|无|無)影[响響]$/u, "disjoint"],
  [/^(.{1,12}?)[与與和](.{1,12}?)(?:呈?[正负負]|显著|密切)?(?<![不没沒])相[关關]$/u, "correlates"],
  [/^(.{1,12}?)[与與和](.{1,12}?)(?<![不没沒])有[关關]$/u, "related"],
  [/^(.{1,12}?)是一[种種](.{1,12})$/u, "subset"],
  [
    /^(.{1,12}?)(?:通[过過](?<how>.{2,12}?)|(?!.*通[过過]))(?:会|會|能|可以)?(?:导致|導致|引起|造成|促进|抑制|降低|提高|增加|减少|延长|缩短)了?(.{1,12})$/u,
    "causes",
  ],
];
