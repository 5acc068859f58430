import { readAloud } from "../../../kernel/disclosure/personal.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { shortSeq } from "../../../kernel/map/filing.ts";
import { edgesOf } from "../../../kernel/proposals/contents.ts";
import { weakestFirst } from "../../../kernel/proposals/display/opinions.ts";
import type { Proposal, ProposedEdge, Turn } from "../../../kernel/record/rows.ts";
import { termsOf } from "../../../kernel/search/terms.ts";

const MOST_EDGES = 20;
const NUMBERED = /\bedges? +((?:#?\d+(?:~\d+)*(?:,? and |,? or |, ?| & | ?[-–] ?| to )?)+)/gi;

/** What a question on a proposal's pull request is about. */
export interface Subject {
  proposal: Proposal;
  /** Those that the question names by number, the one whose file it is on, those that it names in words, or else all. */
  edges: ProposedEdge[];
  /** The numbers of its other edges. */
  others: string[];
  /** Numbers in the question that no edge of the proposal has. */
  missing: string[];
}

/** Null for a message that is anywhere else. */
export function subjectOf(view: LibraryView, message: Turn, question: string): Subject | null {
  const proposal = view.state.proposalDiscussedIn(message.conversation);
  if (!proposal) return null;
  const all = weakestFirst(edgesOf(view, view.state.items.where("proposal", proposal.number)));
  const numberOf = ({ seq }: ProposedEdge): string => shortSeq(seq);
  const numbers = numbersIn(question);
  const onFile = all.filter(({ hash }) => hash === message.edge);
  const named =
    numbers.length > 0
      ? all.filter((edge) => numbers.includes(numberOf(edge)))
      : onFile.length > 0
        ? onFile
        : nearest(view, all, question);
  const isNamed = numbers.length + named.length > 0;
  const edges = (isNamed ? named : all).slice(0, MOST_EDGES);
  return {
    proposal,
    edges,
    others: all.filter((edge) => !edges.includes(edge)).map(numberOf),
    missing: numbers.filter((number) => !all.some((edge) => numberOf(edge) === number)),
  };
}

function numbersIn(question: string): string[] {
  const lists = Array.from(question.matchAll(NUMBERED), ([, list = ""]) =>
    list.replace(/(\d+) ?(?:[-–]|to) ?(\d+)/g, (range, from: string, to: string) => {
      const length = Number(to) - Number(from) + 1;
      if (length < 1 || length > MOST_EDGES) return range;
      return Array.from({ length }, (_, step) => Number(from) + step).join();
    }),
  );
  return [...new Set(lists.join().match(/[1-9]\d*(?:~\d+)*/g))];
}

/** The edges that share most words with the question. */
function nearest(view: LibraryView, edges: ProposedEdge[], question: string): ProposedEdge[] {
  const asked = new Set(termsOf(question));
  const shared = edges.map(
    ({ tuple }) => termsOf(readAloud(view, tuple)).filter((term) => asked.has(term)).length,
  );
  const most = Math.max(1, ...shared);
  return edges.filter((_, place) => shared[place] === most);
}
