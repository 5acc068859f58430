import type { Operator } from "./cues.ts";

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
  [/\bno (?:\w+ )?(?:association|correlation|relationship)s? of (.+?) with (.+)/i, "disjoint"],
  [/\bno (?:\w+ )?differences? in (.+?) (?:between|among) (.+)/i, "disjoint"],
  [/\b(?:association|correlation)s? (?:\w+ ){0,2}?between (.+?) and (.+)/i, "correlates"],
  [/\b(?:association|correlation|relationship)s? of (.+?) with (.+)/i, "correlates"],
  [
    /\b(?:predictor|determinant|(?:risk|prognostic) factor)s? (?:of|for) (.+?) (?:is|are|was|were|included?) (?!similar|\w+ed\b)(.+)/i,
    "correlates",
  ],
  [
    /\b(?:factor|variable)s? (?:associated with|related to) (.+?) (?:is|are|was|were|included?) (?!\w+ed\b)(.+)/i,
    "correlates",
  ],
  [
    /\b(?:(?:inter)?relation(?:ship)?|link|connection|interaction|interplay)s? (?:\w+ ){0,2}?between (.+?) and (.+)/i,
    "related",
  ],
  [/\b(?:main|leading|chief|commonest|common) causes? of (.+?) (?:is|are|was|were) (.+)/i, "related"],
  [/\bdifferences? in (.+?) (?:(?:was|were) \w+ )?(?:between|among|across) (.+)/i, "related"],
  [/\b(?:ability|capacity) of (.+?) to (?:improve|reduce|increase|prevent|predict) (.+)/i, "related"],
  [/\b(?:implicates?|role for) (?!.* between )(.+?) in (.+)/i, "related"],
  [
    /\b(?:found|observed|showed) (?:an? )?(?:\w+ly )?(?:higher|lower|greater|increased|decreased|reduced|improved) ([^,]+?) (?:after|following|with) (.+)/i,
    "correlates",
  ],
  [
    /\b(?:higher|lower|increased|decreased|reduced) (?:risks?|prevalence|incidence|rates?|levels?) of ([^,]+?) (?:in|among) (.+)/i,
    "correlates",
  ],
  [
    /\b(?:best|strongest|main|independent) (?:predictor|determinant|correlate)s? (?:of|for) ([^,]+?),? (?:being|namely|including) (.+)/i,
    "correlates",
  ],
  [
    /(?:^|\bthat |, )((?:(?!that )[^,])+?) and ([^,]+?) (?:is|are|was|were) (?:\w+ly )*(?:(?:inter)?related|correlated|associated|linked)(?: (?:in|among|(?:to|with) each other)\b| ?[.,]|$)/i,
    "correlates",
  ],
  [
    /\bof ([^,]+?) and (?:its|their) (?:\w+ )?(?:association|correlation|relationship)s? with (.+)/i,
    "correlates",
  ],
  [/\b(?:association|correlation|relation(?:ship)?)s? of (.+?) (?:to|and) (.+)/i, "correlates"],
  [/\b(?:contribution|sensitivity|response)s? of (.+?) to (.+)/i, "related"],
  [
    /(?:^|\bthat |, )((?:(?!that )[^,])+?) (?:is|are|was|were) (?:\w+ )?(?:due|secondary) to (.+)/i,
    "related",
  ],
  [/\bevidence linking (.+?) (?:and|to|with) (.+)/i, "related"],
  [
    /\b(?:improvement|reduction|increase|decrease|decline)s? (?:in|of) (.+?) (?:after|following|(?<!compared |patients )with) (.+)/i,
    "correlates",
  ],
  [
    /\b(?:higher|lower|greater|increased|reduced|better|worse) (.+?) (?:in|among) ((?:[\w-]+ ){0,3}(?:patients|people|subjects|children|women|men)\b.*)/i,
    "correlates",
  ],
  [
    /(?:^|\bthat |, )((?:(?!that )[^,])+?) (?:in|among|of(?=.* (?:that|those) of )) ([^,]+?) (?:is|are|was|were) (?:\w+ly |much |far )?(?:(?:higher|lower|greater|better|worse|longer|shorter) than|below|above)/i,
    "correlates",
  ],
  [/\b(?:effect|impact|influence)s? of (.+?) on (.+)/i, "related"],
  [
    /\b(?:role|importance|benefits?|efficacy|effectiveness|usefulness|utility|involvement) of (.+?) (?:in|for|on) (?:[a-z]+ing )?(.+)/i,
    "related",
  ],
];
