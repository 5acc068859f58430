import type { Section } from "./sections.ts";
import { type Sought, soughtBy } from "./sought.ts";
import type { Place } from "./words-index.ts";

type Weights = Partial<Record<Section, number>>;

/** Whatever is asked. A bibliography matches many queries and answers few. A work with no sections is never put down. */
const ALWAYS: Weights = { body: 1, heading: 0.4, references: 0.4 };

const BY_SOUGHT: Record<Sought, Weights & { elsewhere: number }> = {
  findings: {
    "abstract-results": 1.1,
    results: 0.95,
    abstract: 0.95,
    "abstract-conclusion": 0.8,
    conclusion: 0.8,
    table: 0.75,
    discussion: 0.7,
    limitations: 0.7,
    elsewhere: 0.6,
  },
  methods: { methods: 1.1, "abstract-methods": 1.1, abstract: 1, elsewhere: 0.8 },
  aims: { "abstract-aims": 1.2, introduction: 1.05, abstract: 1.05, elsewhere: 0.75 },
  limitations: { limitations: 1.3, discussion: 0.9, elsewhere: 0.75 },
  anything: { elsewhere: 1 },
};

/** A p-value or a confidence interval, in index form. */
const STATISTICAL_TEST = /\b(?:p (?:valu\w* )?0|ci \d|95 ci\b|confid\w* interv)/;
const WITH_A_TEST = 1.25;

export type SectionWeights = (place: Pick<Place, "section" | "body">) => number;

/** For one query, what a passage's score is multiplied by. `body` is its text in index form. */
export function sectionWeights(query: string): SectionWeights {
  const sought = soughtBy(query);
  const weights = { ...ALWAYS, ...BY_SOUGHT[sought] };
  return ({ section, body }) => {
    const reports = sought === "findings" && !(section in ALWAYS) && STATISTICAL_TEST.test(body);
    return (weights[section] ?? weights.elsewhere) * (reports ? WITH_A_TEST : 1);
  };
}
