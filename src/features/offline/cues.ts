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
  "(?:(?:\\w+ly(?: and(?= \\w+ly))?|also|still|much|even|often|already|very|far|[\\w.-]+(?:fold|%| times)|(?:found|shown) to be) ){0,2}";
const BE = `(?:is|are|was|were|be|been|remains?|remained|proved|(?:seem(?:s|ed)?|appear(?:s|ed)?|tend(?:s|ed)?) to be|seem(?:s|ed)?) ${ADVERBS}`;
const HAVE = `(?:has|have|had|shows?|show(?:ed|n)|exhibit(?:s|ed)?|experienced?|demonstrated?s?|exert(?:s|ed)?) ${ADVERBS}`;
const ADJECTIVES = "(?:(?!(?:not?|that|which)\\b)[\\w-]+,? ){0,4}?";
const MORE =
  "(?:higher|lower|greater|increased|decreased|reduced|elevated|better|worse|poorer|longer|shorter|larger|smaller|improved|superior|inferior|faster|slower|stronger|weaker|earlier|impaired|enhanced|diminished|(?:the )?(?:highest|lowest|greatest|best|worst))";
/** Verbs that state a relation only when their object is a comparison: "gives higher yields". */
const GETS = `(?:${forms(`provide achieve offer report develop display present require attain obtain reach receive suffer face
  incur gain need use consume perceive express reveal maintain allow afford deliver pose`)}|gives?|gave|carr(?:y|ies|ied)|los(?:es?|t)|underwent|(?:fared?|scored?|perform(?:ed)?)(?= \\w+ (?:on|in) ))`;
const MOVES = `(?:${forms("increase decrease decline improve worsen deteriorate change")}|rises?|rose|falls?|fell|drops?|dropped)`;
const LINKS = "(?:association|correlation|relation(?:ship)?|link)s?";
const EFFECT_VERBS = `cause increase decrease reduce lower raise improve worsen enhance impair inhibit suppress promote
  induce trigger prevent produce stimulate activate block boost delay disrupt disturb accelerate attenuate alleviate
  ameliorate exacerbate aggravate affect influence impact alter modulate regulate mediate determine facilitate elevate
  diminish shorten lengthen prolong extend strengthen weaken damage harm restore reverse relieve protect drive slow
  minimi[sz]e mitigate eliminate up-?regulate down-?regulate benefit enable generate confer preserve postpone yield
  normali[sz]e stabili[sz]e compromise hinder impede provoke elicit erode foster undermine modify optimi[sz]e augment potentiate precipitate abolish repair resolve cure
  underlie explain limit threaten rescue counteract deplete curb ease lessen hasten heighten
  blunt dampen deteriorate hamper interrupt maximi[sz]e neutrali[sz]e offset perturb reinforce retard
  sustain upset avert heal kill destroy degrade enrich spur evoke sensiti[sz]e halve`;
const EFFECTS = forms(EFFECT_VERBS);
/** "Reducing", as in "effective at reducing pain". */
export const EFFECT_GERUND = new RegExp(`^(?:${EFFECT_VERBS.trim().replace(/e?(?:\s+|$)/g, "|")}treat)ing$`);

/** Where two cues begin at the same word, the earlier in this list wins. */
export const CUES: Cue[] = [
  cue("disjoint", [
    `${HAVE}(?:(?:little (?:to|or) )?no|little) (?:\\w+ ){0,2}?(?:(?:effects?|influence|impact|bearing) on|(?:association|correlation|relationship)s? with|(?:difference|change|improvement|benefit)s? in)`,
    "play(?:s|ed)? no (?:\\w+ )?(?:role|part) in",
    `(?:does|do|did) not (?:(?:appear|seem) to )?${ADVERBS}(?:affect|influence|impact|alter|modify|predict|correlate with|(?:differ|vary) ${ADVERBS}(?:between|by|with|among))`,
    // The past tense reports that someone looked.
    `did not ${ADVERBS}(?:${EFFECTS}|change|result in|lead to|translate (?:in)?to)`,
    `(?:does|do) not significantly (?:${EFFECTS})`,
    `(?:does|do) not ${ADVERBS}(?:(?:appear|seem) to (?:${EFFECTS})|(?:${EFFECTS})(?= (?:the )?(?:\\w+ ){0,2}(?:risk|rate|incidence|odds)s?\\b))`,
    `(?:does|do|did) not (?:(?:appear|seem) to )?(?:have|show|exert) (?:an? |any )?${ADJECTIVES}(?:(?:effects?|impact|influence) on|${LINKS} with)`,
    `fail(?:s|ed)? to ${ADVERBS}(?:${EFFECTS}|predict)`,
    `${BE}(?:(?:no|not) (?:more effective than|superior to) ${ADJECTIVES}|not effective |ineffective )(?:in|for|at)`,
    `${BE}not more effective (?:in|for|at)`,
    `${BE}(?:unaffected|unchanged|unaltered) (?:by|after)`,
    `${BE}(?:similar|comparable|not ${ADVERBS}different) (?:between|among|across)`,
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
    `${BE}(?:an? |the )${ADJECTIVES}(?:variable|factor) (?:predicting|affecting|influencing|determining)`,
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
    `${GETS} (?:an? )?${ADVERBS}(?:(?:${MORE})(?: (?:on|in))?|fewer|(?:more|less)(?! than| (?:often|\\w+ly)))`,
    `${MOVES} ${ADVERBS}(?:after|following|(?:in|among|for)(?= (?:[\\w-]+ ){1,3}(?:with|who|receiving) )|in (?:response|proportion) to)`,
    `${BE}(?:${MORE}|more \\w+|less \\w+) (?:when|in (?:the presence|cases) of)`,
    `${BE}(?:more|less) [a-z]+ (?:in|among)(?<!effective in)(?=.* (?:than|compared) )`,
    `${BE}different (?:between|among|across|in)`,
    `(?:occur(?:s|red)?|develop(?:s|ed)?) ${ADVERBS}(?:more|less) (?:often|\\w+ly) (?:in|among|after|with)`,
    `${HAVE}(?:an? )?${ADJECTIVES}(?:predictive|prognostic|diagnostic) (?:value|significance|power|ability) (?:for|in)`,
    `${BE}(?:used|able) to (?:predict|identify|detect|distinguish|estimate)`,
    `${BE}(?:prone|susceptible|vulnerable|predisposed) to|predisposes? to`,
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
    `${BE}(?:superior|inferior) to ${ADJECTIVES}(?:in terms of|with (?:respect|regard) to|in|for|at)`,
    `${BE}(?:essential|necessary|critical|crucial|important|vital|key|useful|helpful) to(?= (?:${EFFECTS}|\\w+ing) )(?: (?:${EFFECTS}))?`,
    `${BE}an? ${ADJECTIVES}alternative (?:to ${ADJECTIVES})?(?:for|in)`,
    `${BE}an? (?:\\w+,? (?:and )?){0,3}(?:effective|useful|beneficial|successful|efficient)(?:,? (?:and )?[\\w-]+){1,4}? (?:for|in|to(?= (?:${EFFECTS}|treat|manage|achieve) ) \\w+)`,
    `${BE}(?:successful|valuable|advantageous) (?:in|for|at)`,
    `${BE}(?:(?!effective)\\w+ and )?(?:safe|well[ -]tolerated) (?:in|for)`,
    `${HAVE}(?:therapeutic|preventive|clinical) (?:potential|value|efficacy|benefits?) (?:in|for|against)`,
    `${BE}an? ${ADJECTIVES}(?:barrier|obstacle) to`,
  ]),
  cue(
    "causes",
    [
      `${BE}(?:(?=\\w+ed )(?:${EFFECTS}) by|driven by|an? (?:result|consequence) of|(?:due|attributable) ${ADVERBS}to|explained by)`,
      `can be ${ADVERBS}(?:controlled|treated|managed|achieved|${EFFECTS}) (?:with|by|through)`,
      "(?:results?|resulted|stems?|arises?) from(?<!(?:the|these|our) results? from)|benefits? from",
    ],
    { reversed: true },
  ),
  cue("causes", [
    "(?:leads?|led|contribut(?:es?|ed)|gives? rise|gave rise) to|result(?:s|ed)? in(?<!(?:the|these|our) results in)",
    "(?<=, (?:thus |thereby )?)(?:leading to|resulting in)",
    `translate[sd]? (?:in)?to|(?<!, (?:\\w+ )?)(?:leading|contributing) to`,
    `(?:${forms("provide offer confer")}) (?:an? )?${ADJECTIVES}(?:protection (?:against|from)|relief (?:of|from)|(?:benefit|advantage)s? to)`,
    `(?:${forms("provide achieve offer")}|gives?)(?= (?:an? )?(?:good|excellent|effective|adequate|satisfactory|durable|sustained) )`,
    `${HAVE}(?:the |an? )?(?:\\w+ )?(?:ability|capacity) to (?:${EFFECTS})|${BE}capable of(?= \\w+ing )`,
    "(?:brings?|brought) about|protect(?:s|ed|ive)? (?:[\\w-]+ ){0,7}?(?:against|from)|responsible for|account(?:s|ed)? for(?! (?:\\w+ ){0,2}\\d)|interferes? with",
    `${HAVE}(?:an? )?(?:\\w+ and )?${ADJECTIVES}(?:effects?|impact|influence) (?:both )?(?:on|in|against|for(?<=protective effects? for))`,
    `(?:makes?|made) an? ${ADJECTIVES}contribution to`,
    `(?:play(?:s|ed)?|has|have) an? ${ADJECTIVES}(?:role|part) (?:both )?in`,
    `${BE}(?:an?|the) ${ADJECTIVES}(?:(?:cause|driver|trigger|mediator|regulator)s? of|contributor to|protective \\w+ against)`,
    `${BE}(?:more|less|as) (?:effective|efficacious|sensitive|accurate|useful) (?:than|as) ${ADJECTIVES}(?:in|for|at)(?: [a-z]+ing)?`,
    `(?:${HAVE}|(?:${forms("provide achieve offer")}|confer(?:s|red)?) ${ADVERBS})(?:an? )?${ADJECTIVES}(?:improvement|reduction|increase|decrease|benefit|gain|change|deficit|disturbance|impairment|abnormalitie)s? (?:in|of|for|on)`,
    `${BE}(?:an? )?${ADJECTIVES}(?:effective|efficacious) (?:\\w+ ){0,3}?(?:in|for|at|against|to(?= (?:${EFFECTS}|treat|control) ) \\w+)`,
  ]),
  cue("causes", [EFFECTS], { ambiguous: true }),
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
