import type { Passage } from "./passages.ts";
import { type Section, sectionsOf } from "./sections.ts";

/** The broad part of a work in which a passage lies, for those who need no finer `Section`. */
export type Division = "abstract" | "conclusion" | "results" | "methods" | "body" | "apparatus";

const DIVISIONS: Record<Section, Division> = {
  abstract: "abstract",
  "abstract-aims": "abstract",
  "abstract-methods": "abstract",
  "abstract-results": "abstract",
  "abstract-conclusion": "abstract",
  introduction: "body",
  methods: "methods",
  results: "results",
  table: "results",
  discussion: "results",
  limitations: "results",
  conclusion: "conclusion",
  body: "body",
  heading: "body",
  apparatus: "apparatus",
  references: "apparatus",
};

/** The division of each passage of one work, in order. A bare heading belongs with what follows it. */
export function divisionsOf(passages: Passage[]): Division[] {
  return sectionsOf(passages.map((passage) => ({ ...passage, form: "prose" }))).map(divisionOf);
}

export function divisionOf(section: Section): Division {
  return DIVISIONS[section];
}
