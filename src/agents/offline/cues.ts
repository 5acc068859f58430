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

const ADVERBS =
  "(?:(?:\\w+ly|also|still|much|even|often|already|very|far|[\\w.-]+(?:fold|%| times)|(?:found|shown) to be) ){0,2}";
const BE = `(?:is|are|was|were|be|been|remains?|remained|proved|(?:seem(?:s|ed)?|appear(?:s|ed)?|tend(?:s|ed)?) to be|seem(?:s|ed)?) ${ADVERBS}`;
const HAVE = `(?:has|have|had|shows?|showed|exhibit(?:s|ed)?|experienced?|demonstrated?s?|exert(?:s|ed)?) ${ADVERBS}`;
const ADJECTIVES = "(?:(?!not?\\b)[\\w-]+ ){0,3}?";
const MORE =
  "(?:higher|lower|greater|increased|decreased|reduced|elevated|better|worse|poorer|longer|shorter|larger|smaller|improved|superior|inferior|(?:the )?(?:highest|lowest|greatest|best|worst))";
const EFFECT_VERBS = `cause increase decrease reduce lower raise improve worsen enhance impair inhibit suppress promote
  induce trigger prevent produce stimulate activate block boost delay disrupt disturb accelerate attenuate alleviate
  ameliorate exacerbate aggravate affect influence impact alter modulate regulate mediate determine facilitate elevate
  diminish shorten lengthen prolong extend strengthen weaken damage harm restore reverse relieve protect drive slow
  minimi[sz]e mitigate eliminate up-?regulate down-?regulate benefit enable generate confer preserve postpone yield
  normali[sz]e stabili[sz]e compromise hinder impede provoke elicit erode foster undermine modify optimi[sz]e augment potentiate precipitate abolish repair resolve cure
  underlie explain limit threaten rescue counteract deplete curb ease lessen hasten heighten`;
const EFFECTS = forms(EFFECT_VERBS);
/** "Reducing", as in "effective at reducing pain". */
export const EFFECT_GERUND = new RegExp(`^(?:${EFFECT_VERBS.trim().replace(/e?(?:\s+|$)/g, "|")}treat)ing$`);

/** Where two cues begin at the same word, the earlier in this list wins. */
export const CUES: Cue[] = [
  cue("disjoint", [
    `${HAVE}(?:(?:little (?:to|or) )?no|little) (?:\\w+ ){0,2}?(?:(?:effects?|influence|impact|bearing) on|(?:association|correlation|relationship)s? with)`,
    "play(?:s|ed)? no (?:\\w+ )?(?:role|part) in",
    `(?:does|do|did) not (?:(?:appear|seem) to )?${ADVERBS}(?:affect|influence|impact|alter|modify|predict|correlate with|(?:differ|vary) ${ADVERBS}(?:between|by|with|among))`,
    // The past tense reports that someone looked.
    `did not ${ADVERBS}(?:${EFFECTS}|change|result in|lead to|translate (?:in)?to)`,
    `(?:does|do) not significantly (?:${EFFECTS})`,
    `${HAVE}not ${ADVERBS}(?:affected|influenced|impacted|altered)`,
    `${BE}not ${ADVERBS}(?:affected|influenced|altered|modified) by`,
    `(?:${BE}|(?<=and ))(?:not ${ADVERBS}(?:(?:associated|correlated) with|related to|predictive of)|unrelated to)`,
    `${BE}not (?:an? )?${ADJECTIVES}(?:predictor|risk factor)s? (?:of|for)`,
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
    `(?:${BE}(?:considered )?|(?:(?:serve[sd]?|act(?:s|ed)?|emerge[sd]?|used) )?as )(?:an? |(?:one of |among )?the )?(?:\\w+ and )?${ADJECTIVES}(?:predictor|(?:bio)?marker|indicator|indication|sign|correlate|determinant|factor)s? (?:of|for|in)`,
    `(?:${BE})?(?:more )?(?:predictive|indicative) (?:of|for)`,
    `${HAVE}(?:an? )?${ADJECTIVES}(?:association|correlation|relation(?:ship)?|link)s? (?:with|to)`,
    `${BE}(?:(?:more|less|most|highly) )?(?:common|frequent|prevalent|pronounced) (?:in|among)`,
    `${BE}(?:${MORE}|diminished|impaired|altered|compromised|more severe|high|low|(?:up|down)-?regulated) (?:in|among|after|with|following|during)`,
    `${BE}at (?:an? )?${ADJECTIVES}risk (?:of|for)`,
    `${BE}(?:more|less) (?:likely (?:than ${ADJECTIVES})?to [a-z]+|(?:prone|susceptible|vulnerable) to)`,
    `${HAVE}(?:an? )?${ADVERBS}(?:${MORE}|more|less|fewer)`,
    `${BE}(?:observed|found|seen|detected|noted|demonstrated|reported|achieved|obtained) (?:in|among|after|with)(?<=\\b(?:${MORE}|high|low|increases?|decreases?|reductions?|improvements?) .{1,100})`,
    `(?:differ(?:s|ed)?|var(?:y|ies|ied)) ${ADVERBS}(?:by|according to|with|among|across|between)`,
    `${HAVE}(?:an? )?(?:high|low) (?:prevalence|incidence|risk|rates?|levels?) of`,
    `(?:indicate|signal|carry|carrie)s? an? ${MORE} risk of`,
    `${BE}characteri[sz]ed by|${BE}exposed to an? ${MORE} risk of`,
    `(?:more|less) (?:often|frequently) (?:report|experience|develop|have|had)(?:s|e?d)?`,
    `${BE}(?:more|less|most) (?:often|frequently|commonly)(?: (?:reported|found|seen|observed) (?:in|among))?`,
    `${BE}(?:an? )?(?:higher|lower|greater|worse|better|poorer) (?:for|on)`,
  ]),
  cue("correlates", [`${BE}predicted by`], { reversed: true }),
  cue("correlates", [forms("predict reflect parallel")], { ambiguous: true }),
  cue("related", [
    "(?:related|connected|relevant) (?:to|with)|relates? to|depend(?:s|ed|ent)? (?:on|upon)|interacts? with",
    `${HAVE}an? ${ADJECTIVES}interaction with`,
    `${BE}an? ${ADJECTIVES}(?:treatment|therapy|remedy|option|strategy|intervention) (?:for|in|against)`,
    `${BE}an? ${ADJECTIVES}(?:treatment|complication|side effect|feature|symptom|manifestation) of`,
    `${BE}an? ${ADJECTIVES}(?:effective|useful|valuable|promising|reliable) ${ADJECTIVES}(?:tool|agent|method|approach|way|means|technique|procedure) (?:for|in|of|to(?= (?:${EFFECTS}) ) \\w+)`,
    `${BE}(?:involved|implicated) in|${HAVE}${ADJECTIVES}implications for`,
    `${BE}(?:essential|necessary|required|critical|crucial|important|relevant|useful|helpful) (?:for|in)(?: [a-z]+ing)?`,
    `${BE}(?:beneficial|harmful|detrimental|toxic) (?:for|in|to)`,
    `${BE}(?:superior|inferior) to ${ADJECTIVES}(?:in terms of|in|for|at)`,
  ]),
  cue(
    "causes",
    [
      `${BE}(?:(?=\\w+ed )(?:${EFFECTS}) by|driven by|an? (?:result|consequence) of|due to|attributable to|explained by)`,
      "(?:results?|resulted|stems?|arises?) from(?<!(?:the|these|our) results? from)|benefits? from",
    ],
    { reversed: true },
  ),
  cue("causes", [
    "(?:leads?|led|contribut(?:es?|ed)|gives? rise|gave rise) to|result(?:s|ed)? in(?<!(?:the|these|our) results in)",
    "(?:brings?|brought) about|protect(?:s|ed|ive)? (?:against|from)|responsible for|account(?:s|ed)? for(?! (?:\\w+ ){0,2}\\d)|interferes? with",
    `${HAVE}(?:an? )?(?:\\w+ and )?${ADJECTIVES}(?:effects?|impact|influence) (?:both )?(?:on|in|against|for(?<=protective effects? for))`,
    `(?:makes?|made) an? ${ADJECTIVES}contribution to`,
    `(?:play(?:s|ed)?|has|have) an? ${ADJECTIVES}role in`,
    `${BE}(?:an?|the) ${ADJECTIVES}(?:(?:cause|driver|trigger|mediator|regulator)s? of|contributor to|protective \\w+ against)`,
    `${BE}(?:more|less|as) effective (?:than|as) ${ADJECTIVES}(?:in|for|at)(?: [a-z]+ing)?`,
    `(?:${HAVE}|(?:${forms("provide achieve offer")}) ${ADVERBS})(?:an? )?${ADJECTIVES}(?:improvement|reduction|increase|decrease|benefit|gain|change|deficit|disturbance|impairment|abnormalitie)s? (?:in|of|for|on)`,
    `${BE}(?:an? )?${ADJECTIVES}(?:effective|efficacious) (?:\\w+ ){0,3}?(?:in|for|at|against|to(?= (?:${EFFECTS}|treat|control) ) \\w+)`,
  ]),
  cue("causes", [EFFECTS], { ambiguous: true }),
];

/** Nouns that name a relation, with both things after them: "a link between X and Y", "the effect of X on Y". */
export const NAMED_RELATIONS: [RegExp, Operator][] = [
  [
    /\bno (?:\w+ ){0,2}?(?:association|correlation|relationship|link)s? (?:\w+ ){0,2}?between (.+?) and (.+)/i,
    "disjoint",
  ],
  [
    /\bnot (?:find|observe|detect|show) (?:an?|any) (?:\w+ )?(?:association|correlation|relationship|link)s? between (.+?) and (.+)/i,
    "disjoint",
  ],
  [/\bno (?:\w+ )?(?:effect|impact|influence)s? of (.+?) on (.+)/i, "disjoint"],
  [/\bno (?:\w+ )?(?:association|correlation)s? of (.+?) with (.+)/i, "disjoint"],
  [/\bno (?:\w+ )?differences? in (.+?) (?:between|among) (.+)/i, "disjoint"],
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
  [/\b(?:main|leading|chief|commonest|common) causes? of (.+?) (?:is|are|was|were) (.+)/i, "related"],
  [/\bdifferences? in (.+?) (?:(?:was|were) \w+ )?between (.+)/i, "related"],
  [/\b(?:ability|capacity) of (.+?) to (?:improve|reduce|increase|prevent|predict) (.+)/i, "related"],
  [/\b(?:implicates?|role for) (.+?) in (.+)/i, "related"],
  [
    /\b(?:found|observed|showed) (?:an? )?(?:\w+ly )?(?:higher|lower|greater|increased|decreased|reduced|improved) ([^,]+?) (?:after|following|with) (.+)/i,
    "correlates",
  ],
  [
    /\b(?:higher|lower|increased|decreased|reduced) (?:risks?|prevalence|incidence|rates?|levels?) of ([^,]+?) (?:in|among) (.+)/i,
    "correlates",
  ],
  [/\bevidence linking (.+?) (?:and|to|with) (.+)/i, "related"],
  [
    /\b(?:improvement|reduction|increase|decrease|decline)s? (?:in|of) ([^,]+?) (?:after|following|with) (.+)/i,
    "correlates",
  ],
  [
    /\b(?:higher|lower|greater|increased|reduced|better|worse) (.+?) (?:in|among) ((?:[\w-]+ ){0,3}(?:patients|people|subjects|children|women|men)\b.*)/i,
    "correlates",
  ],
  [
    /([^,]+?) (?:in|among) ([^,]+?) (?:is|are|was|were) (?:\w+ly )?(?:higher|lower|greater|better|worse) than/i,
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
