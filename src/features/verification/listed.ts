import { describeReference, referenceTo } from "../../kernel/library/citation.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import type { Ruling } from "../../kernel/record/events/agents.ts";
import { groundsOf } from "./text.ts";

/** A ruling as programs are given it. */
export interface ListedRuling
  extends Pick<Ruling, "verdict" | "evidence" | "grounds" | "unsigned" | "entailment" | "secondOpinion"> {
  text: string;
  kind: NonNullable<Ruling["kind"]> | "claim";
  miscited: boolean;
  fault: Ruling["fault"] | null;
  cites: string[];
  /** Where its first evidence is. For a miscited claim, that is the source that it should cite. */
  source: string | null;
  fromNotes: boolean;
}

export function listedRuling(view: LibraryView, ruling: Ruling, text: string): ListedRuling {
  const {
    verdict,
    evidence,
    kind = "claim",
    miscited = false,
    fault = null,
    cites = [],
    fromNotes = false,
    unsigned,
    entailment,
    secondOpinion,
  } = ruling;
  const source = evidence[0] ? describeReference(referenceTo(view, evidence[0])) : null;
  return {
    text,
    verdict,
    evidence,
    grounds: groundsOf(view, ruling),
    kind,
    miscited,
    fault,
    cites,
    source,
    fromNotes,
    ...(unsigned && { unsigned }),
    ...(entailment && { entailment }),
    ...(secondOpinion && { secondOpinion }),
  };
}
